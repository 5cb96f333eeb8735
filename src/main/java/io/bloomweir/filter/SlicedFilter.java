package io.bloomweir.filter;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A Bloom filter cannot forget one item, so this one forgets a whole slice of time at once.
///
/// An item goes into the slice that holds its timestamp, and a look-up asks every slice within a window of the
/// record's, on either side. So a copy is recognised for the window and at most one slice longer, in whichever order
/// the two arrive. No answer depends on when a slice is freed: that is only about memory.
///
/// For one thread at a time. [#peek] and [#usage] change nothing, so they may run beside that thread as long as it is
/// not opening, growing or freeing a slice.
public final class SlicedFilter implements AutoCloseable {
    /// Slices ahead of the wall clock never expire, so their number is capped.
    private static final int MOST_FUTURE_SLICES = 256;

    /// Neighbours with fewer items than this are strays, and say nothing about the traffic.
    private static final long STRAY_ITEMS = 256;

    private final @Nullable Window window;
    private final Supplier<Sizing> sizing;
    private final MemoryBudget budget;
    private final NavigableMap<Long, Slice> slices = new TreeMap<>();
    private final SequencedMap<Long, Slice> leastRecentlyUsedFirst = new LinkedHashMap<>();

    // Records come in runs of close timestamps, so the slices near the last one are kept at hand.
    private long nearFirst = Long.MAX_VALUE;
    private long nearLast;
    private final GrowingFilter[] near = new GrowingFilter[2 * Window.SLICES + 2];
    private int nearCount;
    private @Nullable Slice latest;

