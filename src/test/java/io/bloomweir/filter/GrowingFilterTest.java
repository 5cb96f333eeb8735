package io.bloomweir.filter;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.testing.Damage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrowingFilterTest {
    private static final Sizing SIZING = new Sizing(1000, 1e-9);

    private final MemoryBudget budget = new MemoryBudget(1L << 30);
    private final SplittableRandom random = new SplittableRandom(3);
    private final long[] fingerprints = random.longs(10_000).toArray();

    @TempDir
    Path dir;

    @AfterEach
    void allMemoryWasGivenBack() {
        assertThat(budget.used()).isZero();
    }

    @Test
    void takesMemoryAtItsFirstItemAndGrowsOnlyPastTheExpectedSize() {
        try (var filter = new GrowingFilter(SIZING, budget)) {
            assertThat(filter.mightContain(1)).isFalse();
            assertThat(filter.memoryBytes()).isZero();
            putFirst(1000, filter);
            assertThat(filter.memoryBytes()).isEqualTo(SIZING.memoryBytes()).isEqualTo(budget.used());
            assertThat(filter.hasRoom()).isFalse();
            filter.put(1);
            assertThat(filter.stages()).isEqualTo(2);
            assertThat(filter.capacity()).isEqualTo(3000);
        }
    }

    @Test
    void oneThatStartsSmallTakesAFewKilobytesForAStrayItem() {
        try (var filter = GrowingFilter.startingSmall(new Sizing(100_000_000, 1e-9 / 17), budget)) {
            filter.put(1);
            assertThat(filter.memoryBytes()).isLessThan(8 * 1024);
            putFirst(10_000, filter);
            assertThat(filter.stages()).isEqualTo(3);
            assertThat(Arrays.stream(fingerprints)).allMatch(filter::mightContain);
        }
    }

    @Test
    void atTheCapNothingChangesAndItGoesOnOnceThereIsRoom() {
        var tight = new MemoryBudget(4 * SIZING.memoryBytes());
        try (var filter = new GrowingFilter(SIZING, tight)) {
            try (var neighbour = new GrowingFilter(SIZING, tight)) {
                neighbour.put(1);
                putFirst(1000, filter);
                assertThatThrownBy(filter::makeRoom)
                        .isInstanceOf(MemoryCapException.class)
                        .hasMessageContaining("higher max memory");
                assertThat(filter.count()).isEqualTo(1000);
                assertThat(tight.used()).isEqualTo(2 * SIZING.memoryBytes());
            }
            filter.put(2);
            assertThat(filter.mightContain(2)).isTrue();
        }
    }

    @Test
    void stopsRatherThanLetEqualFingerprintsBreakTheRate() {
        try (var filter = new GrowingFilter(new Sizing(100, 1e-15), budget)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> putFirst(10_000, filter))
                    .withMessageContaining("the filter is full");
            assertThat(filter.estimatedFalseDropRate()).isLessThanOrEqualTo(1e-15);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replayInAnyOrderAndTwiceGivesTheSameBits(boolean startSmall) throws IOException {
        List<int[]> segments = new ArrayList<>();
        for (int from = 0; from < fingerprints.length; from = segments.getLast()[1]) {
            int[] segment = {from, Math.min(fingerprints.length, from + random.nextInt(1, 1500))};
            segments.addAll(List.of(segment, segment));
        }
        Collections.shuffle(segments, random);
        try (var live = new GrowingFilter(new Growth(SIZING, startSmall), budget);
                var restored = new GrowingFilter(new Growth(SIZING, startSmall), budget)) {
            putFirst(fingerprints.length, live);
            for (int[] segment : segments) {
                long[] part = Arrays.copyOfRange(fingerprints, segment[0], segment[1] + 3);
                restored.replay(segment[0], part, segment[1] - segment[0]);
            }
            live.put(7);
            restored.put(7);
            assertThat(snapshot(restored)).isEqualTo(snapshot(live));
            assertThat(Arrays.stream(fingerprints)).allMatch(restored::mightContain);
        }
    }

    @Test
    void asksOnlyTheFiltersThatAreCounted() {
        try (var empty = new GrowingFilter(SIZING, budget);
                var grown = new GrowingFilter(SIZING, budget)) {
            putFirst(fingerprints.length, grown);
            GrowingFilter[] filters = {empty, grown};
            assertThat(Arrays.stream(fingerprints))
                    .allMatch(fingerprint -> GrowingFilter.anyMightContain(filters, 2, fingerprint))
                    .noneMatch(fingerprint -> GrowingFilter.anyMightContain(filters, 1, fingerprint))
                    .noneMatch(fingerprint -> GrowingFilter.anyMightContain(filters, 2, ~fingerprint));
        }
    }

    @Test
    void aClosedFilterGivesNoAnswer() {
        var filter = new GrowingFilter(SIZING, budget);
        filter.put(1);
        filter.close();
        filter.close();
        assertThatIllegalStateException().isThrownBy(() -> filter.mightContain(1));
        assertThatIllegalStateException().isThrownBy(() -> filter.put(2));
        assertThatIllegalStateException()
                .isThrownBy(() -> GrowingFilter.anyMightContain(new GrowingFilter[] {filter}, 1, 1));
    }

    @Test
    void snapshotsFollowOneAnotherInAFileAndCarryOnGrowing() throws IOException {
        Path file = dir.resolve("two");
        try (var large = GrowingFilter.startingSmall(new Sizing(1_000_000, 1e-9), budget);
                var empty = new GrowingFilter(SIZING, budget)) {
            large.replay(500_000, fingerprints, 5000);
            AtomicFile.write(file, channel -> {
                large.writeTo(channel);
                empty.writeTo(channel);
            });
            try (var channel = FileChannel.open(file);
                    var first = GrowingFilter.readFrom(channel, budget);
                    var second = GrowingFilter.readFrom(channel, budget)) {
                assertThat(channel.position()).isEqualTo(channel.size());
                assertThat(second.count()).isZero();
                first.put(7);
                large.put(7);
                assertThat(snapshot(first)).isEqualTo(snapshot(large));
            }
        }
    }

    /// If this fails, sizing or bits have changed: raise the layout number in [SnapshotCodec], then mend this.
    @Test
    void theSnapshotLayoutIsTheOneThatItsNumberStandsFor() throws IOException {
        var checksum = new CRC32();
        checksum.update(grownSnapshot());
        assertThat(checksum.getValue()).isEqualTo(2_250_814_177L);
    }

    @Test
    void everyAccidentToASnapshotIsRefused() throws IOException {
        byte[] sound = grownSnapshot();
        for (int trial = 0; trial < 1000; trial++) {
            byte[] damaged = Damage.of(sound, random);
            assertThatThrownBy(() -> read(damaged, budget)).isInstanceOf(DamagedFilterException.class);
        }
    }

    @Test
    void aForgedHeaderNeverTakesMoreMemoryThanItsFileIsLong() throws IOException {
        byte[] sound = grownSnapshot();
        var fileSized = new MemoryBudget(sound.length);
        int refused = 0;
        for (int trial = 0; trial < 2000; trial++) {
            try (var filter = read(Damage.forgedHeader(sound, 34, 34, BIG_ENDIAN, random), fileSized)) {
                assertThat(filter.count()).isBetween(0L, filter.capacity());
            } catch (DamagedFilterException _) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
        assertThat(fileSized.used()).isZero();
    }

    private void putFirst(int count, GrowingFilter filter) {
        Arrays.stream(fingerprints, 0, count).forEach(filter::put);
    }

    private byte[] grownSnapshot() throws IOException {
        try (var filter = GrowingFilter.startingSmall(SIZING, budget)) {
            putFirst(2000, filter);
            return snapshot(filter);
        }
    }

    private byte[] snapshot(GrowingFilter filter) throws IOException {
        Path file = dir.resolve("snapshot");
        try (var channel = FileChannel.open(file, CREATE, WRITE, TRUNCATE_EXISTING)) {
            filter.writeTo(channel);
        }
        return Files.readAllBytes(file);
    }

    private GrowingFilter read(byte[] bytes, MemoryBudget from) throws IOException {
        Path file = dir.resolve("read");
        Files.deleteIfExists(file); // ext4 flushes a file that is truncated and written again
        try (var channel = FileChannel.open(Files.write(file, bytes))) {
            return GrowingFilter.readFrom(channel, from);
        }
    }
}
