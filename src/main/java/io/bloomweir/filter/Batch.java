package io.bloomweir.filter;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Looks up or adds many fingerprints with their cache misses overlapped.
///
/// A processor overlaps only the misses that lie within a few hundred instructions of each other, which is about
/// one item's worth. So a batch goes lane by lane, in three loops: work out every hash, touch every block, and only
/// then use the bits. The middle loop is so short that dozens of its reads are under way at once.
///
/// This is scratch space for one thread.
final class Batch {
    /// Enough to hide the wait for the first block; few enough that the blocks stay in the first-level cache.
    static final int SIZE = 256;

    private final long[] fingerprints;
    private final long[] hashes;

    /// Indexes into `fingerprints`: the items that no stage has claimed so far.
    private final int[] pending;

    /// The pending items that have passed every lane so far of the stage being asked.
    private final int[] passing;

    private int pendingCount;

    /// Keeps the compiler from dropping the reads that stand in for prefetches.
    @SuppressWarnings("UnusedVariable")
    private long touched;

    /// Scratch for working through the first `count` of `fingerprints`.
    Batch(long[] fingerprints, int count) {
        int size = Math.min(count, SIZE);
        this.fingerprints = fingerprints;
        this.hashes = new long[size];
        this.pending = new int[size];
        this.passing = new int[size];
    }

    /// Sets `found[i]` to whether `newest` or an older stage might hold `fingerprints[i]`, for i below `count`.
    static void findAll(@Nullable Lanes newest, long[] fingerprints, int count, boolean[] found) {
        var batch = new Batch(fingerprints, count);
        for (int from = 0; from < count; ) {
            int to = batch.take(from, count);
            batch.dropThoseIn(newest);
            Arrays.fill(found, from, to, true);
            for (int i = 0; i < batch.pendingCount; i++) {
                found[batch.pending[i]] = false;
            }
            from = to;
        }
    }

    /// Makes the next items pending, from `from` up to at most `limit`, and returns where they end.
    int take(int from, int limit) {
        pendingCount = Math.min(SIZE, limit - from);
        for (int i = 0; i < pendingCount; i++) {
            pending[i] = from + i;
        }
        return from + pendingCount;
    }

    /// Keeps pending only the items that are neither in `newest` nor in an older stage.
    void dropThoseIn(@Nullable Lanes newest) {
        for (Lanes stage = newest; stage != null; stage = stage.older()) {
            int passed = keepMatching(stage, 0, pending, pendingCount);
            for (int lane = 1; lane < stage.lanes(); lane++) {
                passed = keepMatching(stage, lane, passing, passed);
            }
            if (passed > 0) {
                dropPassing(passed);
            }
        }
    }

    /// Copies to `passing` the items that match in this lane. It has no branch on the answers to mispredict.
    private int keepMatching(Lanes stage, int lane, int[] items, int count) {
        load(stage, lane, items, count);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            passing[kept] = items[i];
            kept += stage.match(lane, hashes[i]);
        }
        return kept;
    }

    private void dropPassing(int passed) {
        int kept = 0;
        int dropped = 0;
        for (int i = 0; i < pendingCount; i++) {
            int item = pending[i];
            int isPassing = item == passing[Math.min(dropped, passed - 1)] ? 1 : 0;
            pending[kept] = item;
            dropped += isPassing;
            kept += 1 - isPassing;
        }
        pendingCount = kept;
    }

    /// Puts the pending items into the stage.
    void put(Lanes stage) {
        for (int lane = 0; lane < stage.lanes(); lane++) {
            load(stage, lane, pending, pendingCount);
            for (int i = 0; i < pendingCount; i++) {
                stage.set(lane, hashes[i]);
            }
        }
    }

    /// Puts the pending items into the stage, marks in `isNew` those that set a bit, and returns their number.
    /// Lanes share no bits, so going lane by lane gives the answers of going item by item.
    int add(Lanes stage, boolean[] isNew) {
        int[] present = passing;
        Arrays.fill(present, 0, pendingCount, 1);
        for (int lane = 0; lane < stage.lanes(); lane++) {
            load(stage, lane, pending, pendingCount);
            for (int i = 0; i < pendingCount; i++) {
                long hash = hashes[i];
                int match = stage.match(lane, hash);
                stage.set(lane, hash);
                present[i] &= match;
            }
        }
        int added = 0;
        for (int i = 0; i < pendingCount; i++) {
            isNew[pending[i]] = present[i] == 0;
            added += 1 - present[i];
        }
        return added;
    }

    private void load(Lanes stage, int lane, int[] items, int count) {
        for (int i = 0; i < count; i++) {
            hashes[i] = Lanes.hash(fingerprints[items[i]], lane);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += stage.touch(lane, hashes[i]);
        }
        touched = sum;
    }
}
