package io.bloomweir.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterTest {
    @Test
    void textAndItsBytesAreOneItem() {
        try (var filter = BloomFilter.create(1000, 1e-9)) {
            assertThat(filter.add("bücher.example")).isTrue();
            assertThat(filter.add(CharBuffer.wrap("bücher.example"))).isFalse();
            assertThat(filter.add("bücher.example".getBytes(UTF_8))).isFalse();
            assertThat(filter.mightContain("<bücher.example>".getBytes(UTF_8), 1, 15))
                    .isTrue();
            assertThat(filter.mightContain("bucher.example")).isFalse();
            assertThat(filter.addAll(new byte[][] {{1}, {}, {1}})).containsExactly(true, true, false);
            assertThat(filter.mightContainAll(new byte[][] {{}, {2}})).containsExactly(true, false);
            assertThat(filter.count()).isEqualTo(3);
        }
    }

    @Test
    void agreesWithAHashSetOnRealUrlsAlthoughSizedForAHundredthOfThem() throws IOException {
        List<String> urls = RealData.urls();
        var exact = new HashSet<String>();
        try (var filter = BloomFilter.create(new Sizing(1000, 1e-9), 11)) {
            assertThat(urls).allMatch(url -> filter.add(url) == exact.add(url));
            assertThat(filter.count()).isEqualTo(92_980);
        }
    }

    /// High rates make false drops common, and those must match too.
    @ParameterizedTest
    @CsvSource({"1, 0.3", "700, 0.05", "5000, 1e-4", "1, 1e-9", "300, 1e-9", "100000, 1e-9"})
    void batchesGiveTheAnswersOfSingleCalls(long expected, double rate) {
        var random = new SplittableRandom(expected);
        try (var single = BloomFilter.create(new Sizing(expected, rate), 5);
                var batched = BloomFilter.create(new Sizing(expected, rate), 5)) {
            for (int size : new int[] {0, 1, 255, 256, 257, 3000, 2, 512, 9000}) {
                List<String> items =
                        random.ints(size, 0, 8000).mapToObj(Integer::toString).toList();
                assertThat(boxed(batched.mightContainAll(items)))
                        .isEqualTo(items.stream().map(single::mightContain).toList());
                assertThat(boxed(batched.addAll(items)))
                        .isEqualTo(items.stream().map(single::add).toList());
                assertThat(batched.count()).isEqualTo(single.count());
                assertThat(batched.memoryBytes()).isEqualTo(single.memoryBytes());
            }
        }
    }

    private static List<Boolean> boxed(boolean[] answers) {
        return IntStream.range(0, answers.length).mapToObj(i -> answers[i]).toList();
    }

    @Test
    void aDuplicateDoesNotMakeAFullFilterGrow() {
        try (var filter = BloomFilter.create(2, 1e-9)) {
            filter.addAll(List.of("a", "b", "a"));
            filter.add("b");
            assertThat(filter.memoryBytes()).isEqualTo(new Sizing(2, 1e-9).memoryBytes());
        }
    }

    /// Catches any accidental change to hashing, sizing or bit positions.
    @Test
    void makesAPinnedNumberOfFalseDrops() {
        try (var filter = BloomFilter.create(new Sizing(10_000, 1e-2), 2026)) {
            IntStream.range(0, 10_000).forEach(i -> filter.add("in-" + i));
            assertThat(IntStream.range(0, 100_000)
                            .filter(i -> filter.mightContain("out-" + i))
                            .count())
                    .isEqualTo(752);
        }
    }

    @Test
    void refusesASizeThatNoMemoryHoldsBeforeTakingAny() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BloomFilter.create(100_000_000_000_000L, 1e-3))
                .withMessageContainingAll("expected items need", "TiB");
    }

    @Test
    void closingUnderAReaderMakesItThrowAndNothingWorse() throws InterruptedException {
        var filter = BloomFilter.create(1_000_000, 1e-9);
        filter.add("a");
        var reading = new CountDownLatch(200_000);
        var reader = CompletableFuture.runAsync(() -> {
            while (filter.mightContain("a") || !filter.mightContain("a")) {
                reading.countDown();
            }
        });
        reading.await();
        filter.close();
        assertThatThrownBy(() -> reader.get(1, TimeUnit.MINUTES)).hasCauseInstanceOf(IllegalStateException.class);
        filter.close();
        assertThatIllegalStateException().isThrownBy(() -> filter.add("b"));
        assertThatIllegalStateException().isThrownBy(() -> filter.addAll(List.of("b")));
        assertThatIllegalStateException().isThrownBy(() -> filter.mightContainAll(List.of("a")));
    }

    /// In a JVM of its own, started as a library user starts theirs, where little else would cause a collection.
    @Test
    void filtersThatAreNeverClosedDoNotPileUpAndPrintNoWarning(@TempDir Path dir) throws Exception {
        Path output = dir.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Forgetful.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(Files.readString(output).strip()).containsOnlyDigits();
        assertThat(Long.parseLong(Files.readString(output).strip())).isLessThan(600L << 20);
    }

    /// Takes 1.4 GB in all, and prints the most that was held at once.
    static final class Forgetful {
        private Forgetful() {}

        static void main() {
            long most = 0;
            for (int i = 0; i < 60; i++) {
                BloomFilter.create(4_000_000, 1e-9).add("a");
                most = Math.max(most, StandaloneBudget.INSTANCE.used());
            }
            System.out.println(most);
        }
    }
}
