package io.bloomweir.filter;

import static io.bloomweir.filter.ClassicBloomFilter.DEFAULT_BITS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class ClassicBloomFilterTest {
    @TempDir
    Path dir;

    private static long[] positions(String item) {
        var filter = ClassicBloomFilter.create(DEFAULT_BITS);
        byte[] bytes = item.getBytes(UTF_8);
        return IntStream.range(0, 7)
                .mapToLong(hash -> filter.position(bytes, 0, bytes.length, hash))
                .toArray();
    }

    @Test
    void picksThePositionsThatPythonPicks() {
        assertThat(positions("bücher.example"))
                .containsExactly(486766, 3985054, 3936982, 116432, 2063763, 4315865, 1741276);
    }

    @Test
    void matchesEveryVectorFromPython() throws IOException {
        List<String> lines = Files.readAllLines(RealData.file("classic/vectors.tsv"));
        assertThat(lines).hasSize(200);
        for (String line : lines) {
            String[] fields = line.split("\t", 2);
            try (var literal = new JsonFactory().createParser(ObjectReadContext.empty(), fields[0])) {
                literal.nextToken();
                assertThat(positions(literal.getString()))
                        .containsExactly(Arrays.stream(fields[1].split("\\D+", -1))
                                .mapToLong(Long::parseLong)
                                .toArray());
            }
        }
    }

    @Test
    void writesAndReadsTheFileThatBitarrayWrites() throws IOException {
        var filter = ClassicBloomFilter.create(DEFAULT_BITS);
        assertThat(List.of("www.baidu.com", "mathpretty.com", "sina.com")).allMatch(filter::add);
        Path file = dir.resolve("three.bits");
        filter.writeTo(file);
        var read = ClassicBloomFilter.readFrom(file);
        assertThat(read.setBits()).isEqualTo(21);
        assertThat(read.add("mathpretty.com")).isFalse();
        assertThat(read.mightContain("mathpretty.com")).isTrue();
        assertThat(read.mightContain("zhihu.com")).isFalse();
        try (var python = new GZIPInputStream(Files.newInputStream(RealData.file("classic/three-urls.bits.gz")))) {
            assertThat(Files.readAllBytes(file)).isEqualTo(python.readAllBytes());
        }
    }

    @ParameterizedTest
    @CsvSource({"1001, 150", "500003, 50000", "500000, 200000"})
    void reportsTheRateThatItReallyHas(long bits, int items) {
        var filter = ClassicBloomFilter.create(bits);
        IntStream.range(0, items).forEach(i -> filter.add("https://example.org/in/" + i));
        int probes = 300_000;
        long falseDrops = IntStream.range(0, probes)
                .filter(i -> filter.mightContain("https://example.org/out/" + i))
                .count();
        Theory.assertBinomial(falseDrops, probes, filter.estimatedFalseDropRate());
    }

    @Test
    void refusesAFileOfAnotherSizeOrKind() throws IOException {
        Path file = Files.write(dir.resolve("some.bits"), new byte[] {0, 1});
        assertThat(ClassicBloomFilter.readFrom(file, 16).setBits()).isOne();
        for (long bits : new long[] {8, 15, 17, DEFAULT_BITS}) {
            assertThatThrownBy(() -> ClassicBloomFilter.readFrom(file, bits))
                    .isInstanceOf(DamagedFilterException.class)
                    .hasMessageContainingAll("some.bits", "number of bits");
        }
        try (var modern = BloomFilter.create(10, 1e-3)) {
            modern.writeTo(file);
        }
        assertThatThrownBy(() -> ClassicBloomFilter.readFrom(file)).hasMessageContaining("bloomweir check");
        Files.write(file, new byte[0]);
        assertThatThrownBy(() -> ClassicBloomFilter.readFrom(file)).hasMessageContaining("has 0 bytes");
        assertThatIllegalArgumentException().isThrownBy(() -> ClassicBloomFilter.create(0));
        assertThatIllegalArgumentException().isThrownBy(() -> ClassicBloomFilter.create(Long.MAX_VALUE));
    }

    @Test
    void anyBytesAreRefusedOrMakeAWorkingFilter() {
        var random = new SplittableRandom(5);
        for (int trial = 0; trial < 2000; trial++) {
            var bytes = new byte[random.nextInt(4)];
            random.nextBytes(bytes);
            int bits = random.nextInt(1, 33);
            int spare = bytes.length * Byte.SIZE - bits;
            if (spare >= 0 && spare < Byte.SIZE && (bytes[bytes.length - 1] & ((1 << spare) - 1)) == 0) {
                var filter = ClassicBloomFilter.fromBytes(bytes, bits, "bytes");
                filter.add("a");
                assertThat(filter.mightContain("a")).isTrue();
                assertThat(filter.estimatedFalseDropRate()).isPositive().isLessThanOrEqualTo(1);
            } else {
                assertThatThrownBy(() -> ClassicBloomFilter.fromBytes(bytes, bits, "bytes"))
                        .isInstanceOf(DamagedFilterException.class);
            }
        }
    }
}
