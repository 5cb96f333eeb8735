package io.bloomweir.filter;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/// The checksums of one stage in a [FilterFile], one for each 64 KiB of its bits.
///
/// With one checksum for the whole file, a single lookup would have to read gigabytes first or trust them unread.
/// With these it verifies just the chunks that its answer rests on, once each. Each is the chunk's CRC-32C plus
/// the file's seed plus the chunk's number, so that a chunk from another file or place does not pass with its own.
final class ChunkChecksums {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final ValueLayout.OfInt ENTRY = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final Lanes stage;
    private final MemorySegment table;
    private final int seed;
    private final Path file;

    /// Unsynchronised: at worst two threads verify the same chunk.
    private final boolean[] verified;

    ChunkChecksums(Lanes stage, MemorySegment table, int seed, Path file) {
        this.stage = stage;
        this.table = table;
        this.seed = seed;
        this.file = file;
        this.verified = new boolean[chunks(stage.shape())];
    }

    static long tableBytes(Shape shape) {
        return Math.ceilDiv(shape.bytes(), CHUNK_BYTES) * ENTRY.byteSize();
    }

    static MemorySegment tableOf(Lanes stage, int seed) {
        var table = MemorySegment.ofArray(new byte[Math.toIntExact(tableBytes(stage.shape()))]);
        var scratch = new byte[CHUNK_BYTES];
        for (int chunk = 0; chunk < chunks(stage.shape()); chunk++) {
            table.setAtIndex(ENTRY, chunk, checksum(stage.bits(), chunk, seed, scratch));
        }
        return table;
    }

    private static int chunks(Shape shape) {
        return Math.toIntExact(Math.ceilDiv(shape.bytes(), CHUNK_BYTES));
    }

    /// Verifies the chunks that hold the fingerprint's blocks.
    void verify(long fingerprint) {
        for (int lane = 0; lane < stage.lanes(); lane++) {
            int chunk = (int) (stage.blockOffset(lane, Lanes.hash(fingerprint, lane)) / CHUNK_BYTES);
            if (!verified[chunk]) {
                verify(chunk, new byte[CHUNK_BYTES]);
            }
        }
    }

    void verifyAll() {
        var scratch = new byte[CHUNK_BYTES];
        for (int chunk = 0; chunk < verified.length; chunk++) {
            verify(chunk, scratch);
        }
    }

    private void verify(int chunk, byte[] scratch) {
        if (table.getAtIndex(ENTRY, chunk) != checksum(stage.bits(), chunk, seed, scratch)) {
            throw FilterFileHeader.damaged(file, "its bits do not match their checksum");
        }
        verified[chunk] = true;
    }

    /// Goes through a copy: if a mapped file has shrunk, a copy throws, but the CRC intrinsic kills the JVM.
    private static int checksum(MemorySegment bits, int chunk, int seed, byte[] scratch) {
        long offset = (long) chunk * CHUNK_BYTES;
        int length = (int) Math.min(CHUNK_BYTES, bits.byteSize() - offset);
        MemorySegment.copy(bits, JAVA_BYTE, offset, scratch, 0, length);
        var crc = new CRC32C();
        crc.update(scratch, 0, length);
        return (int) crc.getValue() + seed + chunk;
    }
}
