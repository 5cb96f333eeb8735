package io.bloomweir.filter;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A Bloom filter of fingerprints that keeps its false-drop rate however wrong the size estimate was.
///
/// It is a list of stages: when one is full, the next opens with twice the room and a smaller share of the rate.
/// Items are numbered as they come, and that ordinal alone decides an item's stage. So a journal of fingerprints
/// rebuilds the same bits whatever the order of its parts, and however often each is applied.
///
/// One thread at a time may change it. Others may read it during a [#put] that [has room][#hasRoom()], and may
/// then miss the latest items, but not during any other change. Its memory is outside the heap, taken from a
/// [MemoryBudget] at each stage's first item and given back by [#close()].
public final class GrowingFilter implements AutoCloseable {
    private final Growth growth;
    private final MemoryBudget budget;
    private final SortedMap<Integer, Lanes> stages = new TreeMap<>();
    private final List<OffHeap> allocations = new ArrayList<>();

    /// The stage that was allocated last, where lookups start.
    private @Nullable Lanes newest;

    /// The stage that [#makeRoom()] last chose. It takes the next item while `count < roomUntil`.
    private @Nullable Lanes filling;

    private long roomUntil;
    private long count;
    private long memoryBytes;
    private boolean closed;

    /// Keeps the compiler from dropping the reads that stand in for prefetches.
    @SuppressWarnings("UnusedVariable")
    private long touched;

    /// An empty filter whose first stage holds the expected items.
    ///
    /// @throws IllegalArgumentException if one filter cannot reach the rate with that many
    public GrowingFilter(Sizing sizing, MemoryBudget budget) {
        this(new Growth(sizing, false), budget);
    }

    GrowingFilter(Growth growth, MemoryBudget budget) {
        this.growth = growth;
        this.budget = budget;
    }

    /// A filter that may never get more than a few items. Its first stage holds at most 512, and each next one
    /// 16 times as many up to the expected size. The rate is the same; lookups cost a little more.
    public static GrowingFilter startingSmall(Sizing sizing, MemoryBudget budget) {
        return new GrowingFilter(new Growth(sizing, true), budget);
    }

    /// False if the fingerprint is certainly new.
    public boolean mightContain(long fingerprint) {
        requireOpen();
        return Lanes.inAny(newest, fingerprint, Lanes.hash(fingerprint, 0));
    }

    /// Whether any of the first `count` filters might contain the fingerprint. Their cache misses overlap with
    /// each other and with those of a [#put] into `filters[0]`, so pass first the one that a new item goes to.
    public static boolean anyMightContain(GrowingFilter[] filters, int count, long fingerprint) {
        if (count == 0) {
            return false;
        }
        long firstLane = Lanes.hash(fingerprint, 0);
        long touched = 0;
        for (int i = 0; i < count; i++) {
            touched += Lanes.touchFirstLanes(filters[i].newest, firstLane);
        }
        filters[0].touched = touched + filters[0].touchForPut(fingerprint);
        for (int i = 0; i < count; i++) {
            filters[i].requireOpen();
            if (Lanes.inAny(filters[i].newest, fingerprint, firstLane)) {
                return true;
            }
        }
        return false;
    }

    private long touchForPut(long fingerprint) {
        Lanes target = filling;
        return target == null ? 0 : target.touchAfterFirstLane(fingerprint);
    }

    /// True if [#put] is certain to need no allocation, as it is after [#makeRoom()].
    public boolean hasRoom() {
        return count < roomUntil;
    }

    /// Allocates what the next item needs, so that [#put] cannot fail. If it throws, nothing has changed.
    ///
    /// @throws MemoryCapException if the next stage does not fit the budget
    /// @throws IllegalStateException if so many fingerprints would be equal that the rate could not be kept
    public void makeRoom() {
        if (!hasRoom()) {
            int index = growth.stageOf(count);
            filling = stage(index);
            roomUntil = growth.start(index + 1);
        }
    }

    /// Remembers a fingerprint under the ordinal [#count()]. It cannot fail after [#makeRoom()].
    public void put(long fingerprint) {
        makeRoom();
        Objects.requireNonNull(filling).put(fingerprint);
        count++;
    }

