package io.bloomweir.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.identity.Normaliser;
import io.bloomweir.testing.Damage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterFileTest {
    private static final List<String> LISTED = addresses("spam", 3000);
    private static final List<String> OTHERS = addresses("ham", 3000);

    private final SplittableRandom random = new SplittableRandom(4);

    @TempDir
    Path dir;

    private static List<String> addresses(String name, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> name + i + "@example.org")
                .toList();
    }

    private Path written(long expectedItems, int seed) throws IOException {
        Path file = dir.resolve("list-" + seed + ".filter");
        try (var filter = BloomFilter.create(new Sizing(expectedItems, 1e-9), seed)) {
            filter.addAll(LISTED);
            filter.writeTo(file);
        }
        return file;
    }

    private Path holding(byte[] bytes) throws IOException {
        Path file = dir.resolve("other.filter");
        Files.deleteIfExists(file);
        return Files.write(file, bytes);
    }

    @Test
    void aGrownFilterAnswersTheSameMappedOrLoadedAndSinglyOrInBatches() throws IOException {
        Path file = written(100, 1);
        try (var mapped = FilterFile.open(file);
                var loaded = FilterFile.load(file)) {
            for (FilterFile filter : List.of(mapped, loaded)) {
                assertThat(LISTED).allMatch(filter::mightContain);
                assertThat(OTHERS).noneMatch(filter::mightContain);
                assertThat(inBatch(filter, LISTED)).containsOnly(true);
                assertThat(inBatch(filter, OTHERS)).containsOnly(false);
                assertThat(filter.items()).isEqualTo(3000);
                assertThat(filter.falseDropRate()).isEqualTo(1e-9);
                assertThat(Normaliser.fromDescriptor(filter.descriptor())).isEqualTo(Normaliser.EXACT);
            }
        }
    }

    private static boolean[] inBatch(FilterFile filter, List<String> items) {
        long[] fingerprints = items.stream()
                .mapToLong(item ->
                        Fingerprint.of(item.getBytes(UTF_8), filter.seed()).value())
                .toArray();
        var found = new boolean[items.size()];
        filter.mightContainAll(fingerprints, found.length, found);
        return found;
    }

    @Test
    void anEmptyListHoldsNothingAndAClosedOneGivesNoAnswer() throws IOException {
        Path file = dir.resolve("empty.filter");
        try (var empty = BloomFilter.create(10, 1e-9)) {
            empty.writeTo(file, "url/1");
        }
        for (FilterFile filter : List.of(FilterFile.open(file), FilterFile.load(file))) {
            assertThat(filter.mightContain("a")).isFalse();
            assertThat(filter.descriptor()).isEqualTo("url/1");
            filter.close();
            filter.close();
            assertThatIllegalStateException().isThrownBy(() -> filter.mightContain("a"));
        }
    }

    /// Release 0.1.0 wrote this file: 100 items expected at 1e-9, and 500 added, so it has three stages.
    @Test
    void opensTheFileOfFormat1() throws IOException {
        try (var pinned = getClass().getResourceAsStream("/pinned/format-1/spam.filter");
                var filter = FilterFile.open(holding(pinned.readAllBytes()))) {
            assertThat(LISTED.subList(0, 500)).allMatch(filter::mightContain);
            assertThat(LISTED.subList(500, 3000)).noneMatch(filter::mightContain);
            assertThat(filter.items()).isEqualTo(500);
            assertThat(filter.falseDropRate()).isEqualTo(1e-9);
            assertThat(filter.descriptor()).isEqualTo("email/1");
        }
    }

    @Test
    void aHundredMillionAddressesAtOneInAThousandFit200Megabytes() {
        Shape shape = new Growth(new Sizing(100_000_000, 1e-3), false).shape(0);
        assertThat(FilterFileHeader.BYTES + shape.bytes() + ChunkChecksums.tableBytes(shape))
                .isLessThan(200_000_000);
    }

    /// The file is sparse, and written here as the manual describes it. Only the chunks that hold the item are
    /// sound, so this also shows that opening reads no others, and that an answer which needs one is refused.
    @Test
    void aFileAbove4GiBOpensWithoutBeingReadAndNeverAnswersFromDamagedBits() throws IOException {
        var shape = new Shape(4, 20_000_003);
        int seed = -9;
        Path file = dir.resolve("sparse.filter");
        long tableAt = 4096 + shape.bytes();
        try (var channel = FileChannel.open(file, CREATE_NEW, SPARSE, READ, WRITE)) {
            channel.write(ByteBuffer.wrap(new FilterFileHeader(seed, 1, 1e-9, "exact/1", List.of(shape)).encode()));
            channel.write(ByteBuffer.allocate(1), tableAt + 4 * Math.ceilDiv(shape.bytes(), 65_536) - 1);
            var splitMix = new SplittableRandom(
                    Fingerprint.of("listed".getBytes(UTF_8), seed).value());
            for (int lane = 0; lane < 4; lane++) {
                long hash = splitMix.nextLong();
                long block = 64 * (lane * 20_000_003L + Math.unsignedMultiplyHigh(hash, 20_000_003));
                ByteBuffer chunk = ByteBuffer.allocate(65_536).order(LITTLE_ENDIAN);
                for (int word = 0; word < 8; word++) {
                    long bit = (hash * 0x9e3779b97f4a7c15L) >>> (58 - 6 * word) & 63;
                    chunk.putLong((int) (block % 65_536) + 8 * word, 1L << bit);
                }
                var crc = new CRC32C();
                crc.update(chunk.duplicate());
                int number = (int) (block / 65_536);
                channel.write(chunk, 4096 + number * 65_536L);
                channel.write(
                        ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(0, (int) crc.getValue() + seed + number),
                        tableAt + 4L * number);
            }
        }
        try (var filter = FilterFile.open(file)) {
            assertThat(filter.memoryBytes()).isGreaterThan(1L << 32);
            assertThat(filter.mightContain("listed")).isTrue();
            assertThat(inBatch(filter, List.of("listed"))).containsOnly(true);
            assertThatThrownBy(() -> filter.mightContain("other")).isInstanceOf(DamagedFilterException.class);
            assertThatThrownBy(() -> inBatch(filter, OTHERS)).isInstanceOf(DamagedFilterException.class);
            assertThatThrownBy(filter::verify).hasMessageContainingAll("sparse.filter", "checksum");
        }
    }

    @Test
    void aLoadedFilterOutlivesWhateverHappensToItsFile() throws IOException {
        Path file = written(100_000, 1);
        try (var filter = FilterFile.load(file)) {
            Files.write(file, new byte[10]);
            assertThat(LISTED).allMatch(filter::mightContain);
        }
    }

    @Test
    void namesWhatIsWrongWithAFile() throws IOException {
        byte[] sound = Files.readAllBytes(written(3000, 1));
        byte[] newer = sound.clone();
        newer[8] = 2;
        byte[] spliced = Files.readAllBytes(written(3000, 2));
        System.arraycopy(sound, 0, spliced, 0, FilterFileHeader.BYTES);
        assertRefused(holding(new byte[0]), "not a Bloomweir filter file");
        assertRefused(holding("spam@example.org\n".getBytes(UTF_8)), "not a Bloomweir filter file");
        assertRefused(holding(Arrays.copyOf(newer, 9)), "has filter format 2");
        assertRefused(holding(Arrays.copyOf(sound, 100)), "cut short");
        assertRefused(holding(Arrays.copyOf(sound, sound.length - 1)), "cut short");
        assertRefused(holding(Arrays.copyOf(sound, sound.length + 1)), "too long");
        assertRefused(holding(spliced), "checksum");
        assertRefused(dir, "is a folder");
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> FilterFile.open(file))
                .isInstanceOf(DamagedFilterException.class)
                .hasMessageContainingAll(file.toString(), cause);
        assertThatThrownBy(() -> FilterFile.load(file))
                .isInstanceOf(DamagedFilterException.class)
                .hasMessageContainingAll(file.toString(), cause);
    }

    @Test
    void everyAccidentIsRefusedAndLeaksNothing() throws IOException {
        byte[] sound = Files.readAllBytes(written(1000, 1));
        long before = StandaloneBudget.INSTANCE.used();
        for (int trial = 0; trial < 500; trial++) {
            assertRefused(holding(Damage.of(sound, random)), "build");
        }
        assertThat(StandaloneBudget.INSTANCE.used()).isLessThanOrEqualTo(before);
    }

    @Test
    void aForgedHeaderIsRefusedOrChangesNoAnswer() throws IOException {
        byte[] sound = Files.readAllBytes(written(1000, 1));
        int refused = 0;
        for (int trial = 0; trial < 1500; trial++) {
            byte[] forged = Damage.forgedHeader(sound, 60, FilterFileHeader.BYTES - 4, LITTLE_ENDIAN, random);
            try (var filter = FilterFile.load(holding(forged))) {
                assertThat(LISTED.subList(990, 1010)).allMatch(filter::mightContain);
            } catch (DamagedFilterException _) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(750);
    }
}
