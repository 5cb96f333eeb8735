package io.bloomweir.filter;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/// The bits of one stage: a Bloom filter laid out for few cache misses.
///
/// A textbook filter at 1e-9 reads 30 scattered bits, and one that keeps an item within a single cache line
/// needs several times the memory. Here the bits are split into a few equal lanes of 64-byte blocks. An item
/// picks one block in every lane and one bit in each of that block's 8 words: 4 cache misses at 1e-9, for 7% more
/// memory than the textbook. The first lane alone turns away over 99% of absent items, so a miss costs one.
///
/// Filter files hold these bits as they are, which makes [#hash], [#blockOffset] and [#pattern] part of format 1.
final class Lanes {
    /// How many items have their blocks loaded together. At 4 lanes they fill a third of a first-level cache.
    static final int BATCH = Long.SIZE;

    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN = 0x9e3779b97f4a7c15L;

    private final MemorySegment bits;
    private final int lanes;
    private final long blocksPerLane;

    /// Keeps the compiler from dropping the reads that stand in for prefetches.
    @SuppressWarnings("UnusedVariable")
    private long touched;

    Lanes(Shape shape, MemorySegment bits) {
        this.bits = bits;
        this.lanes = shape.lanes();
        this.blocksPerLane = shape.blocksPerLane();
    }

    Shape shape() {
        return new Shape(lanes, blocksPerLane);
    }

    int lanes() {
        return lanes;
    }

    MemorySegment bits() {
        return bits;
    }

