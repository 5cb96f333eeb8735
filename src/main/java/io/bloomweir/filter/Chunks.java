package io.bloomweir.filter;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/// Moves bytes of any length to and from a channel's position, a cache-sized chunk at a time.
final class Chunks {
    private static final long CHUNK_BYTES = 512 * 1024;

    private Chunks() {}

    /// Writes all of `bytes`, and returns their CRC-32C.
    static int write(MemorySegment bytes, FileChannel channel) throws IOException {
        var checksum = new CRC32C();
        for (long offset = 0; offset < bytes.byteSize(); offset += CHUNK_BYTES) {
            ByteBuffer chunk = chunkAt(bytes, offset);
            checksum.update(chunk.duplicate());
            while (chunk.hasRemaining()) {
                channel.write(chunk);
            }
        }
        return (int) checksum.getValue();
    }

    /// Fills all of `bytes`, and returns their CRC-32C.
    ///
    /// @throws DamagedFilterException if the channel ends first
    static int read(FileChannel channel, MemorySegment bytes) throws IOException {
        var checksum = new CRC32C();
        for (long offset = 0; offset < bytes.byteSize(); offset += CHUNK_BYTES) {
            ByteBuffer chunk = chunkAt(bytes, offset);
            while (chunk.hasRemaining()) {
                if (channel.read(chunk) < 0) {
                    throw new DamagedFilterException("the stored filter is cut short");
                }
            }
            checksum.update(chunk.flip());
        }
        return (int) checksum.getValue();
    }

    private static ByteBuffer chunkAt(MemorySegment bytes, long offset) {
        return bytes.asSlice(offset, Math.min(CHUNK_BYTES, bytes.byteSize() - offset))
                .asByteBuffer();
    }
}
