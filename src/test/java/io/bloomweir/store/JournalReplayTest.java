package io.bloomweir.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.filter.Slice;
import io.bloomweir.filter.Window;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JournalReplayTest {
    private static final long SLICE_MILLIS = 1000;
    private static final Window WINDOW = new Window(Duration.ofMillis(Window.SLICES * SLICE_MILLIS));

    /// Writers come and go, each restoring from a log that is compacted to a random point.
    @Property(tries = 40, seed = "41")
    void everyRestoreHoldsWhatTheWriterHeld(@ForAll long seed, @ForAll boolean windowed) {
        var random = new SplittableRandom(seed);
        Window window = windowed ? WINDOW : null;
        var live = new HashMap<Long, Long>();
        var journal = new MemoryJournal(window, List.of());
        for (int commit = 0; commit < 120; commit++) {
            int items = random.nextInt(50) == 0 ? random.nextInt(20_000) : random.nextInt(1, 90);
            for (int i = 0; i < items; i++) {
                long fingerprint = random.nextLong();
                long lateness = random.nextInt(200) == 0 ? random.nextLong(30_000) : random.nextLong(500);
                long timestamp = 30_000 + commit * 200L - lateness;
                journal.add(fingerprint, timestamp);
                live.put(fingerprint, timestamp);
            }
            journal.writer.flush();
            if (windowed && random.nextInt(8) == 0) {
                long firstKept = 20L + commit / 5 - random.nextInt(4);
                journal.freeBefore(firstKept);
                live.values().removeIf(timestamp -> timestamp / SLICE_MILLIS < firstKept);
            }
            if (random.nextInt(15) == 0) {
                var successor =
                        new MemoryJournal(window, journal.compacted(random.nextInt(journal.records.size() + 1)));
                assertThat(successor.state.usage()).isEqualTo(journal.state.usage());
                assertThat(successor.state.nextSliceId()).isEqualTo(journal.state.nextSliceId());
                journal.state.close();
                journal = successor;
            }
        }
        var last = new MemoryJournal(window, journal.compacted());
        assertThat(last.state.usage().items()).isEqualTo(live.size());
        assertThat(live.entrySet()).allMatch(item -> last.state.peek(item.getKey(), item.getValue()));
        if (windowed) {
            last.freeBefore(Long.MAX_VALUE);
            assertThat(last.compacted()).as("the manifest alone").hasSize(1);
            assertThat(last.budget.used()).isZero();
        }
    }

    @Test
    void onAQuietTopicKeysFollowItemsNotCommits() {
        var journal = new MemoryJournal(null, List.of());
        var random = new SplittableRandom(41);
        for (int commit = 1; commit <= 20_000; commit++) {
            journal.add(random.nextLong(), 0);
            journal.writer.flush();
            if (commit % 300 == 0) { // Restarts must not stop the merging.
                journal.state.close();
                journal = new MemoryJournal(null, journal.compacted());
            }
        }
        int large = SliceSegments.LARGE_SEGMENT_ITEMS;

        assertThat(journal.compacted()).hasSize(1 + 20_000 / large + 20_000 % large);
        assertThat(MemoryJournal.bytes(journal.compacted())).isLessThan(9 * 20_000);
    }

    @Test
    void onABusyTopicEachItemIsWrittenOnce() {
        var journal = new MemoryJournal(null, List.of());
        new SplittableRandom(41).longs(100_000).forEach(fingerprint -> journal.add(fingerprint, 0));
        journal.writer.flush();

        assertThat(MemoryJournal.bytes(journal.records)).isBetween(800_000L, 802_000L);
    }

    @Test
    void replayingTwiceOrBackwardsChangesNothing() {
        var journal = new MemoryJournal(null, List.of());
        long[] fingerprints = new SplittableRandom(41).longs(30_000).toArray();
        for (long fingerprint : fingerprints) {
            journal.add(fingerprint, 0);
        }
        journal.writer.flush();

        var reader = new MemoryJournal(null, journal.records.reversed());
        reader.follow(journal.records);

        assertThat(reader.state.usage()).isEqualTo(journal.state.usage());
        assertThat(Arrays.stream(fingerprints)).allMatch(fingerprint -> reader.state.peek(fingerprint, 0));
    }

    @Test
    void aStandbyThatMissedTheTombstonesFreesByTheManifest() {
        var journal = new MemoryJournal(WINDOW, List.of());
        journal.add(1, 0);
        journal.add(2, 20 * SLICE_MILLIS);
        journal.writer.flush();
        var standby = new MemoryJournal(WINDOW, journal.records);
        int read = journal.records.size();

        journal.freeBefore(5);
        journal.add(3, 0); // A late record opens that time again, under a new id.
        journal.writer.flush();
        standby.follow(journal.records.stream()
                .skip(read)
                .filter(record -> record.value != null)
                .toList());

        assertThat(standby.state.peek(1, 0)).isFalse();
        assertThat(standby.state.peek(3, 0)).isTrue();
        assertThat(standby.state.filter().slices())
                .extracting(Slice::name)
                .containsExactly(new Slice.Name(0, 2), new Slice.Name(20, 1));
    }
}
