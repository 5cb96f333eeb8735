package io.bloomweir.cli;

import io.bloomweir.app.HttpSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of the status page, health checks, metrics and look-ups.
final class HttpOptions {
    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "Serve the status page, health, metrics and look-ups here; 0 for any free port.")
    @Nullable
    Integer port;

    @Option(names = "--http-host", paramLabel = "ADDRESS", description = "The address to serve on. Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Option(
            names = "--http-token",
            paramLabel = "TOKEN",
            description = "What look-ups must present; off loopback they need one. Set it in the environment or the"
                    + " file, since other users can read a command line.")
    @Nullable
    String token;

    Optional<HttpSettings> settings() {
        return Optional.ofNullable(port).map(number -> new HttpSettings(host, number, token));
    }
}
