package io.bloomweir.store;

import org.apache.kafka.streams.query.Query;

/// Asks a de-duplicator's store, through `KafkaStreams.query`, whether it would hold an item back.
///
/// It fails on a standby and during a restore, where "no" might only mean "not yet read".
///
/// @param fingerprint the item, from the de-duplicator's locator
/// @param timestamp the time of the imagined record, which matters only with a window
public record SeenQuery(long fingerprint, long timestamp) implements Query<Boolean> {
    @Override
    public String toString() {
        return "SeenQuery";
    }
}
