package io.bloomweir.cli;

import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import io.bloomweir.store.Journal;
import org.jspecify.annotations.Nullable;

/// What a deployment takes under even traffic, worked out by the code that sizes its filters.
///
/// @param sizing the distinct items of all partitions, in one window
/// @param window null to remember for ever
record Plan(Sizing sizing, @Nullable Window window, int partitions, int instances, int standbys) {
    /// An exact store can keep a 128-bit hash in place of each item. No index or overhead is counted.
    static final int EXACT_BYTES_PER_ITEM = 16;

    Plan {
        requireAtLeast(1, partitions, "--partitions");
        requireAtLeast(1, instances, "--instances");
        requireAtLeast(0, standbys, "--standbys");
        if (standbys >= instances) {
            throw new IllegalArgumentException("--standbys is " + standbys + ", but each copy of a filter needs an"
                    + " instance of its own; give --instances " + (standbys + 1L) + " or more");
        }
    }

    private static void requireAtLeast(int least, int value, String option) {
        if (value < least) {
            throw new IllegalArgumentException(option + " is " + value + "; give at least " + least);
        }
    }

    long bytesPerFilter() {
        Sizing share = sizing.perPartition(partitions);
        return window == null ? share.memoryBytes() : window.steadyMemoryBytes(share);
    }

    /// The filters, standbys included, on the fullest of the instances that are running.
    long filtersPerInstance(int running) {
        return Math.ceilDiv((long) partitions * Math.min(standbys + 1, running), running);
    }

    long bytesPerInstance(int running) {
        return filtersPerInstance(running) * bytesPerFilter();
    }

    /// After compaction, on each replica.
    long changelogBytes() {
        return Journal.BYTES_PER_ITEM * (window == null ? sizing.expectedItems() : window.steadyItems(sizing));
    }

    /// A bound on how many of the expected items are falsely dropped. The rate is only reached by a full filter.
    double falseDrops() {
        return sizing.expectedItems() * sizing.falseDropRate();
    }

    long exactBytesPerInstance(int bytesPerItem) {
        return filtersPerInstance(instances) * Math.ceilDiv(sizing.expectedItems(), partitions) * bytesPerItem;
    }
}
