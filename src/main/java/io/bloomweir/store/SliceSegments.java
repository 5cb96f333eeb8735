package io.bloomweir.store;

import io.bloomweir.filter.Slice;
import io.bloomweir.store.JournalEntry.Segment;
import io.bloomweir.store.JournalEntry.Tombstone;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/// Cuts one slice's fingerprints into journal segments, and knows which of them the changelog holds.
///
/// A quiet topic writes a tiny segment at each commit, and compaction would keep every one. So the fingerprints since
/// the last large segment, the *tail*, stay here. Once they are enough for a large segment they are written again as
/// one, over the first tiny one, and the others are deleted. An item is written at most twice, and on a busy topic
/// once.
final class SliceSegments {
    /// At 4 KiB, Kafka's framing is a few percent of a segment.
    static final int LARGE_SEGMENT_ITEMS = 512;

    private final Slice slice;
    private final boolean expires;

    /// The first ordinals of the segments that may yet need a tombstone.
    private final NavigableSet<Long> written = new TreeSet<>();

    private long[] tail = {};
    private long tailStart;
    private int tailSize;
    private int tailWritten;

    SliceSegments(Slice slice, boolean expires) {
        this.slice = slice;
        this.expires = expires;
    }

    Slice slice() {
        return slice;
    }

    boolean hasUnwritten() {
        return tailWritten < tailSize;
    }

    /// Returns whether a full segment is waiting, which must be written before the next item.
    boolean append(long fingerprint) {
        if (tailSize == tail.length) {
            tail = Arrays.copyOf(tail, Math.max(8, 2 * tailSize));
        }
        tail[tailSize++] = fingerprint;
        return tailSize == Journal.MOST_SEGMENT_ITEMS;
    }

    void write(Consumer<JournalEntry> journal) {
        if (!hasUnwritten()) {
            return;
        }
        if (tailSize < LARGE_SEGMENT_ITEMS) {
            journal.accept(tailFrom(tailWritten));
            written.add(tailStart + tailWritten);
            tailWritten = tailSize;
            return;
        }
        // The merged segment goes first: under at-least-once, a crash in between must not lose its items.
        journal.accept(tailFrom(0));
        NavigableSet<Long> merged = written.tailSet(tailStart, false);
        merged.forEach(first -> journal.accept(new Tombstone(slice.name(), first)));
        merged.clear();
        if (tailSize < Journal.MOST_SEGMENT_ITEMS) {
            tail = new long[0]; // No more may come, and a slice can live long.
        }
        settle(tailStart, tailSize);
    }

    /// Ordinal 0 goes first, since that is the tombstone at which a reader frees the slice.
    void writeTombstones(Consumer<JournalEntry> journal) {
        written.forEach(first -> journal.accept(new Tombstone(slice.name(), first)));
    }

    /// Follows the changelog, so that a restored or standby task can go on where the writer stopped.
    void restored(long firstOrdinal, long[] fingerprints, int count) {
        if (count >= LARGE_SEGMENT_ITEMS) {
            settle(firstOrdinal, count);
            return;
        }
        written.add(firstOrdinal);
        long known = tailStart + tailSize;
        if (firstOrdinal > known || tailSize >= LARGE_SEGMENT_ITEMS) {
            startTailAt(Math.max(firstOrdinal, known));
        }
        for (long ordinal = tailStart + tailSize; ordinal < firstOrdinal + count; ordinal++) {
            append(fingerprints[(int) (ordinal - firstOrdinal)]);
        }
        tailWritten = tailSize;
    }

    void restoredTombstone(long firstOrdinal) {
        written.remove(firstOrdinal);
    }

    /// What a checkpoint keeps beside the bits.
    record Saved(List<Long> written, long tailStart, LongBuffer tail) {}

    Saved save() {
        return new Saved(List.copyOf(written), tailStart, LongBuffer.wrap(tail, 0, tailWritten));
    }

    void load(Saved saved) {
        written.addAll(saved.written());
        tailStart = saved.tailStart();
        tail = new long[saved.tail().remaining()];
        saved.tail().duplicate().get(tail);
        tailSize = tail.length;
        tailWritten = tailSize;
    }

    private void settle(long firstOrdinal, int count) {
        if (expires) {
            written.add(firstOrdinal);
        } else {
            written.remove(firstOrdinal);
        }
        if (firstOrdinal + count >= tailStart + tailSize) {
            startTailAt(firstOrdinal + count);
        }
    }

    private void startTailAt(long ordinal) {
        tailStart = ordinal;
        tailSize = 0;
        tailWritten = 0;
    }

    private Segment tailFrom(int from) {
        return new Segment(
                slice.name(), tailStart + from, slice.plannedItems(), LongBuffer.wrap(tail, from, tailSize - from));
    }
}
