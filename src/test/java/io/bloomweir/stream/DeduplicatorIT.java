package io.bloomweir.stream;

import static io.bloomweir.stream.Deployment.items;
import static io.bloomweir.stream.Driver.BY_VALUE;
import static io.bloomweir.testing.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import io.bloomweir.store.SeenQuery;
import io.bloomweir.store.SettingsMismatchException;
import io.bloomweir.stream.Deployment.Instance;
import io.bloomweir.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.query.StateQueryRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeduplicatorIT {
    @TempDir
    Path state;

    @Test
    void copiesMeetWhateverTheirPartitionAndKeyAlsoOnceTheInputIsWidened() {
        try (var app = new Deployment(4)) {
            Instance instance = app.start(BY_VALUE.withPartitions(4), state);
            var copies = new ArrayList<ProducerRecord<byte[], byte[]>>();
            for (String item : items(0, 500)) {
                for (int partition = 0; partition < 4; partition++) {
                    copies.add(TestCluster.record(
                            app.input, partition, partition % 2 == 0 ? null : "k" + partition, item));
                }
            }
            app.cluster.send(copies);
            app.awaitIdle();
            instance.stop();

            TestCluster.get(app.cluster
                    .admin()
                    .createPartitions(Map.of(app.input, NewPartitions.increaseTo(7)))
                    .all());
            await().until(() -> app.cluster.partitions(app.input).size() == 7);
            app.start(BY_VALUE.withPartitions(4), state);
            app.process(items(0, 600));

            assertThat(app.forwarded()).containsExactlyInAnyOrderElementsOf(items(0, 600));
        }
    }

    @Test
    void aKeysRecordsAndTombstonesKeepTheirOrder() {
        var identity = Identity.<String, String>key().and(Identity.value());
        try (var app = new Deployment(1)) {
            app.start(
                    Deduplicator.named("seen", identity).withExpectedItems(1000).withPartitions(4), state);
            var values = new ArrayList<String>();
            for (String item : items(0, 20)) {
                values.add(item);
                values.add(null);
            }
            app.cluster.send(values.stream()
                    .map(value -> TestCluster.record(app.input, 0, "key", value))
                    .toList());
            app.awaitIdle();

            assertThat(app.cluster.readCommitted(app.output))
                    .map(record -> record.value() == null ? null : new String(record.value(), UTF_8))
                    .isEqualTo(values);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "streams"})
    void aSecondInstanceJoinsAndLeaves(String protocol, @TempDir Path secondState) {
        var seen = BY_VALUE.withPartitions(2);
        var settings = Map.of("group.protocol", protocol, "num.standby.replicas", "1");
        try (var app = new Deployment(2)) {
            app.configureGroup(Map.of("streams.num.standby.replicas", "1"));
            Instance first = app.start(seen, state, settings);
            app.process(items(0, 1000));

            Instance second = app.start(seen, secondState, settings);
            app.process(items(0, 2000));
            second.awaitMetric(MetricNames.ITEMS, 2000);
            first.awaitMetric(MetricNames.ITEMS, 2000);
            await("one active copy to answer")
                    .atMost(PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(List.of(ask(first, seen, app, "item-7"), ask(second, seen, app, "item-7")))
                                    .containsExactlyInAnyOrder("true", "NOT_ACTIVE"));

            first.stop();
            app.process(items(0, 3000));

            assertThat(ask(second, seen, app, "item-3000")).isEqualTo("false");
            assertThat(app.forwarded()).hasSize(3000).containsAll(items(0, 3000));
        }
    }

    @Test
    void restoresFromACompactedChangelog(@TempDir Path freshState) {
        var seen = BY_VALUE.withoutRepartition();
        try (var app = new Deployment(1)) {
            // With no cache, every item is a segment of its own until 512 are merged.
            Instance first = app.start(seen, state, Map.of("statestore.cache.max.bytes", "0"));
            app.process(items(0, 1100));
            assertThat(app.cluster.readCommitted(app.changelog())).hasSizeGreaterThan(2000);

            app.compactChangelog();
            int[] sent = {1100};
            await("compaction").atMost(PATIENCE).until(() -> {
                app.process(items(sent[0], ++sent[0]));
                return app.cluster.readCommitted(app.changelog()).size() < 500;
            });
            first.stop();

            Instance second = app.start(seen, freshState);
            app.process(items(0, 2000));

            assertThat(second.restoredRecords()).isLessThan(500);
            assertThat(app.forwarded()).isEqualTo(items(0, 2000));
        }
    }

    /// The broker takes the journal and refuses the output, which is also the worst that a crash can do.
    @ParameterizedTest
    @ValueSource(strings = {"exactly_once_v2", "at_least_once"})
    void anOutputSendThatFailsLosesNothing(String guarantee) {
        var seen = BY_VALUE.withoutRepartition();
        var settings = Map.of(
                "processing.guarantee",
                guarantee,
                "group.instance.id",
                "only",
                "compression.type",
                "none",
                "linger.ms",
                "200");
        String large = "large".repeat(1000);
        try (var app = new Deployment(1)) {
            app.configure(app.output, Map.of("max.message.bytes", "300"));
            Instance first = app.start(seen, state, settings);
            app.process(List.of("before"));
            app.cluster.sendValues(app.input, large);
            assertThat(first.awaitFailure()).hasRootCauseInstanceOf(RecordTooLargeException.class);

            app.configure(app.output, Map.of("max.message.bytes", "1000000"));
            app.start(seen, state, settings);
            app.process(List.of("before", large, "after"));

            assertThat(app.forwarded()).containsExactly("before", large, "after");
        }
    }

    @Test
    void settingsThatWouldMisreadTheStateAreRefusedByName() {
        var seen = BY_VALUE.withoutRepartition();
        var url = Deduplicator.named("seen", Identity.<String, String>value().as(Normaliser.URL));
        var changes = Map.of(
                "identity",
                        Deduplicator.named("seen", Identity.<String, String>key())
                                .withoutRepartition(),
                "normaliser", url.withoutRepartition(),
                "window", seen.withWindow(Duration.ofDays(1)),
                "seed", seen.withSecret("another"));
        try (var app = new Deployment(1)) {
            Instance first = app.start(seen, state);
            app.process(List.of("a"));
            first.stop();
            app.cluster.sendValues(app.input, "a", "b");

            // A failed instance keeps its place in the group until its session ends, unless its successor has its name.
            var sameMember = Map.of("group.instance.id", "only");
            changes.forEach((setting, changed) -> assertThat(
                            app.start(changed, state, sameMember).awaitFailure())
                    .rootCause()
                    .isInstanceOf(SettingsMismatchException.class)
                    .hasMessageContaining(setting));

            app.start(seen, state, sameMember);
            app.awaitIdle();
            assertThat(app.forwarded()).containsExactly("a", "b");
        }
    }

    private static String ask(Instance instance, Deduplicator<?, ?> seen, Deployment app, String item) {
        Locator.Location location =
                seen.locator(app.id).locate(List.of(item.getBytes(UTF_8))).orElseThrow();
        QueryResult<Boolean> answer = instance.streams
                .query(StateQueryRequest.inStore(seen.name()).withQuery(new SeenQuery(location.fingerprint(), 0)))
                .getPartitionResults()
                .get(location.partition().orElseThrow());
        return String.valueOf(answer.isSuccess() ? answer.getResult() : answer.getFailureReason());
    }
}
