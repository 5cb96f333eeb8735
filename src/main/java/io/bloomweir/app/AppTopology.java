package io.bloomweir.app;

import io.bloomweir.stream.Deduplicator;
import io.bloomweir.stream.Outcome;
import io.bloomweir.stream.Outcomes;
import java.util.Locale;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/// The topology that `run` deploys: the inputs, as bytes, through one [Deduplicator] to a topic for each outcome.
public final class AppTopology {
    /// The de-duplicator's name, which is part of the names of its store and topics.
    public static final String NAME = "seen";

    private static final Serde<byte[]> BYTES = Serdes.ByteArray();

    private AppTopology() {}

    /// The topology for these settings, to look at. It needs no broker, and has no seed to run with.
    public static Topology preview(DedupSettings dedup, Topics topics) {
        var unstored =
                new StoredSettings(dedup.comparison(), topics.partitions().orElse(1), topics.repartition(), 0);
        // The size does not show in a topology, and need not fit this machine.
        return build(deduplicator(dedup, unstored).withMaxMemory(Long.MAX_VALUE), topics);
    }

    /// One that fingerprints and routes as the application does, whatever its size.
    static Deduplicator<byte[], byte[]> deduplicator(StoredSettings stored) {
        Comparison comparison = stored.comparison();
        var named = Deduplicator.named(NAME, comparison.identity()).withSerdes(BYTES, BYTES);
        return following(stored, comparison.window().map(named::withWindow).orElse(named));
    }

    /// A copy with the stored seed and partitions, which another instance may have chosen.
    static Deduplicator<byte[], byte[]> following(StoredSettings stored, Deduplicator<byte[], byte[]> deduplicator) {
        var seeded = deduplicator.withSeed(stored.seed());
        return stored.repartition()
                ? seeded.withPartitions(stored.partitions())
                : seeded.withInputPartitions(stored.partitions());
    }

    static Deduplicator<byte[], byte[]> deduplicator(DedupSettings dedup, StoredSettings stored) {
        var sized = deduplicator(stored)
                .withExpectedItems(dedup.sizing().expectedItems())
                .withFalseDropRate(dedup.sizing().falseDropRate())
                .withMaxMemory(dedup.maxMemory());
        return dedup.blocklist().map(sized::withBlocklist).orElse(sized);
    }

    static Topology build(Deduplicator<byte[], byte[]> deduplicator, Topics topics) {
        var builder = new StreamsBuilder();
        KStream<byte[], byte[]> input =
                builder.stream(topics.inputs(), Consumed.with(BYTES, BYTES).withName("input"));
        Outcomes<byte[], byte[]> outcomes =
                deduplicator.split(input, topics.setAside().keySet());
        outcomes.forwarded().to(topics.output(), sink("output"));
        topics.setAside()
                .forEach((outcome, topic) -> streamOf(outcome, outcomes)
                        .to(topic, sink(outcome.name().toLowerCase(Locale.ROOT) + "-output")));
        return builder.build();
    }

    private static KStream<byte[], byte[]> streamOf(Outcome outcome, Outcomes<byte[], byte[]> outcomes) {
        return switch (outcome) {
            case NEW -> outcomes.forwarded();
            case DUPLICATE -> outcomes.duplicates();
            case BLOCKED -> outcomes.blocked();
            case UNIDENTIFIED -> outcomes.unidentified();
        };
    }

    private static Produced<byte[], byte[]> sink(String name) {
        return Produced.with(BYTES, BYTES).withName(name);
    }
}
