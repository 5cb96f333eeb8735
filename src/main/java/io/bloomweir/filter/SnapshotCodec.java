package io.bloomweir.filter;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.stream.IntStream;

/// A [GrowingFilter] as bytes, for a checkpoint that can be rebuilt from its journal.
///
/// ```
/// byte  0        1              2..9             10..17   18..25   26..33
///     | layout | starts small | expected items | rate   | count  | bit i: stage i follows | CRC-32C |
///     then for each stage, oldest first: | its bits | CRC-32C |
/// ```
///
/// Numbers are big-endian. Stages' shapes follow from the sizing, so any change to [Growth], [Shape] or [Lanes]
/// needs a new layout number, which makes older snapshots unreadable and nothing worse.
final class SnapshotCodec {
    private static final byte LAYOUT = 1;
    private static final int HEADER_BYTES = 34;

    private SnapshotCodec() {}

    static void write(GrowingFilter filter, FileChannel channel) throws IOException {
        long present = 0;
        for (int index : filter.stagesByIndex().keySet()) {
            present |= 1L << index;
        }
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .put(LAYOUT)
                .put((byte) (filter.growth().startsSmall() ? 1 : 0))
                .putLong(filter.sizing().expectedItems())
                .putDouble(filter.sizing().falseDropRate())
                .putLong(filter.count())
                .putLong(present);
        writeChecked(MemorySegment.ofBuffer(header.flip()), channel);
        for (Lanes stage : filter.stagesByIndex().values()) {
            writeChecked(stage.bits(), channel);
        }
    }

    static GrowingFilter read(FileChannel channel, MemoryBudget budget) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        int checksum = Chunks.read(channel, MemorySegment.ofBuffer(header));
        byte layout = header.get();
        if (layout != LAYOUT) {
            throw new DamagedFilterException("the stored filter has layout " + layout + ", not " + LAYOUT);
        }
        expect(checksum, channel);
        Growth growth = growth(header.get() != 0, header.getLong(), header.getDouble());
        long count = header.getLong();
        long present = header.getLong();
        int[] stages = IntStream.range(0, Long.SIZE)
                .filter(index -> (present >>> index & 1) != 0)
                .toArray();
        requireConsistent(growth, count, stages, channel.size() - channel.position());

        var filter = new GrowingFilter(growth, budget);
        try {
            for (int index : stages) {
                expect(Chunks.read(channel, filter.stage(index).bits()), channel);
            }
        } catch (IOException | RuntimeException failure) {
            filter.close();
            throw failure;
        }
        filter.restoreCount(count);
        return filter;
    }

    private static Growth growth(boolean startsSmall, long expectedItems, double rate) {
        try {
            return new Growth(new Sizing(expectedItems, rate), startsSmall);
        } catch (IllegalArgumentException impossible) {
            throw new DamagedFilterException("the stored filter has an impossible size or rate");
        }
    }

    /// Runs before any allocation, so that no header can ask for more memory than its file is long.
    private static void requireConsistent(Growth growth, long count, int[] stages, long bytesLeft) {
        long capacity = 0;
        long bytes = 0;
        for (int index : stages) {
            if (growth.start(index) >= growth.maxItems()) {
                throw new DamagedFilterException("the stored filter has a stage that it could never have opened");
            }
            capacity = growth.start(index + 1);
            bytes += growth.shape(index).bytes() + Integer.BYTES;
        }
        if (count < 0 || count > capacity) {
            throw new DamagedFilterException("the stored filter counts items that its stages cannot hold");
        }
        if (bytes > bytesLeft) {
            throw new DamagedFilterException("the stored filter is cut short");
        }
    }

    private static void writeChecked(MemorySegment bytes, FileChannel channel) throws IOException {
        ByteBuffer checksum = ByteBuffer.allocate(Integer.BYTES).putInt(0, Chunks.write(bytes, channel));
        Chunks.write(MemorySegment.ofBuffer(checksum), channel);
    }

    private static void expect(int checksum, FileChannel channel) throws IOException {
        ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES);
        Chunks.read(channel, MemorySegment.ofBuffer(stored));
        if (stored.getInt() != checksum) {
            throw new DamagedFilterException("the stored filter does not match its checksum");
        }
    }
}
