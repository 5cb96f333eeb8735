package io.bloomweir.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Tells a reader that has had enough, as in `| head`, from a write that really failed.
final class StandardOutput extends OutputStream {
    /// Nobody reads standard output any more. The command ends quietly, with status 0.
    static final class ReaderGoneException extends IOException {}

    private final OutputStream out;

    StandardOutput(OutputStream out) {
        this.out = out;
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
            throw Objects.equals(failure.getMessage(), brokenPipeMessage())
                    ? new ReaderGoneException()
                    : new IOException("cannot write standard output: " + failure.getMessage(), failure);
        }
    }

    /// Java reports EPIPE only as a message in the user's language, so break a pipe to learn its wording.
    private static @Nullable String brokenPipeMessage() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return null;
        } catch (IOException broken) {
            return broken.getMessage();
        }
    }
}
