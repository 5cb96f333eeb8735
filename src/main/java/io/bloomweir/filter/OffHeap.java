package io.bloomweir.filter;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Zeroed memory outside the Java heap, aligned to a cache line. Any thread may use or close it, and use after
/// a close that freed it throws [IllegalStateException].
final class OffHeap implements AutoCloseable {
    /// Closing a shared arena interrupts every thread of the JVM. Up to this size the collector frees the memory.
    private static final long SMALL = 64 * 1024;

    /// Below this size ordinary pages are within the reach of the processor's address cache.
    private static final long LARGE = 4 * 1024 * 1024;

    private final MemoryBudget budget;
    private final Arena arena;
    private final MemorySegment segment;

    /// @throws MemoryCapException if the budget or the operating system refuses
    @SuppressWarnings("MustBeClosedChecker") // by close()
    OffHeap(long bytes, MemoryBudget budget) {
        budget.reserve(bytes);
        this.budget = budget;
        arena = bytes <= SMALL ? Arena.ofAuto() : Arena.ofShared();
        try {
            segment = bytes >= LARGE && HugePages.available()
                    ? HugePages.allocate(bytes, arena)
                    : arena.allocate(bytes, Shape.BLOCK_BYTES);
        } catch (OutOfMemoryError refused) {
            budget.release(bytes);
            throw new MemoryCapException(
                    "the operating system refused " + ByteSizes.format(bytes)
                            + " for the filter; give this process more memory, or allow a higher false-drop rate",
                    refused);
        }
    }

    MemorySegment segment() {
        return segment;
    }

    @Override
    public void close() {
        if (segment.byteSize() > SMALL) {
            arena.close();
        }
        budget.release(segment.byteSize());
    }
}
