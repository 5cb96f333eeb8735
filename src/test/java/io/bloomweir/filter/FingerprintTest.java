package io.bloomweir.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.SplittableRandom;
import org.apache.commons.codec.digest.MurmurHash3;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    @Test
    void isTheMurmurHashOfCommonsCodecAtEveryLengthAndOffset() {
        var random = new SplittableRandom(1);
        for (int length = 0; length <= 200; length++) {
            for (int offset = 0; offset <= 17; offset++) {
                var bytes = new byte[offset + length + random.nextInt(3)];
                random.nextBytes(bytes);
                int seed = random.nextInt();
                long[] expected = MurmurHash3.hash128x64(bytes, offset, length, seed);
                assertThat(Fingerprint.of(bytes, offset, length, seed))
                        .isEqualTo(new Fingerprint(expected[0], expected[1]));
            }
        }
    }

    /// Changelogs hold values and routes decide partitions, so these never change. Python's mmh3 gave them.
    @Test
    void keepsTheFingerprintsOfFormat1() {
        assertPinned("7", 0, 0xdcbcac4d02a3511aL, 0x54217ec817a0fddbL, 3);
        assertPinned("order-17", 2026, 0x00def51678d3c5c0L, 0x1dfc8c4fc42aeeddL, 1);
        assertPinned("bücher@example.org", -1, 0x6e052a860c8b9633L, 0x8cbe8ea7ff83f245L, 6);
        assertPinned(
                "https://example.org/a/rather/longer/path?with=a&query",
                -123456789,
                0xa76dc8c8f1d5c8bcL,
                0x08fa3f109be8b035L,
                0);
    }

    private static void assertPinned(String identity, int seed, long value, long route, int partitionOf12) {
        var fingerprint = Fingerprint.of(identity.getBytes(UTF_8), seed);
        assertThat(fingerprint).isEqualTo(new Fingerprint(value, route));
        assertThat(fingerprint.partition(12)).isEqualTo(partitionOf12);
    }

    @Test
    void spreadsSimilarIdentitiesEvenlyOverPartitions() {
        var counts = new long[12];
        for (int i = 0; i < 120_000; i++) {
            counts[Fingerprint.of(("order-" + i).getBytes(UTF_8), 77).partition(12)]++;
        }
        Theory.assertEven(counts);
    }

    @Test
    void refusesASliceOutsideItsArray() {
        assertThatThrownBy(() -> Fingerprint.of(new byte[8], 4, 5, 0)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Fingerprint.of(new byte[8], 4, -1, 0)).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
