package io.bloomweir.filter;

import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// The memory of every [BloomFilter] and loaded [FilterFile] in this JVM, whose owners may never close them.
///
/// A cleaner frees the ones that become unreachable. But the collector sees only their few bytes of heap, and
/// might not run before they had filled the machine. So, as the JDK does for direct buffers, this budget asks for
/// a collection itself: whenever the memory in use has doubled, and before it refuses.
final class StandaloneBudget extends MemoryBudget {
    static final Cleaner CLEANER = Cleaner.create();
    static final StandaloneBudget INSTANCE = new StandaloneBudget();

    /// Less than this is not worth a collection, nor the time that it takes to look up the machine's memory.
    private static final long MODEST = 128L << 20;

    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final int PAUSES = 100;

    private long leastSinceCollection;

    private StandaloneBudget() {
        super(Long.MAX_VALUE);
    }

    @Override
    public void requireRoomFor(long bytes) {
        if (bytes > MODEST) {
            new MemoryBudget(defaultCap()).requireRoomFor(bytes);
        }
    }

    @Override
    synchronized void reserve(long bytes) {
        long used = used();
        leastSinceCollection = Math.min(leastSinceCollection, used);
        if (used > MODEST && used / 2 > leastSinceCollection) {
            leastSinceCollection = used;
            System.gc();
        }
        if (used + bytes > MODEST) {
            awaitRoom(bytes, defaultCap());
        }
        super.reserve(bytes);
    }

    private void awaitRoom(long bytes, long cap) {
        for (int pause = 0; used() + bytes > cap; pause++) {
            if (pause == PAUSES || bytes > cap) {
                throw new MemoryCapException("the filter needs " + ByteSizes.format(bytes) + " more, but filters hold "
                        + ByteSizes.format(used()) + " of the " + ByteSizes.format(cap)
                        + " that is left beside the Java heap; give this process more memory or a smaller -Xmx,"
                        + " or allow a higher false-drop rate");
            }
            if (pause == 0) {
                System.gc();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
