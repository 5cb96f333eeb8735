package io.bloomweir.cli;

import static io.bloomweir.testing.TestCluster.bytes;
import static io.bloomweir.testing.TestCluster.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.testing.Configs;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `run` in a process of its own.
class RunIT {
    private final Application app = new Application();
    private final TestCluster cluster = app.cluster;

    @TempDir
    Path dir;

    @Test
    void sortsRecordsIntoFourOutcomesUnderABlocklistThatChanges() throws IOException {
        Path list = dir.resolve("spam.filter");
        Cli.piping("spam@example.com", "build", "--as=email", "-o", list).succeeded();
        String duplicates = cluster.newTopic("duplicates", 1);
        String blocked = cluster.newTopic("blocked", 1);
        String unidentified = cluster.newTopic("unidentified", 1);
        var first = new ProducerRecord<>(app.input, 0, 1_780_000_000_000L, new byte[] {-1, 0}, mail("Ann@example.com"));
        first.headers().add("trace", new byte[] {7});

        try (var run = app.start(
                "--identity=json:/to",
                "--as=email",
                "--blocklist=" + list,
                "--duplicates=" + duplicates,
                "--blocked=" + blocked,
                "--unidentified=" + unidentified)) {
            cluster.send(List.of(first));
            sendToFirstPartition(mail("ANN@example.com"), mail("SPAM@example.com"), bytes("secret"));
            assertThat(app.forwarded()).hasSize(1);

            Cli.piping("bo@example.com", "build", "--as=email", "-o", list).succeeded();
            run.awaitStderr("Reloaded the blocklist");
            Files.writeString(list, "damaged");
            run.awaitStderr("The old blocklist stays in force");
            sendToFirstPartition(mail("bo@example.com"), mail("spam@example.com"));

            assertThat(app.forwarded()).containsExactly(text(first.value()), text(mail("spam@example.com")));
            assertThat(run.terminate()).isZero();
            assertThat(run.stdout()).isEmpty();
            assertThat(run.stderr()).doesNotContain("example.com", "secret", "org.apache");
        }
        var original = cluster.readCommitted(app.output).getFirst();
        assertThat(original.key()).isEqualTo(first.key());
        assertThat(original.timestamp()).isEqualTo(first.timestamp());
        assertThat(original.headers()).containsExactlyElementsOf(first.headers());
        assertThat(explanations(duplicates)).containsExactly("duplicate " + app.input + " 0 1");
        assertThat(explanations(unidentified)).containsExactly("unidentified " + app.input + " 0 3");
        assertThat(explanations(blocked))
                .containsExactlyInAnyOrder("blocked " + app.input + " 0 2", "blocked " + app.input + " 0 4");
    }

    @Test
    void stopsAtTheMemoryCapAndResumesWholeWhenGivenMore() {
        List<String> items =
                IntStream.range(0, 40_000).mapToObj(Integer::toString).toList();
        String state = "-Xstate.dir=" + dir;
        cluster.sendValues(app.input, items);
        cluster.sendValues(app.input, items);

        try (var capped = app.start(state, "--expected-items=5000", "--max-memory=128K")) {
            assertThat(capped.awaitExit()).isOne();
            assertThat(capped.stderr())
                    .contains("--max-memory", "Nothing is lost")
                    .doesNotContain("\tat ");
        }
        try (var _ = app.start(state, "--expected-items=5000", "--max-memory=2M")) {
            assertThat(app.forwarded().stream().sorted())
                    .containsExactlyElementsOf(items.stream().sorted().toList());
        }
    }

    @Test
    void aRecordThatTheOutputWouldRefuseNeitherStopsTheAppNorIsLost() {
        long year2099 = Instant.parse("2099-01-01T00:00:00Z").toEpochMilli();
        String large = "large".repeat(1000);
        configure(app.input, "message.timestamp.after.max.ms", Long.MAX_VALUE);
        configure(app.output, "max.message.bytes", 2000);

        try (var run = app.start("--window=1h", "--partitions=1").awaitStderr("is running")) {
            cluster.send(List.of(new ProducerRecord<>(app.input, 0, year2099, null, bytes("future"))));
            sendToFirstPartition(bytes(large), bytes("after"));

            assertThat(app.forwarded()).containsExactly("future", "after");
            assertThat(run.stderr()).contains(app.id + "-undeliverable");
        }
        assertThat(header(cluster.readCommitted(app.output).getFirst(), "original-timestamp"))
                .isEqualTo(String.valueOf(year2099));
        assertThat(cluster.readValues(app.id + "-undeliverable")).containsExactly(large);
    }

    private void configure(String topic, String setting, long value) {
        Configs.set(
                cluster, new ConfigResource(ConfigResource.Type.TOPIC, topic), Map.of(setting, String.valueOf(value)));
    }

    private void sendToFirstPartition(byte[]... values) {
        cluster.send(Stream.of(values)
                .map(value -> new ProducerRecord<byte[], byte[]>(app.input, 0, null, value))
                .toList());
    }

    private List<String> explanations(String topic) {
        return cluster.readCommitted(topic).stream()
                .map(record -> Stream.of("reason", "source-topic", "source-partition", "source-offset")
                        .map(name -> header(record, name))
                        .toList())
                .map(values -> String.join(" ", values))
                .toList();
    }

    private static String header(ConsumerRecord<?, ?> record, String name) {
        return text(record.headers().lastHeader("bloomweir-" + name).value());
    }

    private static byte[] mail(String address) {
        return bytes("{\"to\": \"" + address + "\"}");
    }
}
