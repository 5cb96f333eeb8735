package io.bloomweir.filter;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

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

    /// A filter's stages form a list, newest first. Most lists have one, and setting up a loop over an array of
    /// one takes as many instructions as the lookup.
    private final @Nullable Lanes older;

    Lanes(Shape shape, MemorySegment bits, @Nullable Lanes older) {
        this.older = older;
        this.bits = bits;
        this.lanes = shape.lanes();
        this.blocksPerLane = shape.blocksPerLane();
    }

    Shape shape() {
        return new Shape(lanes, blocksPerLane);
    }

    @Nullable
    Lanes older() {
        return older;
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

    /// Whether `newest` or an older stage might hold the fingerprint, whose [#hash] for lane 0 is `firstLane`.
    static boolean inAny(@Nullable Lanes newest, long fingerprint, long firstLane) {
        for (Lanes stage = newest; stage != null; stage = stage.older) {
            if (stage.match(0, firstLane) != 0 && stage.matchesAfterFirstLane(fingerprint)) {
                return true;
            }
        }
        return false;
    }

    private boolean matchesAfterFirstLane(long fingerprint) {
        for (int lane = 1; lane < lanes; lane++) {
            if (match(lane, hash(fingerprint, lane)) == 0) {
                return false;
            }
        }
        return true;
    }

    void put(long fingerprint) {
        for (int lane = 0; lane < lanes; lane++) {
            set(lane, hash(fingerprint, lane));
        }
    }

    /// 1 if the hash's block in this lane has all its 8 bits, else 0.
    int match(int lane, long hash) {
        MemorySegment block = bits.asSlice(blockOffset(lane, hash), Shape.BLOCK_BYTES);
        long pattern = pattern(hash);
        long all = 1;
        for (int word = 0; word < Shape.WORDS; word++) {
            all &= block.getAtIndex(WORD, word) >>> bit(pattern, word);
        }
        return (int) all;
    }

    void set(int lane, long hash) {
        MemorySegment block = bits.asSlice(blockOffset(lane, hash), Shape.BLOCK_BYTES);
        long pattern = pattern(hash);
        for (int word = 0; word < Shape.WORDS; word++) {
            block.setAtIndex(WORD, word, block.getAtIndex(WORD, word) | 1L << bit(pattern, word));
        }
    }

    /// A word's bit number, in the low 6 bits: a shift reads no more of its distance.
    private static int bit(long pattern, int word) {
        return (int) Long.rotateLeft(pattern, 6 * (word + 1));
    }

    /// Starts loading one block into the cache. Java has no prefetch, so this is a plain read, and the caller
    /// must keep the result or the compiler drops it. Reads with little work between them overlap their misses.
    long touch(int lane, long hash) {
        return bits.get(WORD, blockOffset(lane, hash));
    }

    /// Touches the first lane of `newest` and of every older stage.
    static long touchFirstLanes(@Nullable Lanes newest, long firstLane) {
        long sum = 0;
        for (Lanes stage = newest; stage != null; stage = stage.older) {
            sum += stage.touch(0, firstLane);
        }
        return sum;
    }

    long touchAfterFirstLane(long fingerprint) {
        long sum = 0;
        for (int lane = 1; lane < lanes; lane++) {
            sum += touch(lane, hash(fingerprint, lane));
        }
        return sum;
    }
}
