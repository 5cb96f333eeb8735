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
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN = 0x9e3779b97f4a7c15L;

    private final MemorySegment bits;
    private final int lanes;
    private final long blocksPerLane;

    Lanes(Shape shape, MemorySegment bits) {
        this.bits = bits;
        this.lanes = shape.lanes();
        this.blocksPerLane = shape.blocksPerLane();
    }

    Shape shape() {
        return new Shape(lanes, blocksPerLane);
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

    boolean mightContain(long fingerprint) {
        return matchesFrom(0, fingerprint);
    }

    boolean matchesFrom(int firstLane, long fingerprint) {
        for (int lane = firstLane; lane < lanes; lane++) {
            if (!matches(lane, hash(fingerprint, lane))) {
                return false;
            }
        }
        return true;
    }

    /// Whether one lane has all 8 bits. A shift uses only the low 6 bits of its distance, so none is masked.
    boolean matches(int lane, long hash) {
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
        return (all & 1) != 0;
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
        long touched = 0;
        for (int lane = 0; lane < lanes; lane++) {
            touched += touch(lane, hash(fingerprint, lane));
        }
        return touched;
    }
}
