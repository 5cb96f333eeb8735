package io.bloomweir.filter;

import java.time.Duration;

/// How long an item is remembered, in event time, and how that time is cut into slices.
///
/// @param length copies this close to the forwarded one are duplicates
public record Window(Duration length) {
    /// More slices would forget closer to the window's edge, but every look-up would read more memory.
    public static final int SLICES = 8;

    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    /// Slices outlive the window by this much, so that records slightly out of order still meet their copies.
    private static final long GRACE_MILLIS = 60_000;

    /// Timestamps beyond this count as equal to it, so that adding a window to one cannot overflow.
    private static final long LAST_TIMESTAMP = Long.MAX_VALUE / 2;

    public Window {
        if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("The window is " + length
                    + "; give a length from 1 second to 100 years, or no window to remember for ever");
        }
    }

    /// The most memory that one partition's filter takes under even traffic.
    ///
    /// @param sizing the partition's items in one window
    public long steadyMemoryBytes(Sizing sizing) {
        return liveSlices() * sliceSizing(sizing).memoryBytes();
    }

    /// The most items that are remembered at once under even traffic.
    public long steadyItems(Sizing sizing) {
        return liveSlices() * Math.ceilDiv(sizing.expectedItems(), SLICES);
    }

    /// Any slice that a look-up touches can cause a false drop, so they share the rate.
    Sizing sliceSizing(Sizing sizing) {
        long mostTouched = Math.ceilDiv(2 * length.toMillis(), sliceMillis()) + 1;
        return new Sizing(sizing.perPartition(SLICES).expectedItems(), sizing.falseDropRate() / mostTouched);
    }

    long sliceOf(long timestamp) {
        return sliceAt(timestamp, 0);
    }

    long firstSliceNear(long timestamp) {
        return sliceAt(timestamp, -length.toMillis());
    }

    long lastSliceNear(long timestamp) {
        return sliceAt(timestamp, length.toMillis());
    }

    /// Slices before this one may be freed once event time has reached the clock.
    long firstSliceKeptAt(long clock) {
        return sliceAt(clock, -length.toMillis() - GRACE_MILLIS);
    }

    private long sliceAt(long timestamp, long shift) {
        return Math.floorDiv(Math.clamp(timestamp, -LAST_TIMESTAMP, LAST_TIMESTAMP) + shift, sliceMillis());
    }

    private long liveSlices() {
        return Math.ceilDiv(length.toMillis() + GRACE_MILLIS, sliceMillis()) + 1;
    }

    private long sliceMillis() {
        return length.toMillis() / SLICES;
    }
}
