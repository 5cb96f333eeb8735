package io.bloomweir.filter;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;

/// The off-heap memory that a group of filters may take together. Thread-safe.
public sealed class MemoryBudget permits StandaloneBudget {
    /// What a JVM takes beside its heap: classes, compiled code, stacks and I/O buffers.
    private static final long JVM_OVERHEAD = 256L << 20;

    private final long cap;
    private final AtomicLong used = new AtomicLong();

    /// A budget of `cap` bytes.
    public MemoryBudget(long cap) {
        if (cap < 1) {
            throw new IllegalArgumentException("max memory is " + cap + "; give a size above 0, such as 2G");
        }
        this.cap = cap;
    }

    /// Nine tenths of what the container or machine has left beside this JVM at its largest heap. A heap limit
    /// near the whole memory is a ceiling and not a plan, so the filters always get at least an eighth.
    public static long defaultCap() {
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return capFor(system.getTotalMemorySize(), Runtime.getRuntime().maxMemory());
    }

    static long capFor(long totalMemory, long maxHeap) {
        return Math.max(totalMemory / 8, (totalMemory - maxHeap - JVM_OVERHEAD) / 10 * 9);
    }

    /// The most bytes that may be in use.
    public long cap() {
        return cap;
    }

    /// The bytes in use now.
    public long used() {
        return used.get();
    }

    /// Refuses, with an [IllegalArgumentException], filters that would not fit even if nothing else were held.
    public void requireRoomFor(long bytes) {
        if (bytes > cap) {
            throw new IllegalArgumentException("the expected items need " + ByteSizes.format(bytes)
                    + " of memory, but max memory is " + ByteSizes.format(cap)
                    + "; give more memory, fewer expected items or a higher false-drop rate");
        }
    }

    synchronized void reserve(long bytes) {
        if (bytes > cap - used()) {
            throw new MemoryCapException("the filter needs " + ByteSizes.format(bytes) + " more to keep its"
                    + " false-drop rate, but " + ByteSizes.format(used()) + " of the max memory of "
                    + ByteSizes.format(cap) + " is in use; start again with a higher max memory");
        }
        used.addAndGet(bytes);
    }

    /// Takes no lock, so that a reservation can wait for it.
    void release(long bytes) {
        used.addAndGet(-bytes);
    }
}
