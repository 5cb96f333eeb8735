package io.bloomweir.stream;

import static io.bloomweir.testing.TestCluster.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Opens internal topics as format 1 wrote them. A round trip would still pass if writer and reader changed together.
/// Never change these samples: a new format gets new ones.
class PinnedFormatIT {
    private static final long WRITTEN_AT = 1_780_000_000_000L;

    @Test
    void anEndlessFilterOfExactValues(@TempDir Path state) throws IOException {
        var seen = Deduplicator.named("seen", Identity.<String, String>value()).withPartitions(2);
        try (var app = new Deployment("pinned-endless", 1)) {
            load(app, seen.changelogTopic(app.id), "endless-changelog.tsv", "compact");
            app.start(seen, state);

            app.process(Deployment.items(0, 1201));

            assertThat(app.forwarded()).containsExactly("item-1200");
        }
    }

    /// The changelog has merged segments, a freed slice and in-flight input. The repartition topic has an envelope
    /// of each kind, left unread.
    @Test
    void aWindowOfUrlsWithUnreadEnvelopes(@TempDir Path state) throws IOException {
        var seen = Deduplicator.named("seen", Identity.<String, String>value().as(Normaliser.URL))
                .withWindow(Duration.ofHours(1))
                .withSecret("pinned")
                .withPartitions(2);
        try (var app = new Deployment("pinned-window", 1)) {
            load(app, seen.changelogTopic(app.id), "window-changelog.tsv", "compact");
            load(app, seen.repartitionTopic(app.id), "envelopes.tsv", "delete");
            // Takes up the offsets that the sample has as in flight, which would be forwarded untested.
            app.cluster.send(IntStream.range(0, 2000)
                    .mapToObj(page -> seen.locator(app.id)
                            .rememberOnly(List.of(bytes("https://filler.example/" + page)), WRITTEN_AT)
                            .orElseThrow())
                    .toList());
            app.start(seen, state);
            app.awaitIdle();
            assertThat(app.cluster.readCommitted(app.output))
                    .map(record -> (record.key() == null ? "-" : new String(record.key(), UTF_8)) + " "
                            + new String(record.value(), UTF_8))
                    .containsExactlyInAnyOrder("key https://example.com/unread", "- no url");

            app.cluster.send(IntStream.rangeClosed(0, 1200)
                    .mapToObj(page -> "HTTPS://example.com/" + (page < 1200 ? page : "preloaded"))
                    .map(url -> new ProducerRecord<byte[], byte[]>(app.input, 0, WRITTEN_AT, null, bytes(url)))
                    .toList());
            app.cluster.send(List.of(new ProducerRecord<>(
                    app.input,
                    0,
                    WRITTEN_AT - Duration.ofDays(1).toMillis(),
                    null,
                    bytes("https://example.com/freed"))));
            app.awaitIdle();

            assertThat(app.forwarded()).hasSize(3).endsWith("https://example.com/freed");
        }
    }

    /// Each line is a partition, a timestamp, and the key and value in hexadecimal, or `-` for null.
    private static void load(Deployment app, String topic, String sample, String cleanup) throws IOException {
        app.cluster.createTopic(topic, 2, Map.of("cleanup.policy", cleanup, "retention.ms", "-1"));
        try (var in = PinnedFormatIT.class.getResourceAsStream("/pinned/format-1/" + sample)) {
            app.cluster.send(new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("\t", -1))
                    .map(fields -> new ProducerRecord<>(
                            topic, Integer.valueOf(fields[0]), Long.valueOf(fields[1]), hex(fields[2]), hex(fields[3])))
                    .toList());
        }
    }

    private static byte[] hex(String field) {
        return field.equals("-") ? null : HexFormat.of().parseHex(field);
    }
}
