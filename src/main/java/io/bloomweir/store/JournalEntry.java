package io.bloomweir.store;

import io.bloomweir.filter.Slice;
import java.nio.LongBuffer;
import java.util.List;

/// One record of the changelog. Applying an entry twice does no harm.
sealed interface JournalEntry {
    /// The fingerprints of one slice from an ordinal on. Compaction can leave a segment ahead of every manifest, so
    /// it carries all that is needed to open its slice.
    record Segment(Slice.Name slice, long firstOrdinal, long plannedItems, LongBuffer fingerprints)
            implements JournalEntry {}

    /// Lets compaction reclaim a segment that was merged into an earlier one, or whose slice was freed.
    record Tombstone(Slice.Name slice, long firstOrdinal) implements JournalEntry {}

    /// The settings, and which slices live: all but those with an id below `nextSliceId` and an index below
    /// `firstSliceKept`.
    ///
    /// @param forgottenBefore one past the highest index ever freed by age, which tells a late record
    record Manifest(Descriptor settings, long nextSliceId, long firstSliceKept, long forgottenBefore)
            implements JournalEntry {}

    /// Under at-least-once, the input whose items are in the journal while its output may not have been written.
    record InFlight(List<Range> ranges) implements JournalEntry {
        static final InFlight NONE = new InFlight(List.of());

        /// Offsets in the task's partition of a topic, both ends included.
        record Range(String topic, long first, long last) {}
    }
}
