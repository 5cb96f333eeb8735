package io.bloomweir.files;

import io.bloomweir.filter.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/// A file of rows that replaces its target at [#commit], and not at all if it is closed first. A name that ends in
/// `.gz` gets gzip.
public final class OutputFile extends OutputStream {
    private final Path target;
    private final AtomicFile file;
    private final OutputStream out;

    /// Starts the replacement, so that a target that cannot be written is known before any work is done.
    public OutputFile(Path target) throws IOException {
        this.target = target;
        file = AtomicFile.create(target);
        try {
            OutputStream plain = Channels.newOutputStream(file.channel());
            out = target.toString().endsWith(".gz") ? new QuickGzip(plain) : plain;
        } catch (IOException failure) {
            file.close();
            throw cannotWrite(target, failure);
        }
    }

    /// Adds the file's name to a failure that lacks one, as that of a full disk does.
    public static IOException cannotWrite(Path target, IOException failure) {
        return failure instanceof FileSystemException
                ? failure
                : new IOException(
                        "cannot write " + target + ": " + failure.getMessage()
                                + "; it is left as it was, so make room or name another place",
                        failure);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException failure) {
            throw cannotWrite(target, failure);
        }
    }

    /// Puts what was written in the target's place.
    public void commit() throws IOException {
        try {
            if (out instanceof GZIPOutputStream gzip) {
                gzip.finish();
            }
            file.commit();
        } catch (IOException failure) {
            throw cannotWrite(target, failure);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /// At the default level, compressing would take several times as long as the rest of the job.
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 64 << 10);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
