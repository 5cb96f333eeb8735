package io.bloomweir.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/// An input's text as UTF-8, in which every item is compared: unzipped, and converted if it has another encoding.
final class Utf8Input implements Closeable {
    /// The least room that [#read] must be given.
    static final int LEAST_READ = 32 << 10;

    /// No UTF-8 text begins with these two bytes.
    private static final int GZIP_MAGIC = 0x1f8b;

    private final String name;
    private final Counted stored;
    private final InputStream unzipped;
    private final Charset encoding;
    private final @Nullable Reader foreign;
    private final CharBuffer decoded = CharBuffer.allocate(LEAST_READ / 3);
    private final CharsetEncoder toUtf8 = UTF_8.newEncoder();

    Utf8Input(Input input, Charset encoding) throws IOException {
        name = input.name();
        stored = new Counted(input.open());
        try {
            var start = new PushbackInputStream(stored, 2);
            if (peek(start) == GZIP_MAGIC) {
                start = new PushbackInputStream(new GZIPInputStream(start, 64 << 10), 2);
            }
            unzipped = start;
            // Java's UTF-16 hides the byte order, which we need in order to write rows as they came.
            this.encoding = encoding.equals(UTF_16) ? (peek(start) == 0xfffe ? UTF_16LE : UTF_16BE) : encoding;
        } catch (IOException failure) {
            stored.close();
            throw explained(failure);
        }
        foreign = encoding.equals(UTF_8) ? null : new InputStreamReader(unzipped, this.encoding.newDecoder());
    }

    String name() {
        return name;
    }

    Charset encoding() {
        return encoding;
    }

    long storedBytesRead() {
        return stored.count;
    }

    /// Fills `buffer` from `offset` with what has arrived. Returns how many bytes that was, or -1 at the end.
    int read(byte[] buffer, int offset) throws IOException {
        try {
            if (foreign == null) {
                return unzipped.read(buffer, offset, buffer.length - offset);
            }
            if (foreign.read(decoded) < 0) {
                return -1;
            }
            var encoded = ByteBuffer.wrap(buffer, offset, buffer.length - offset);
            toUtf8.encode(decoded.flip(), encoded, false);
            decoded.compact(); // keeps half a surrogate pair
            return encoded.position() - offset;
        } catch (CharacterCodingException _) {
            throw wrongEncoding(name);
        } catch (IOException failure) {
            throw explained(failure);
        }
    }

    IllegalArgumentException wrongEncoding(String where) {
        return new IllegalArgumentException(where + " has bytes that are not " + encoding
                + " text; name the file's encoding, as in --encoding windows-1252 or --encoding UTF-16");
    }

    static IllegalArgumentException damagedGzip(String name, IOException cause) {
        return new IllegalArgumentException(
                name + " is a damaged or truncated gzip file; fetch or compress it again", cause);
    }

    @Override
    public void close() throws IOException {
        unzipped.close();
    }

    private IOException explained(IOException failure) {
        if (failure instanceof ZipException || failure instanceof EOFException) {
            throw damagedGzip(name, failure);
        }
        return new IOException("cannot read " + name + ": " + failure.getMessage(), failure);
    }

    private static int peek(PushbackInputStream in) throws IOException {
        byte[] start = in.readNBytes(2);
        in.unread(start);
        return start.length < 2 ? -1 : ByteBuffer.wrap(start).getChar();
    }

    private static final class Counted extends FilterInputStream {
        long count;

        Counted(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = in.read(buffer, offset, length);
            count += Math.max(read, 0);
            return read;
        }
    }
}
