package io.bloomweir.app.http;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static io.bloomweir.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.app.http.ServedInstance.Application;
import io.bloomweir.filter.BloomFilter;
import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import io.bloomweir.stream.Deduplicator;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import okhttp3.FormBody;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupsIT {
    private final TestCluster cluster = TestCluster.shared();

    @TempDir
    Path dir;

    @Test
    void answersAsTheStreamWouldAndServesEveryMetricThatTheAlertsName() throws IOException {
        BloomFilter listed = BloomFilter.create(10, 1e-9);
        listed.add("https://bad.example/");
        listed.writeTo(dir.resolve("blocklist"), Normaliser.URL.descriptor());
        var urls = Deduplicator.named("seen", Identity.parse(List.of("value")).as(Normaliser.URL))
                .withPartitions(ServedInstance.PARTITIONS)
                .withBlocklist(dir.resolve("blocklist"));
        var application = Application.of(urls, "value");
        cluster.sendValues(
                application.input(),
                "https://a.example/x?p=1&q=é",
                "https://A.example/x?p=1&q=é",
                "https://bad.example/",
                "N/A");

        try (var instance = new ServedInstance(application, dir.resolve("state"), null, Map.of())) {
            Client client = instance.client().awaitReady();
            awaitRecords(4, client);

            assertThat(client.answerFor("HTTPS://a.EXAMPLE:443/x?p=1&q=é"))
                    .containsEntry("seen", true)
                    .containsEntry("outcome", "duplicate")
                    .containsKey("partition");
            assertThat(client.answerFor("https://a.example/y"))
                    .containsEntry("seen", false)
                    .containsEntry("outcome", "new");
            assertThat(client.answerFor("https://BAD.example"))
                    .containsEntry("seen", false)
                    .containsEntry("outcome", "blocked");
            assertThat(client.answerFor("N/A")).isEqualTo(Map.of("seen", false, "outcome", "unidentified"));

            for (String outcome : List.of("new", "duplicate", "blocked", "unidentified")) {
                assertThat(client.sum("bloomweir_records_total", "outcome=\"" + outcome + '"'))
                        .as(outcome)
                        .isOne();
            }
            assertThat(client.sum("bloomweir_items", "active")).isOne();
            assertThat(client.sum("bloomweir_memory_bytes", "")).isPositive();
            assertThat(client.get("/metrics").body())
                    .contains(application.input())
                    .doesNotContain("with_dot", "example");
            assertThat(ExpositionTest.metricsNamedIn(
                            String.join(" ", client.metrics().keySet())))
                    .containsAll(ExpositionTest.metricsNamedIn(Files.readString(ExpositionTest.ALERTS)));

            instance.stopStreams();
            assertThat(client.get("/health/live").status()).isEqualTo(503);
            assertThat(client.contains("https://a.example/y").status()).isEqualTo(503);
            assertThat(client.sum("bloomweir_records_total", "")).isEqualTo(4);
        }
    }

    @Test
    void withoutARepartitionANoNeedsEveryPartition() {
        var composite = Deduplicator.named("seen", Identity.parse(List.of("key", "json:/id")))
                .withoutRepartition()
                .withWindow(Duration.ofHours(1));
        var application = Application.of(composite, "key", "json:/id");
        Map<String, ?> newProtocol = Map.of("group.protocol", "streams");

        try (var first = new ServedInstance(application, dir.resolve("first"), null, newProtocol);
                var second = new ServedInstance(application, dir.resolve("second"), null, newProtocol)) {
            Client[] both = {first.client(), second.client()};
            for (Client client : both) {
                await().atMost(PATIENCE)
                        .until(() -> client.metrics().keySet().stream()
                                        .filter(name -> name.matches("bloomweir_items.*active.*"))
                                        .count()
                                == 1);
            }
            Instant yesterday = Instant.now().minus(Duration.ofDays(1));
            cluster.send(List.of(
                    TestCluster.record(application.input(), 0, "a", "{\"id\": 1}"),
                    TestCluster.record(application.input(), 1, "b", "{\"id\": 2}"),
                    new ProducerRecord<>(
                            application.input(), 1, yesterday.toEpochMilli(), bytes("b"), bytes("{\"id\": 3}"))));
            awaitRecords(3, both);

            for (Client client : both) {
                assertThat(client.answerFor("a", "1")).containsEntry("seen", true);
                assertThat(client.answerFor("b", "2")).containsEntry("seen", true);
                assertThat(client.answerFor("a", "2")).containsEntry("seen", false);
                assertThat(client.answerFor("b", "3")).containsEntry("seen", false);
                assertThat(askAt(client, yesterday.toString()).json()).containsEntry("seen", true);
                assertThat(askAt(client, String.valueOf(yesterday.toEpochMilli()))
                                .json())
                        .containsEntry("seen", true);
            }
            assertThat(askAt(both[0], "yesterday").status()).isEqualTo(400);
            assertThat(both[0].contains("a").body()).contains("key, json:/id; found 1");
            assertThat(both[0].send("POST", Question.PATH, new Question("another", 1, 1, Set.of(0, 1)).toForm())
                            .body())
                    .contains("another application");

            second.stopServer();
            assertThat(both[0].contains("a", "2").status()).isEqualTo(503);
            assertThat(List.of(
                            both[0].contains("a", "1").status(),
                            both[0].contains("b", "2").status()))
                    .containsExactlyInAnyOrder(200, 503);
        }
    }

    @Test
    void aLongRestoreIsLiveAndNotReadyAndAnswersNothing() {
        var application = Application.of(
                Deduplicator.named("seen", Identity.parse(List.of("value"))).withoutRepartition(), "value");
        cluster.sendValues(application.input(), "a", "b");
        try (var first = new ServedInstance(application, dir.resolve("first"), null, Map.of())) {
            awaitRecords(2, first.client());
        }

        Map<String, ?> heldUp = Map.of("restore.consumer.interceptor.classes", HeldRestore.class.getName());
        try (var second = new ServedInstance(application, dir.resolve("second"), null, heldUp)) {
            Client client = second.client();
            try {
                await().atMost(PATIENCE)
                        .until(() -> client.get("/health/ready").body().contains("restoring"));
                assertThat(client.get("/health/ready").status()).isEqualTo(503);
                assertThat(client.get("/health/live").status()).isEqualTo(200);
                assertThat(client.contains("a").status()).isEqualTo(503);
                assertThat(client.metrics()).anySatisfy((name, value) -> {
                    assertThat(name)
                            .startsWith("bloomweir_restore_progress_ratio")
                            .contains("restoring");
                    assertThat(value).isLessThan(1);
                });
            } finally {
                HeldRestore.RELEASE.complete(null);
            }
            assertThat(client.answerFor("a")).containsEntry("seen", true);
            assertThat(client.awaitReady().sum("bloomweir_restore_progress_ratio", "active"))
                    .isEqualTo(2);
        }
    }

    private static Client.Response askAt(Client client, String time) {
        return client.send(
                "POST",
                "/contains",
                new FormBody.Builder()
                        .add("item", "b")
                        .add("item", "3")
                        .add("at", time)
                        .build());
    }

    private static void awaitRecords(int count, Client... clients) {
        await().atMost(PATIENCE)
                .until(() -> Stream.of(clients)
                                .mapToDouble(client -> client.sum("bloomweir_records_total", ""))
                                .sum()
                        == count);
    }

    /// Keeps the changelog from the store until released.
    public static final class HeldRestore implements ConsumerInterceptor<byte[], byte[]> {
        static final CompletableFuture<Void> RELEASE = new CompletableFuture<>();

        public HeldRestore() {}

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            RELEASE.join();
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }
}
