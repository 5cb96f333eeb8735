package io.bloomweir.stream;

import io.bloomweir.identity.Identity;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.test.TestRecord;

/// A topology of text records under `TopologyTestDriver`, reading `in` and `in-2` and writing `out`.
final class Driver implements AutoCloseable {
    static final String APPLICATION = "test";
    static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");
    static final Deduplicator<String, String> BY_VALUE =
            Deduplicator.named("seen", Identity.<String, String>value()).withExpectedItems(10_000);

    final TopologyTestDriver streams;

    Driver(Topology topology, Map<String, ?> settings, Path stateDir) {
        var config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, APPLICATION);
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        config.putAll(settings);
        streams = new TopologyTestDriver(topology, config, NOW);
    }

    static Topology topology(Consumer<KStream<String, String>> steps) {
        var builder = new StreamsBuilder();
        steps.accept(builder.stream(List.of("in", "in-2")));
        return builder.build();
    }

    static Driver of(Deduplicator<String, String> deduplicator, Path stateDir) {
        return new Driver(topology(in -> deduplicator.deduplicate(in).to("out")), Map.of(), stateDir);
    }

    /// Each outcome that is set aside goes to the topic of its name.
    static Driver split(Deduplicator<String, String> deduplicator, Path stateDir) {
        return new Driver(
                topology(in -> {
                    Outcomes<String, String> outcomes = deduplicator.split(in);
                    outcomes.forwarded().to("out");
                    outcomes.duplicates().to("duplicate");
                    outcomes.blocked().to("blocked");
                    outcomes.unidentified().to("unidentified");
                }),
                Map.of(),
                stateDir);
    }

    TestInputTopic<String, String> input(String topic) {
        return streams.createInputTopic(topic, new StringSerializer(), new StringSerializer(), NOW, Duration.ZERO);
    }

    TestOutputTopic<String, String> output(String topic) {
        return streams.createOutputTopic(topic, new StringDeserializer(), new StringDeserializer());
    }

    /// Sends the values with null keys, and returns those that came out.
    List<String> send(String... values) {
        for (String value : values) {
            input("in").pipeInput(new TestRecord<>(null, value, NOW));
        }
        return output("out").readValuesToList();
    }

    boolean forwards(String value, Instant time) {
        return forwards("in", value, time);
    }

    boolean forwards(String topic, String value, Instant time) {
        input(topic).pipeInput(new TestRecord<>(null, value, time));
        return output("out").readValuesToList().contains(value);
    }

    double metric(String name) {
        return TestMetrics.sum(streams.metrics(), name);
    }

    @Override
    public void close() {
        streams.close();
    }
}
