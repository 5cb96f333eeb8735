package io.bloomweir.files;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bloomweir.files.Fingerprinter.Fingerprints;
import io.bloomweir.filter.BloomFilter;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;

/// Fingerprints that wait on disk, 8 bytes each, until it is known how large a filter they need. The input is so read
/// and parsed only once, and may be a pipe.
final class FingerprintSpool implements Closeable {
    private static final int BLOCK = 32 << 10;

    private final Path output;
    private final FileChannel channel;
    private long count;

    /// The spool lies beside the output, because the temporary folder is often memory.
    FingerprintSpool(Path output) throws IOException {
        this.output = output;
        boolean device = Files.exists(output) && !Files.isRegularFile(output);
        Path folder = device ? null : output.toAbsolutePath().getParent();
        Path file = folder == null
                ? Files.createTempFile(".bloomweir", ".spool")
                : Files.createTempFile(folder, ".bloomweir", ".spool");
        channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    }

    long count() {
        return count;
    }

    void append(Fingerprints items) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(items.count * Long.BYTES).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(items.values, 0, items.count);
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException failure) {
            throw OutputFile.cannotWrite(output, failure);
        }
        count += items.count;
    }

    void addAllTo(BloomFilter filter, String step, Progress progress) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(BLOCK * Long.BYTES).order(ByteOrder.nativeOrder());
        var values = new long[BLOCK];
        var isNew = new boolean[BLOCK];
        channel.position(0);
        for (long done = 0; done < count; done += BLOCK) {
            int length = (int) Math.min(BLOCK, count - done);
            bytes.clear().limit(length * Long.BYTES);
            while (bytes.hasRemaining()) {
                if (channel.read(bytes) < 0) {
                    throw new EOFException("a temporary file beside " + output + " was cut short");
                }
            }
            bytes.flip().asLongBuffer().get(values, 0, length);
            filter.addAll(values, length, isNew);
            progress.advanced(step, done + length, OptionalDouble.of((double) (done + length) / count));
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