    /// Remembers `count` fingerprints whose ordinals start at `firstOrdinal`. The order of calls does not matter,
    /// and repeating one changes nothing. It throws as [#makeRoom()] does.
    public void replay(long firstOrdinal, long[] fingerprints, int count) {
        Objects.checkFromIndexSize(0, count, fingerprints.length);
        if (firstOrdinal < 0) {
            throw new IllegalArgumentException("first ordinal is " + firstOrdinal + "; ordinals start at 0");
        }
        var batch = new Batch(fingerprints, count);
        for (int from = 0; from < count; ) {
            int index = growth.stageOf(firstOrdinal + from);
            int stageEnd = (int) Math.min(count, growth.start(index + 1) - firstOrdinal);
            Lanes stage = stage(index);
            from = batch.take(from, stageEnd);
            batch.put(stage);
            this.count = Math.max(this.count, firstOrdinal + from);
        }
    }

    /// Remembers the fingerprint unless it might be here already, and tells whether it was new.
    boolean add(long fingerprint) {
        requireOpen();
        long firstLane = Lanes.hash(fingerprint, 0);
        touched = Lanes.touchFirstLanes(newest, firstLane) + touchForPut(fingerprint);
        if (Lanes.inAny(newest, fingerprint, firstLane)) {
            return false;
        }
        put(fingerprint);
        return true;
    }

    /// As [#add] on each of the first `length` fingerprints in turn, with its answers in `isNew`.
    /// For a filter that is filled in order, where the stage with room is the newest.
    void addAll(long[] fingerprints, int length, boolean[] isNew) {
        Arrays.fill(isNew, 0, length, false);
        var batch = new Batch(fingerprints, length);
        for (int from = 0; from < length; ) {
            if (hasRoom()) {
                Lanes stage = Objects.requireNonNull(filling);
                from = batch.take(from, (int) Math.min(length, from + roomUntil - count));
                batch.dropThoseIn(stage.older());
                count += batch.add(stage, isNew);
            } else { // only a new item may open a stage
                isNew[from] = add(fingerprints[from]);
                from++;
            }
        }
    }

    void mightContainAll(long[] fingerprints, int length, boolean[] found) {
        requireOpen();
        Batch.findAll(newest, fingerprints, length, found);
    }

    /// The stage with this index, allocated if need be.
    Lanes stage(int index) {
        requireOpen();
        Lanes stage = stages.get(index);
        if (stage == null) {
            Shape shape = growth.shape(index);
            var memory = new OffHeap(shape.bytes(), budget);
            allocations.add(memory);
            memoryBytes += shape.bytes();
            stage = new Lanes(shape, memory.segment(), newest);
            stages.put(index, stage);
            newest = stage;
        }
        return stage;
    }

    /// The size and rate that this filter was made for.
    public Sizing sizing() {
        return growth.sizing();
    }

    /// How many items it remembers, which is also the next item's ordinal.
    public long count() {
        return count;
    }

    /// How many items it can hold before it next grows.
    public long capacity() {
        return growth.start(stages.isEmpty() ? 1 : stages.lastKey() + 1);
    }

    /// The memory that it holds now.
    public long memoryBytes() {
        return memoryBytes;
    }

    /// How many stages it holds now.
    public int stages() {
        return stages.size();
    }

    /// The probability that a new item would be taken for a duplicate now, worked out from the count.
    public double estimatedFalseDropRate() {
        double rate = Growth.equalFingerprintRate(count);
        for (var stage : stages.entrySet()) {
            long items = Math.min(count, growth.start(stage.getKey() + 1)) - growth.start(stage.getKey());
            rate += items > 0 ? stage.getValue().shape().rate(growth.offered(stage.getKey(), items)) : 0;
        }
        return rate;
    }

    /// Writes the filter at the channel's position, and leaves the position after it.
    public void writeTo(FileChannel channel) throws IOException {
        requireOpen();
        SnapshotCodec.write(this, channel);
    }

    /// Reads what [#writeTo] wrote at the channel's position, and leaves the position after it.
    ///
    /// @throws DamagedFilterException if the bytes are damaged, or were laid out by another release
    /// @throws MemoryCapException if the filter does not fit the budget
    public static GrowingFilter readFrom(FileChannel channel, MemoryBudget budget) throws IOException {
        return SnapshotCodec.read(channel, budget);
    }

    Growth growth() {
        return growth;
    }

    SortedMap<Integer, Lanes> stagesByIndex() {
        return Collections.unmodifiableSortedMap(stages);
    }

    void restoreCount(long count) {
        this.count = count;
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the filter is closed");
        }
    }

    /// Frees the memory. Closing twice does no harm; lookups and additions throw [IllegalStateException] from now on.
    @Override
    public void close() {
        closed = true;
        filling = null;
        roomUntil = 0;
        newest = null;
        stages.clear();
        allocations.forEach(OffHeap::close);
        allocations.clear();
        memoryBytes = 0;
    }
}
