package io.bloomweir.bench.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.testing.TestCluster;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;

/// Seeded input for a benchmark.
///
/// @param repeats the share of records that repeat an earlier item
/// @param windowed whether the records span [#WINDOWS] windows of event time, with every repeat inside its window
public record Workload(Payload payload, int records, double repeats, int partitions, boolean windowed) {
    static final Duration WINDOW = Duration.ofHours(1);
    static final int WINDOWS = 4;

    private static final String[] WORDS = ("account archive article basket blog catalog category checkout docs download"
                    + " events forum gallery guide help issues manual news offers pages posts product release reviews"
                    + " search series shop static story support topics video")
            .split(" ");

    /// What an item looks like.
    public enum Payload {
        /// About 75 bytes.
        URL,
        /// About 35 bytes.
        EMAIL,
        /// About 200 bytes, with the id as the second field.
        JSON,
        /// 20 bytes.
        TINY,
        /// 10 KB that do not compress.
        LARGE;

        public byte[] of(long item) {
            var random = new SplittableRandom(item);
            String unique = Long.toUnsignedString(item * 0x9E3779B97F4A7C15L, 36);
            String text = switch (this) {
                case URL -> url(random, unique);
                case EMAIL -> word(random) + "." + unique + "@" + word(random) + ".example";
                case JSON ->
                    "{\"type\":\"" + word(random) + "\",\"id\":\"" + unique + "\",\"user\":"
                            + random.nextInt(1 << 24) + ",\"page\":\"" + url(random, "1")
                            + "\",\"device\":{\"os\":\"linux\",\"width\":1280},\"consent\":true,\"score\":0.25}";
                case TINY -> (unique + "--------------------").substring(0, 20);
                case LARGE -> {
                    byte[] noise = new byte[7500];
                    random.nextBytes(noise);
                    yield Base64.getEncoder().encodeToString(noise);
                }
            };
            return text.getBytes(UTF_8);
        }

        private static String url(SplittableRandom random, String unique) {
            return "https://www." + word(random) + random.nextInt(500) + ".example/" + word(random) + "/" + word(random)
                    + "-" + word(random) + "/" + unique + (random.nextInt(8) == 0 ? "?page=2" : ".html");
        }

        private static String word(SplittableRandom random) {
            return WORDS[random.nextInt(WORDS.length)];
        }
    }

    /// Distinct items in all or, with a window, in one.
    public long expectedItems() {
        return Math.max(1, distinct() / (windowed ? WINDOWS : 1));
    }

    private long distinct() {
        return Math.round(records * (1 - repeats));
    }

    /// Sends the records.
    ///
    /// @param scattered whether copies go to any partition, or share one
    /// @return the number of distinct items
    public long send(TestCluster cluster, String topic, boolean scattered) {
        var random = new SplittableRandom(41);
        long span = windowed ? WINDOWS * WINDOW.toMillis() : records / 1000;
        long start = System.currentTimeMillis() - span;
        long items = 0;
        try (var producer = cluster.producer(Map.of("batch.size", 256 << 10, "linger.ms", 20))) {
            for (long i = 0; i < records; i++) {
                long reach = windowed ? Math.min(items, expectedItems() * 9 / 10) : items;
                boolean repeat = reach > 0 && random.nextLong(records - i) >= distinct() - items;
                long item = repeat ? items - 1 - random.nextLong(reach) : items++;
                int partition = scattered ? random.nextInt(partitions) : (int) (item % partitions);
                byte[] key = Integer.toString(random.nextInt(1 << 24)).getBytes(UTF_8);
                var _ = producer.send(
                        new ProducerRecord<>(topic, partition, start + i * span / records, key, payload.of(item)));
            }
        }
        return items;
    }
}
