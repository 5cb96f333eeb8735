package io.bloomweir.app;

import io.bloomweir.app.http.StatusServer;
import org.jspecify.annotations.Nullable;

/// Where the status page, health, metrics and look-ups are served.
///
/// @param port 0 for any free one
public record HttpSettings(String host, int port, @Nullable String token) {
    StatusServer bind() {
        return StatusServer.bind(host, port, token);
    }

    /// Leaves the token out.
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
