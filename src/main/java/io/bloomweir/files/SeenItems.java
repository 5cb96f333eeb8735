package io.bloomweir.files;

import io.bloomweir.files.Fingerprinter.Fingerprints;
import io.bloomweir.filter.BloomFilter;
import io.bloomweir.filter.Sizing;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// The filter of a job that must answer as it reads, whether or not the user has said how many items will come.
///
/// A filter that starts small and doubles ends with many stages, and each costs every item a cache miss. One that
/// starts large wastes memory on a file of repeats. So without an estimate we start with a filter that fits the
/// processor's cache, and keep its fingerprints. If it fills, they move to one sized from what has been read.
final class SeenItems implements AutoCloseable {
    static final int OPENING_ITEMS = 500_000;

    /// About 50 MB at the default rate: as much as is worth taking on a guess.
    private static final long MODEST_ITEMS = 8_000_000;

    private static final double MARGIN = 1.1;

    private final double falseDropRate;
    private BloomFilter filter;

    /// What the opening filter holds, until it is replaced.
    private long @Nullable [] opening;

    SeenItems(OptionalLong expectedItems, double falseDropRate, int seed) {
        this.falseDropRate = falseDropRate;
        filter = BloomFilter.create(new Sizing(expectedItems.orElse(OPENING_ITEMS), falseDropRate), seed);
        opening = expectedItems.isPresent() ? null : new long[0];
    }

    /// Adds the items in order, and tells for each whether it was new.
    ///
    /// @param share how much of the input has been read, with these items
    boolean[] addAll(Fingerprints items, OptionalDouble share) {
        int held = (int) filter.count();
        if (opening != null && held + items.count > OPENING_ITEMS) {
            filter.close();
            filter = BloomFilter.create(new Sizing(firstStage(held, share), falseDropRate), filter.seed());
            filter.addAll(opening, held, new boolean[held]);
            opening = null;
        }
        var isNew = new boolean[items.count];
        filter.addAll(items.values, items.count, isNew);
        if (opening != null) {
            if (opening.length < held + items.count) {
                opening = Arrays.copyOf(opening, Math.min(OPENING_ITEMS, 4 * (held + items.count)));
            }
            for (int i = 0; i < items.count; i++) {
                if (isNew[i]) {
                    opening[held++] = items.values[i];
                }
            }
        }
        return isNew;
    }

    /// The estimate supposes that new items keep coming as they have, and they may stop. So a large one is reached in
    /// two or three stages, each twice the last, of which the later are allocated only if they are needed.
    static long firstStage(long itemsSoFar, OptionalDouble share) {
        if (share.isEmpty() || share.getAsDouble() == 0) {
            return MODEST_ITEMS;
        }
        long estimate = Math.max(2L * OPENING_ITEMS, (long) (MARGIN * itemsSoFar / share.getAsDouble()));
        if (estimate <= MODEST_ITEMS) {
            return estimate;
        }
        return estimate <= (1 + 2) * MODEST_ITEMS ? estimate / (1 + 2) : estimate / (1 + 2 + 4);
    }

    long memoryBytes() {
        return filter.memoryBytes();
    }

    @Override
    public void close() {
        filter.close();
    }
}
