package io.bloomweir.app;

import io.bloomweir.filter.Sizing;
import java.nio.file.Path;
import java.util.Optional;

/// What counts as a duplicate, and what the filter may cost.
///
/// @param maxMemory the cap, in bytes, on this instance's filters
/// @param instances the fewest instances that will share the filter, each under that cap
public record DedupSettings(
        Comparison comparison, Sizing sizing, Optional<Path> blocklist, long maxMemory, int instances) {
    /// Refuses a count of instances below 1.
    public DedupSettings {
        if (instances < 1) {
            throw new IllegalArgumentException(
                    "--instances is " + instances + "; give the fewest instances that will run, at least 1");
        }
    }
}
