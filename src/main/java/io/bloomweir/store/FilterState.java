package io.bloomweir.store;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.Slice;
import io.bloomweir.filter.SlicedFilter;
import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.Manifest;
import io.bloomweir.store.JournalEntry.Segment;
import io.bloomweir.store.JournalEntry.Tombstone;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One partition's journal, applied: the filter, and what is needed to go on writing that journal.
///
/// Other threads read the filter under this object's lock, so whatever opens, grows or frees a slice holds it. Testing
/// and setting bits does not, which keeps the lock off the path of a record.
final class FilterState implements AutoCloseable {
    private final SlicedFilter filter;
    private final boolean slicesExpire;
    private final Map<Slice.Name, SliceSegments> segments = new HashMap<>();
    private long[] scratch = {};

    private long journalId;
    private long nextSliceId;
    private @Nullable Manifest manifest;
    private InFlight inFlight = InFlight.NONE;

    FilterState(SlicedFilter filter, boolean slicesExpire) {
        this.filter = filter;
        this.slicesExpire = slicesExpire;
    }

    SlicedFilter filter() {
        return filter;
    }

    long journalId() {
        return journalId;
    }

    long nextSliceId() {
        return nextSliceId;
    }

    /// Null while the journal is empty.
    @Nullable
    Manifest manifest() {
        return manifest;
    }

    InFlight inFlight() {
        return inFlight;
    }

    SliceSegments segmentsOf(Slice slice) {
        return requireNonNull(segments.get(slice.name()));
    }

    synchronized void apply(long journalId, JournalEntry entry) {
        this.journalId = journalId;
        switch (entry) {
            case Segment segment -> replay(segment);
            case InFlight ranges -> inFlight = ranges;
            case Manifest latest -> {
                manifest = latest;
                nextSliceId = Math.max(nextSliceId, latest.nextSliceId());
                filter.before(latest.firstSliceKept()).stream()
                        .filter(slice -> slice.name().id() < latest.nextSliceId())
                        .forEach(this::free);
            }
            case Tombstone(var name, var firstOrdinal) -> {
                SliceSegments known = segments.get(name);
                // Merging never deletes ordinal 0. This is how readers free a slice that goes for other
                // reasons than age.
                if (known != null && firstOrdinal == 0) {
                    free(known.slice());
                } else if (known != null) {
                    known.restoredTombstone(firstOrdinal);
                }
            }
        }
    }

    private void replay(Segment segment) {
        Slice slice = filter.slice(segment.slice().index());
        if (slice != null && slice.name().id() > segment.slice().id()) {
            return;
        }
        if (slice != null && slice.name().id() < segment.slice().id()) {
            free(slice); // The writer opened a second slice for this time, so it had freed the first.
            slice = null;
        }
        if (slice == null) {
            slice = track(filter.open(segment.slice(), segment.plannedItems())).slice();
        }
        int count = segment.fingerprints().remaining();
        if (scratch.length < count) {
            scratch = new long[count];
        }
        segment.fingerprints().duplicate().get(scratch, 0, count);
        slice.bits().replay(segment.firstOrdinal(), scratch, count);
        segmentsOf(slice).restored(segment.firstOrdinal(), scratch, count);
    }

    synchronized Slice open(long timestamp) {
        return track(filter.open(timestamp, nextSliceId)).slice();
    }

    synchronized SliceSegments adopt(Slice slice) {
        filter.adopt(slice);
        return track(slice);
    }

    synchronized void grow(Slice slice) {
        slice.bits().makeRoom();
    }

    synchronized void free(Slice slice) {
        segments.remove(slice.name());
        filter.free(slice);
    }

    synchronized boolean peek(long fingerprint, long timestamp) {
        return filter.peek(fingerprint, timestamp);
    }

    synchronized SlicedFilter.Usage usage() {
        return filter.usage();
    }

    @Override
    public synchronized void close() {
        segments.clear();
        filter.close();
    }

    private SliceSegments track(Slice slice) {
        nextSliceId = Math.max(nextSliceId, slice.name().id() + 1);
        var tracked = new SliceSegments(slice, slicesExpire);
        segments.put(slice.name(), tracked);
        return tracked;
    }
}