    /// What a filter holds now.
    ///
    /// @param items items remembered
    /// @param capacity items that fit before another stage is needed
    /// @param memoryBytes off-heap memory taken
    /// @param stages stages in all slices
    /// @param slices live slices
    /// @param estimatedFalseDropRate the chance that a new item is taken for a duplicate, at the worst timestamp
    public record Usage(
            long items, long capacity, long memoryBytes, long stages, int slices, double estimatedFalseDropRate) {
        /// The usage of a filter that holds nothing.
        public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0);
    }

    /// @param window null to remember for ever
    /// @param sizing this filter's items in one window, asked for when a slice opens
    public SlicedFilter(@Nullable Window window, Supplier<Sizing> sizing, MemoryBudget budget) {
        this.window = window;
        this.sizing = sizing;
        this.budget = budget;
    }

    /// Whether the item was probably added with a timestamp within the window of this one.
    public boolean mightContain(long fingerprint, long timestamp) {
        long first = firstSliceNear(timestamp);
        long last = lastSliceNear(timestamp);
        if (first != nearFirst || last != nearLast) {
            gatherNear(first, indexOf(timestamp), last);
        }
        return GrowingFilter.anyMightContain(near, nearCount, fingerprint);
    }

    /// The record's own slice goes first: it is the likeliest to hold a copy, and the one that a new item is put
    /// in.
    private void gatherNear(long first, long own, long last) {
        nearCount = 0;
        for (Slice slice : slices.subMap(first, true, own, true).reversed().values()) {
            addNear(slice);
        }
        for (Slice slice : slices.subMap(own, false, last, true).values()) {
            addNear(slice);
        }
        nearFirst = first;
        nearLast = last;
    }

    private void addNear(Slice slice) {
        near[nearCount++] = slice.bits();
        leastRecentlyUsedFirst.putLast(slice.name().index(), slice);
    }

    /// The answer of [#mightContain], for another thread.
    public boolean peek(long fingerprint, long timestamp) {
        return slices.subMap(firstSliceNear(timestamp), true, lastSliceNear(timestamp), true).values().stream()
                .anyMatch(slice -> slice.bits().mightContain(fingerprint));
    }

    /// The first slice that a look-up at this time asks.
    public long firstSliceNear(long timestamp) {
        return window == null ? 0 : window.firstSliceNear(timestamp);
    }

    private long lastSliceNear(long timestamp) {
        return window == null ? 0 : window.lastSliceNear(timestamp);
    }

    /// The slice for items of this time, if it is open.
    public @Nullable Slice sliceAt(long timestamp) {
        long index = indexOf(timestamp);
        if (latest == null || latest.name().index() != index) {
            latest = slices.get(index);
        }
        return latest;
    }

    /// The live slice with this index.
    public @Nullable Slice slice(long index) {
        return slices.get(index);
    }

    /// Opens the slice for items of this time, sized from its neighbours. It takes no memory before its first item.
    public Slice open(long timestamp, long id) {
        long index = indexOf(timestamp);
        return open(new Slice.Name(index, id), window == null ? Slice.UNPLANNED : plan(window, index));
    }

    /// Opens a slice as it was planned before.
    public Slice open(Slice.Name name, long plannedItems) {
        GrowingFilter bits;
        if (window == null) {
            bits = new GrowingFilter(sizing.get(), budget);
        } else {
            Sizing share = window.sliceSizing(sizing.get());
            bits = plannedItems == Slice.UNPLANNED
                    ? GrowingFilter.startingSmall(share, budget)
                    : new GrowingFilter(new Sizing(plannedItems, share.falseDropRate()), budget);
        }
        var slice = new Slice(name, plannedItems, bits);
        adopt(slice);
        return slice;
    }

    private long plan(Window window, long index) {
        long share = window.sliceSizing(sizing.get()).expectedItems();
        // The very first slice began part of the way through its time, so the second cannot learn from it either.
        if (slices.size() < 2) {
            return share;
        }
        long busiest = slices.subMap(index - Window.SLICES, true, index + Window.SLICES, true).values().stream()
                .mapToLong(slice -> slice.bits().count())
                .max()
                .orElse(0);
        if (busiest < Math.min(STRAY_ITEMS, share / 2)) {
            return Slice.UNPLANNED;
        }
        return busiest > share ? busiest + busiest / 10 : Math.min(share, 2 * busiest);
    }

    /// Takes over a slice, whose index must be vacant, and frees it in the end.
    public void adopt(Slice slice) {
        slices.put(slice.name().index(), slice);
        leastRecentlyUsedFirst.put(slice.name().index(), slice);
        forgetWhatIsAtHand();
    }

    /// The first slice that is still needed once event time has reached the clock.
    public long firstSliceKeptAt(long clock) {
        return window == null ? 0 : window.firstSliceKeptAt(clock);
    }

    /// The live slices with a lower index, oldest first.
    public List<Slice> before(long index) {
        return List.copyOf(slices.headMap(index).values());
    }

    /// The least recently used slices ahead of the wall clock, if there are too many.
    public List<Slice> surplusAfter(long now) {
        long present = indexOf(now);
        int surplus = slices.tailMap(present, false).size() - MOST_FUTURE_SLICES;
        if (surplus <= 0) {
            return List.of();
        }
        return leastRecentlyUsedFirst.values().stream()
                .filter(slice -> slice.name().index() > present)
                .limit(surplus)
                .toList();
    }

    /// Forgets a slice's items and returns its memory to the budget.
    public void free(Slice slice) {
        slices.remove(slice.name().index());
        leastRecentlyUsedFirst.remove(slice.name().index());
        forgetWhatIsAtHand();
        slice.bits().close();
    }

    /// The live slices, oldest first.
    public Collection<Slice> slices() {
        return Collections.unmodifiableCollection(slices.values());
    }

    /// Adds up the live slices.
    public Usage usage() {
        long items = 0;
        long capacity = 0;
        long memoryBytes = 0;
        long stages = 0;
        double nearRate = 0;
        double worstRate = 0;
        List<Slice> all = new ArrayList<>(slices.values());
        int oldestNear = 0;
        for (Slice slice : all) {
            GrowingFilter bits = slice.bits();
            items += bits.count();
            capacity += bits.capacity();
            memoryBytes += bits.memoryBytes();
            stages += bits.stages();
            nearRate += bits.estimatedFalseDropRate();
            while (all.get(oldestNear).name().index() < slice.name().index() - 2L * Window.SLICES) {
                nearRate -= all.get(oldestNear++).bits().estimatedFalseDropRate();
            }
            worstRate = Math.max(worstRate, nearRate);
        }
        return new Usage(items, capacity, memoryBytes, stages, all.size(), worstRate);
    }

    @Override
    public void close() {
        List.copyOf(slices.values()).forEach(this::free);
    }

    private long indexOf(long timestamp) {
        return window == null ? 0 : window.sliceOf(timestamp);
    }

    private void forgetWhatIsAtHand() {
        nearFirst = Long.MAX_VALUE;
        latest = null;
    }
}
