package io.bloomweir.stream;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static io.bloomweir.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import io.bloomweir.store.ActiveFilter;
import io.bloomweir.stream.Deployment.Instance;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowIT {
    private static final Duration WINDOW = Duration.ofHours(1);
    private static final int PER_WINDOW = 2400;
    private static final Deduplicator<String, String> HOURLY =
            Driver.BY_VALUE.withWindow(WINDOW).withExpectedItems(PER_WINDOW).withPartitions(1);

    private final long start = Instant.now().minus(WINDOW.multipliedBy(110)).toEpochMilli();

    @Test
    void memoryAndChangelogStayFlatOverAHundredWindowsOnTheStandbyToo(
            @TempDir Path state, @TempDir Path standbyState, @TempDir Path freshState) {
        var sizing = new Sizing(PER_WINDOW, 1e-9);
        long plannedMemory = new Window(WINDOW).steadyMemoryBytes(sizing);
        long plannedItems = new Window(WINDOW).steadyItems(sizing);
        var settings = Map.of(ActiveFilter.SOURCE_SILENCE_CONFIG, "1", "num.standby.replicas", "1");
        try (var app = new Deployment(1)) {
            var both = List.of(app.start(HOURLY, state, settings), app.start(HOURLY, standbyState, settings));
            for (int windows = 25; windows <= 100; windows += 25) {
                send(app, (windows - 25) * PER_WINDOW, windows * PER_WINDOW);

                for (Instance instance : both) {
                    await().atMost(PATIENCE).untilAsserted(() -> {
                        assertThat(instance.metric(MetricNames.ITEMS)).isBetween(1.0 * PER_WINDOW, 1.0 * plannedItems);
                        assertThat(instance.metric(MetricNames.MEMORY_BYTES))
                                .isLessThanOrEqualTo((double) plannedMemory);
                    });
                }
            }

            app.compactChangelog();
            int[] sent = {100 * PER_WINDOW};
            await("compaction").atMost(PATIENCE).until(() -> {
                send(app, sent[0], ++sent[0]);
                return changelogBytes(app) < 12 * plannedItems;
            });
            both.forEach(Instance::stop);

            app.start(HOURLY, freshState, settings);
            send(app, sent[0] - PER_WINDOW, sent[0]);
            assertThat(app.forwarded()).hasSize(sent[0]).doesNotHaveDuplicates();
        }
    }

    @Test
    void wrongTimestampsSurviveARestartAndExpireNothing(@TempDir Path state, @TempDir Path freshState) {
        long year2099 = Instant.parse("2099-01-01T00:00:00Z").toEpochMilli();
        var settings = Map.of(ActiveFilter.SOURCE_SILENCE_CONFIG, "1");
        try (var app = new Deployment(1)) {
            for (String topic : List.of(app.input, app.output)) {
                app.configure(topic, Map.of("message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE)));
            }
            for (Path dir : List.of(state, freshState)) {
                Instance instance = app.start(HOURLY, dir, settings);
                await().atMost(PATIENCE).until(() -> app.cluster.topics().contains(app.changelog()));
                app.cluster.send(List.of(record(app, "future", year2099)));
                send(app, 0, 100);
                app.cluster.send(List.of(record(app, "future", year2099), record(app, "past " + dir, 0)));
                send(app, 0, 100);
                instance.stop();
            }

            assertThat(app.forwarded()).hasSize(103).doesNotHaveDuplicates();
            assertThat(app.cluster.readCommitted(app.output).getFirst().timestamp())
                    .isEqualTo(year2099);
        }
    }

    private void send(Deployment app, int from, int to) {
        app.cluster.send(IntStream.range(from, to)
                .mapToObj(item -> record(app, "item-" + item, start + item * WINDOW.toMillis() / PER_WINDOW))
                .toList());
        app.awaitIdle();
    }

    private static ProducerRecord<byte[], byte[]> record(Deployment app, String value, long timestamp) {
        return new ProducerRecord<>(app.input, 0, timestamp, null, bytes(value));
    }

    private static long changelogBytes(Deployment app) {
        return app.cluster.readCommitted(app.changelog()).stream()
                .mapToLong(record -> record.serializedKeySize() + Math.max(0, record.serializedValueSize()))
                .sum();
    }
}