    /// SplitMix64's output number `lane` from the fingerprint as its seed. It is the same in every stage, which
    /// does no harm as stages hold different items, and lets a lookup in many stages work it out once.
    static long hash(long fingerprint, int lane) {
        long z = fingerprint + (lane + 1) * GOLDEN;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    /// The block takes the top of the hash, so the 8 bit numbers (the top 48 bits here) come from a remix.
    private static long pattern(long hash) {
        return hash * GOLDEN;
    }

    long blockOffset(int lane, long hash) {
        return (lane * blocksPerLane + Math.unsignedMultiplyHigh(hash, blocksPerLane)) * Shape.BLOCK_BYTES;
    }

    /// Whether any of the stages from `firstStage` on might hold the fingerprint.
    static boolean inAny(Lanes[] stages, int firstStage, long fingerprint) {
        long firstLane = hash(fingerprint, 0);
        for (int i = firstStage; i < stages.length; i++) {
            if (stages[i].matches(0, firstLane) && stages[i].matchesFrom(1, fingerprint)) {
                return true;
            }
        }
        return false;
    }

    boolean matchesFrom(int firstLane, long fingerprint) {
        for (int lane = firstLane; lane < lanes; lane++) {
            if (!matches(lane, hash(fingerprint, lane))) {
                return false;
            }
        }
        return true;
    }

    boolean matches(int lane, long hash) {
        return allSet(lane, hash) != 0;
    }

    /// 1 if a lane has all 8 bits, else 0. A shift uses only the low 6 bits of its distance, so none is masked.
    private long allSet(int lane, long hash) {
        MemorySegment block = bits.asSlice(blockOffset(lane, hash), Shape.BLOCK_BYTES);
        long pattern = pattern(hash);
        long all = (block.get(WORD, 0) >>> (pattern >>> 58))
                & (block.get(WORD, 8) >>> (pattern >>> 52))
                & (block.get(WORD, 16) >>> (pattern >>> 46))
                & (block.get(WORD, 24) >>> (pattern >>> 40))
                & (block.get(WORD, 32) >>> (pattern >>> 34))
                & (block.get(WORD, 40) >>> (pattern >>> 28))
                & (block.get(WORD, 48) >>> (pattern >>> 22))
                & (block.get(WORD, 56) >>> (pattern >>> 16));
        return all & 1;
    }

    /// Sets `found[i]` to whether any of the stages might hold `fingerprints[i]`, for i below `count`.
    static void findAll(Lanes[] stages, long[] fingerprints, int count, boolean[] found) {
        for (int from = 0; from < count; from += BATCH) {
            unpack(~absent(stages, 0, fingerprints, from, batchOf(count - from)), found, from, count);
        }
    }

    /// Which of a batch are in none of the stages from `firstStage` on. Masks are as in [#matching].
    static long absent(Lanes[] stages, int firstStage, long[] fingerprints, int from, long candidates) {
        long absent = candidates;
        for (int i = firstStage; i < stages.length; i++) {
            absent &= ~stages[i].matching(fingerprints, from, absent);
        }
        return absent;
    }

    /// Which of a batch might be here. In `candidates` and the result, bit i stands for `fingerprints[from + i]`.
    long matching(long[] fingerprints, int from, long candidates) {
        long sum = 0;
        for (long left = candidates; left != 0; left &= left - 1) {
            sum += touch(0, hash(fingerprints[from + Long.numberOfTrailingZeros(left)], 0));
        }
        touched = sum;
        long found = 0;
        for (long left = candidates; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            found |= allSet(0, hash(fingerprints[from + i], 0)) << i;
        }
        if (lanes > 1) {
            touchAll(fingerprints, from, found);
            for (long left = found; left != 0; left &= left - 1) {
                int i = Long.numberOfTrailingZeros(left);
                found ^= matchesFrom(1, fingerprints[from + i]) ? 0 : 1L << i;
            }
        }
        return found;
    }

    /// Puts the `chosen` of a batch in order, and tells which of them set a bit. Masks are as in [#matching].
    long putAll(long[] fingerprints, int from, long chosen) {
        touchAll(fingerprints, from, chosen);
        long changed = 0;
        for (long left = chosen; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            changed |= (put(fingerprints[from + i]) ? 1L : 0L) << i;
        }
        return changed;
    }

    /// The mask of a whole batch when `remaining` items, at least one, are left.
    static long batchOf(int remaining) {
        return -1L >>> (BATCH - Math.min(BATCH, remaining));
    }

    /// Spells a batch's mask out into `flags`, from `from` up to at most `end`.
    static void unpack(long mask, boolean[] flags, int from, int end) {
        for (int i = 0; i < Math.min(BATCH, end - from); i++) {
            flags[from + i] = (mask >>> i & 1) != 0;
        }
    }

    /// Sets the fingerprint's bits, and tells whether any was clear.
    boolean put(long fingerprint) {
        long changed = 0;
        for (int lane = 0; lane < lanes; lane++) {
            long hash = hash(fingerprint, lane);
            MemorySegment block = bits.asSlice(blockOffset(lane, hash), Shape.BLOCK_BYTES);
            long pattern = pattern(hash);
            changed |= set(block, 0, pattern >>> 58)
                    | set(block, 8, pattern >>> 52)
                    | set(block, 16, pattern >>> 46)
                    | set(block, 24, pattern >>> 40)
                    | set(block, 32, pattern >>> 34)
                    | set(block, 40, pattern >>> 28)
                    | set(block, 48, pattern >>> 22)
                    | set(block, 56, pattern >>> 16);
        }
        return changed != 0;
    }

    private static long set(MemorySegment block, long offset, long bit) {
        long word = block.get(WORD, offset);
        long mask = 1L << bit;
        block.set(WORD, offset, word | mask);
        return mask & ~word;
    }

    /// Starts loading one block into the cache. Java has no prefetch, so this is a plain read, and the caller
    /// must keep the result or the compiler drops it. Reads with little work between them overlap their misses.
    long touch(int lane, long hash) {
        return bits.get(WORD, blockOffset(lane, hash));
    }

    /// Touches the fingerprint's block in every lane.
    long touchAll(long fingerprint) {
        long sum = 0;
        for (int lane = 0; lane < lanes; lane++) {
            sum += touch(lane, hash(fingerprint, lane));
        }
        return sum;
    }

    private void touchAll(long[] fingerprints, int from, long chosen) {
        long sum = 0;
        for (long left = chosen; left != 0; left &= left - 1) {
            sum += touchAll(fingerprints[from + Long.numberOfTrailingZeros(left)]);
        }
        touched = sum;
    }
}
