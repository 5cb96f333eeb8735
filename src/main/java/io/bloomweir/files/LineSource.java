package io.bloomweir.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Cuts an input into lines, in place and without making strings of them.
///
/// A line ends with LF or CRLF. A lone CR is text, as it is for awk, except in CSV and in an input that has no LF
/// near its start.
final class LineSource implements RowSource {
    static final int MAX_ROW_BYTES = 16 << 20;
    static final String MAX_ROW = "16 MiB";

    private static final int BUFFER_BYTES = 256 << 10;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;

    private final Utf8Input input;
    private final Heading heading;
    private final byte otherLineEnd;
    private final CharsetDecoder validator = UTF_8.newDecoder();

    /// Short, because the decoder's vectorised path for ASCII is taken only at the start of each call.
    private final CharBuffer discarded = CharBuffer.allocate(512);

    private byte[] buffer = new byte[BUFFER_BYTES];
    private int lineStart;
    private int scanned;
    private int filled;
    private boolean ended;
    private long linesBefore;
    private int[] rowBounds = new int[1024];

    LineSource(Utf8Input input, boolean csv) throws IOException {
        this.input = input;
        while (!ended && indexOf('\n') < 0 && filled < BUFFER_BYTES / 2) {
            fill();
        }
        // UTF-16 with no byte-order mark would pass for UTF-8 that is full of NULs.
        if (filled >= 4 && ((buffer[0] | buffer[2]) == 0 || (buffer[1] | buffer[3]) == 0)) {
            throw input.wrongEncoding(input.name());
        }
        otherLineEnd = (byte) (csv || (indexOf('\n') < 0 && indexOf('\r') >= 0) ? '\r' : '\n');
        boolean marked = Arrays.equals(buffer, 0, 3, BYTE_ORDER_MARK, 0, 3);
        lineStart = marked ? BYTE_ORDER_MARK.length : 0;
        scanned = lineStart;
        heading = new Heading(input.name(), input.encoding(), marked ? "\uFEFF" : "", null);
    }

    @Override
    public Heading heading() {
        return heading;
    }

    @Override
    public @Nullable Rows next() throws IOException {
        int count;
        while ((count = cutLines()) == 0) {
            if (ended) {
                return null;
            }
            fill();
        }
        var cellBounds = new int[2 * count];
        for (int line = 0; line < count; line++) {
            int start = rowBounds[line];
            int end = rowBounds[line + 1];
            end -= buffer[end - 1] == '\n' ? 1 : 0;
            end -= end > start && buffer[end - 1] == '\r' ? 1 : 0;
            requireWithinLimit(end - start, line);
            cellBounds[2 * line] = start;
            cellBounds[2 * line + 1] = end;
        }
        requireUtf8(count);
        linesBefore += count;
        int[] bounds = Arrays.copyOf(rowBounds, count + 1);
        return new Rows(heading, buffer, bounds, buffer, cellBounds, input.storedBytesRead());
    }

    /// Puts the bounds of each complete line in [#rowBounds], and returns how many there are.
    private int cutLines() {
        // A CR at the very end may be half a CRLF.
        int limit = !ended && filled > scanned && buffer[filled - 1] == '\r' ? filled - 1 : filled;
        int count = 0;
        rowBounds[0] = lineStart;
        int at = scanned;
        while ((at = nextLineEnd(at, limit)) < limit) {
            at += buffer[at] == '\r' && at + 1 < limit && buffer[at + 1] == '\n' ? 2 : 1;
            if (count + 2 == rowBounds.length) {
                rowBounds = Arrays.copyOf(rowBounds, 2 * rowBounds.length);
            }
            rowBounds[++count] = at;
        }
        if (ended && rowBounds[count] < filled) {
            rowBounds[++count] = filled;
        }
        lineStart = rowBounds[count];
        scanned = limit;
        return count;
    }

    /// Tests eight bytes at a time: subtracting 1 from each borrows first at the lowest byte that is 0.
    private int nextLineEnd(int from, int limit) {
        byte[] bytes = buffer;
        long others = otherLineEnd * EACH_BYTE;
        int at = from;
        for (; at <= limit - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long feed = word ^ ('\n' * EACH_BYTE);
            long other = word ^ others;
            long found = (((feed - EACH_BYTE) & ~feed) | ((other - EACH_BYTE) & ~other)) & (EACH_BYTE << 7);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        while (at < limit && bytes[at] != '\n' && bytes[at] != otherLineEnd) {
            at++;
        }
        return at;
    }

    private void fill() throws IOException {
        int unfinished = filled - lineStart;
        requireWithinLimit(unfinished - 1, 0); // all but a CR
        if (buffer.length - filled < Utf8Input.LEAST_READ) {
            // A new array, since other threads may still be reading rows of the old one.
            buffer = Arrays.copyOfRange(buffer, lineStart, lineStart + Math.max(BUFFER_BYTES, 2 * unfinished));
            scanned -= lineStart;
            filled = unfinished;
            lineStart = 0;
        }
        int read = input.read(buffer, filled);
        ended = read < 0;
        filled += Math.max(read, 0);
    }

    private int indexOf(char wanted) {
        for (int at = 0; at < filled; at++) {
            if (buffer[at] == wanted) {
                return at;
            }
        }
        return -1;
    }

    private void requireWithinLimit(int length, int line) {
        if (length > MAX_ROW_BYTES) {
            throw new IllegalArgumentException(place(line) + " is longer than the limit of " + MAX_ROW
                    + "; check that this is text with one row on each line");
        }
    }

    private void requireUtf8(int count) {
        var bytes = ByteBuffer.wrap(buffer, rowBounds[0], rowBounds[count] - rowBounds[0]);
        CoderResult result;
        validator.reset();
        do {
            result = validator.decode(bytes, discarded.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
            int found = Arrays.binarySearch(rowBounds, 0, count, bytes.position());
            throw input.wrongEncoding(place(found >= 0 ? found : -found - 2));
        }
    }

    private String place(int line) {
        return "line " + (linesBefore + line + 1) + " of " + input.name();
    }
}
