package io.bloomweir.bench.stream;

import io.bloomweir.app.KafkaDefaults;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;

/// What the stream benchmarks share: one broker, a scratch folder, and the app's settings for every side.
public final class Rig implements AutoCloseable {
    /// System properties that start with this are Kafka Streams settings for every side.
    static final String SETTING_PREFIX = "kafka.";

    public final TestCluster cluster = TestCluster.start(Map.of("log.segment.delete.delay.ms", "0"));
    public final Path scratch;

    public Rig() throws IOException {
        scratch = Files.createTempDirectory("bloomweir-bench");
    }

    /// Takes the `kafka.setting=value` words out of a command line, and returns the rest.
    public static List<String> applySettings(String[] args) {
        for (String arg : args) {
            if (arg.startsWith(SETTING_PREFIX)) {
                System.setProperty(arg.substring(0, arg.indexOf('=')), arg.substring(arg.indexOf('=') + 1));
            }
        }
        return List.of(args).stream()
                .filter(arg -> !arg.startsWith(SETTING_PREFIX))
                .toList();
    }

    public static Properties config(Side side, String bootstrapServers, String applicationId, Path stateDir) {
        var config = new Properties();
        config.putAll(KafkaDefaults.streams());
        config.put("bootstrap.servers", bootstrapServers);
        config.put("application.id", applicationId);
        config.put("state.dir", stateDir.toString());
        config.put("default.key.serde", Serdes.ByteArraySerde.class);
        config.put("default.value.serde", Serdes.ByteArraySerde.class);
        if (side == Side.ROCKSDB_TUNED) {
            config.put("rocksdb.config.setter", RocksPeers.Tuning.class);
        }
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(SETTING_PREFIX))
                .forEach(name -> config.put(name.substring(SETTING_PREFIX.length()), System.getProperty(name)));
        return config;
    }

    public static void stop(KafkaStreams streams) {
        streams.close(CloseOptions.timeout(Duration.ofMinutes(5))
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /// The size of a topic on the broker's disk, or 0 if there is none.
    public long bytesOf(String topic) {
        return TestCluster.get(cluster.admin().describeLogDirs(List.of(1)).allDescriptions()).get(1).values().stream()
                .flatMap(dir -> dir.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().equals(topic))
                .mapToLong(replica -> replica.getValue().size())
                .sum();
    }

    public void deleteTopics(String prefix) {
        var doomed = cluster.topics().stream()
                .filter(topic -> topic.startsWith(prefix))
                .toList();
        TestCluster.get(cluster.admin().deleteTopics(doomed).all());
    }

    public void wipe(Path dir) throws IOException {
        Utils.delete(dir.toFile());
    }

    @Override
    public void close() throws IOException {
        cluster.close();
        wipe(scratch);
    }
}
