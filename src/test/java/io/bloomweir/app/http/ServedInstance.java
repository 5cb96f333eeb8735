package io.bloomweir.app.http;

import io.bloomweir.stream.Deduplicator;
import io.bloomweir.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;

/// A de-duplicator with its HTTP port, inside the test's JVM and on the shared broker. It forwards to nowhere.
final class ServedInstance implements AutoCloseable {
    static final int PARTITIONS = 2;

    /// What the instances of one application share.
    record Application(String id, String input, Deduplicator<byte[], byte[]> deduplicator, List<String> identity) {
        static Application of(Deduplicator<byte[], byte[]> deduplicator, String... identity) {
            return new Application(
                    TestCluster.uniqueName("served"),
                    TestCluster.shared().newTopic("with.dot", PARTITIONS),
                    deduplicator
                            .withSerdes(Serdes.ByteArray(), Serdes.ByteArray())
                            .withExpectedItems(1000),
                    List.of(identity));
        }
    }

    private final StatusServer server;
    private final KafkaStreams streams;

    ServedInstance(Application application, Path stateDir, String token, Map<String, ?> settings) {
        server = StatusServer.bind("127.0.0.1", 0, token);
        var config = new HashMap<String, Object>(Map.of(
                "application.id", application.id(),
                "application.server", server.advertisedAddress(),
                "bootstrap.servers", TestCluster.shared().bootstrapServers(),
                "state.dir", stateDir.toString(),
                "processing.guarantee", "exactly_once_v2",
                "heartbeat.interval.ms", 200));
        config.putAll(settings);
        var builder = new StreamsBuilder();
        application
                .deduplicator()
                .deduplicate(
                        builder.stream(application.input(), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())));
        streams = new KafkaStreams(builder.build(), new StreamsConfig(config));
        server.attach(
                streams,
                application.deduplicator(),
                new Facts(
                        application.id(),
                        application.identity(),
                        PARTITIONS,
                        64 << 20,
                        1e-9,
                        Duration.ofSeconds(45),
                        Map.of("input", application.input(), "note", "<i>as text</i>")));
        streams.start();
    }

    Client client() {
        return new Client(server.port());
    }

    void stopStreams() {
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    void stopServer() {
        server.close();
    }

    @Override
    public void close() {
        stopStreams();
        stopServer();
    }
}
