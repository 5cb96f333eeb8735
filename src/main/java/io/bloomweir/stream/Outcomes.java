package io.bloomweir.stream;

import java.util.Map;
import org.apache.kafka.streams.kstream.KStream;

/// One stream for each outcome. A record that is set aside is the original, with the four headers named here added.
public final class Outcomes<K, V> {
    /// `duplicate`, `blocked` or `unidentified`.
    public static final String REASON_HEADER = "bloomweir-reason";

    /// The topic that the record was read from.
    public static final String SOURCE_TOPIC_HEADER = "bloomweir-source-topic";

    /// Its partition there, in decimal digits.
    public static final String SOURCE_PARTITION_HEADER = "bloomweir-source-partition";

    /// Its offset there, in decimal digits.
    public static final String SOURCE_OFFSET_HEADER = "bloomweir-source-offset";

    private final Map<Outcome, KStream<K, V>> streams;

    Outcomes(Map<Outcome, KStream<K, V>> streams) {
        this.streams = Map.copyOf(streams);
    }

    /// New records and tombstones, and unidentified records unless those are set aside.
    public KStream<K, V> forwarded() {
        return stream(Outcome.NEW);
    }

    /// Duplicates.
    ///
    /// @throws IllegalStateException if they are not set aside
    public KStream<K, V> duplicates() {
        return stream(Outcome.DUPLICATE);
    }

    /// Records whose item is on the blocklist.
    ///
    /// @throws IllegalStateException if they are not set aside
    public KStream<K, V> blocked() {
        return stream(Outcome.BLOCKED);
    }

    /// Records with no identity, other than tombstones.
    ///
    /// @throws IllegalStateException if they are not set aside
    public KStream<K, V> unidentified() {
        return stream(Outcome.UNIDENTIFIED);
    }

    private KStream<K, V> stream(Outcome outcome) {
        KStream<K, V> stream = streams.get(outcome);
        if (stream == null) {
            throw new IllegalStateException("There is no stream of " + outcome.label() + " records; add " + outcome
                    + " to the set given to split");
        }
        return stream;
    }
}
