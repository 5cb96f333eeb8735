package io.bloomweir.app.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One instance at one moment. The metrics and the status page both show this, so they agree.
///
/// @param blocklistAgeSeconds null without a blocklist
record Status(
        Health health,
        Counts counts,
        List<Partition> partitions,
        List<Lag> lags,
        @Nullable Double blocklistAgeSeconds) {

    enum Health {
        STARTING,
        REBALANCING,
        RESTORING,
        READY,
        /// No heartbeat has been answered for a session time-out.
        DISCONNECTED,
        STOPPING,
        STOPPED
    }

    enum Role {
        ACTIVE,
        RESTORING,
        STANDBY
    }

    /// Since the process started.
    record Counts(
            long fresh,
            long duplicate,
            long blocked,
            long unidentified,
            long late,
            long preloaded,
            long blocklistReloadFailures) {}

    /// A filter that this instance holds.
    record Partition(
            int partition,
            Role role,
            double restoreProgress,
            long items,
            long capacity,
            long memoryBytes,
            long stages,
            long slices,
            double estimatedFalseDropRate) {}

    record Lag(String topic, int partition, long records) {}
}
