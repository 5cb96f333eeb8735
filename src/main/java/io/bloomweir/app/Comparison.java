package io.bloomweir.app;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// When two records are copies of each other. It cannot change over stored state.
///
/// @param identityParts the `--identity` words
/// @param window empty to remember for ever
public record Comparison(List<String> identityParts, Normaliser normaliser, Optional<Duration> window) {
    /// Refuses a word that is no identity.
    public Comparison {
        identityParts = List.copyOf(identityParts);
        Identity.parse(identityParts);
    }

    Identity<byte[], byte[]> identity() {
        return Identity.parse(identityParts).as(normaliser);
    }

    /// The window as one would type it, in the largest unit that divides it.
    String windowText() {
        if (window.isEmpty()) {
            return "for ever";
        }
        long millis = window.get().toMillis();
        long[] sizes = {86_400_000, 3_600_000, 60_000, 1_000};
        for (int unit = 0; unit < sizes.length; unit++) {
            if (millis % sizes[unit] == 0) {
                return millis / sizes[unit] + "dhms".substring(unit, unit + 1);
            }
        }
        return millis + "ms";
    }
}
