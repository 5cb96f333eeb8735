package io.bloomweir.stream;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.awaitility.Awaitility.await;

import io.bloomweir.app.KafkaDefaults;
import io.bloomweir.testing.Configs;
import io.bloomweir.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StateRestoreListener;

/// One application of the library on a real broker, with its topics, and instances of it in this JVM.
final class Deployment implements AutoCloseable {
    private static final Map<String, String> QUICK = Map.of(
            "commit.interval.ms", "20",
            "linger.ms", "0",
            "poll.ms", "20",
            "fetch.max.wait.ms", "20",
            "heartbeat.interval.ms", "100",
            "retry.backoff.ms", "20");

    final TestCluster cluster;
    final String id;
    final String input;
    final String output;
    private final List<Instance> instances = new ArrayList<>();

    Deployment(int partitions) {
        this(TestCluster.uniqueName("library"), partitions);
    }

    Deployment(String id, int partitions) {
        this(TestCluster.shared(), id, partitions);
    }

    Deployment(TestCluster cluster, String id, int partitions) {
        this.cluster = cluster;
        this.id = id;
        input = cluster.newTopic("in", partitions);
        output = cluster.newTopic("out", 1);
    }

    static List<String> items(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "item-" + i).toList();
    }

    void configure(String topic, Map<String, String> settings) {
        Configs.set(cluster, new ConfigResource(ConfigResource.Type.TOPIC, topic), settings);
    }

    void configureGroup(Map<String, String> settings) {
        Configs.set(cluster, new ConfigResource(ConfigResource.Type.GROUP, id), settings);
    }

    /// From now on, the log cleaner takes all of the changelog but its last moments.
    void compactChangelog() {
        configure(
                changelog(),
                Map.of("segment.ms", "50", "min.cleanable.dirty.ratio", "0", "delete.retention.ms", "1000"));
    }

    Instance start(Deduplicator<String, String> deduplicator, Path stateDir) {
        return start(deduplicator, stateDir, Map.of());
    }

    Instance start(Deduplicator<String, String> deduplicator, Path stateDir, Map<String, String> settings) {
        var builder = new StreamsBuilder();
        deduplicator.deduplicate(builder.stream(input)).to(output);
        var config = new Properties();
        config.putAll(KafkaDefaults.streams());
        config.putAll(QUICK);
        config.put("application.id", id);
        config.put("bootstrap.servers", cluster.bootstrapServers());
        config.put("state.dir", stateDir.toString());
        config.put("default.key.serde", Serdes.StringSerde.class);
        config.put("default.value.serde", Serdes.StringSerde.class);
        config.putAll(settings);
        var instance = new Instance(new KafkaStreams(builder.build(), config));
        instances.add(instance);
        return instance;
    }

    /// Sends the values, and waits until all that was ever sent has been dealt with.
    void process(List<String> values) {
        cluster.sendValues(input, values);
        awaitIdle();
    }

    void awaitIdle() {
        cluster.awaitConsumed(id, input);
        String hop = Driver.BY_VALUE.repartitionTopic(id);
        if (cluster.topics().contains(hop)) {
            cluster.awaitConsumed(id, hop);
        }
    }

    List<String> forwarded() {
        return cluster.readValues(output);
    }

    String changelog() {
        return Driver.BY_VALUE.changelogTopic(id);
    }

    @Override
    public void close() {
        instances.forEach(Instance::stop);
    }

    static final class Instance implements StateRestoreListener {
        final KafkaStreams streams;
        private final AtomicLong restored = new AtomicLong();
        private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

        private Instance(KafkaStreams streams) {
            this.streams = streams;
            streams.setGlobalStateRestoreListener(this);
            streams.setUncaughtExceptionHandler(cause -> {
                if (cause.getCause() != null && cause.getCause().getClass() == IllegalStateException.class) {
                    return StreamThreadExceptionResponse.REPLACE_THREAD; // The streams protocol's consumer has races.
                }
                failure.complete(cause);
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            streams.start();
        }

        /// Changelog records that active tasks have had to read.
        long restoredRecords() {
            return restored.get();
        }

        double metric(String name) {
            return TestMetrics.sum(streams.metrics(), name);
        }

        void awaitMetric(String name, double value) {
            await(name)
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> metric(name), now -> now == value);
        }

        Throwable awaitFailure() {
            Throwable cause =
                    failure.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
            await().atMost(PATIENCE).until(() -> streams.state() == KafkaStreams.State.ERROR);
            return cause;
        }

        void stop() {
            streams.close(CloseOptions.timeout(PATIENCE)
                    .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }

        @Override
        public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

        @Override
        public void onBatchRestored(TopicPartition partition, String store, long end, long records) {
            restored.addAndGet(records);
        }

        @Override
        public void onRestoreEnd(TopicPartition partition, String store, long records) {}
    }
}
