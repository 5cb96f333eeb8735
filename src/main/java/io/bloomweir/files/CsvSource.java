package io.bloomweir.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Cuts a CSV file into rows, keeping both the bytes of each row and the values of the chosen columns.
///
/// FastCSV gives values but not where they lay. It asks for text only when it has run out, so we hand it one line at
/// a time: when it yields a record, the lines handed over since the last are that record's bytes. It sees each byte
/// as one character, which is safe because UTF-8 uses no ASCII byte inside another character.
final class CsvSource implements RowSource {
    private static final int MAX_HEAD_CHARS = 1 << 20;
    private static final int BATCH_BYTES = 256 << 10;

    private final LineSource source;
    private final Heading heading;
    private final Iterator<Boolean> records;
    private final ArrayDeque<Rows> readAhead = new ArrayDeque<>();
    private Rows lines;
    private int nextLine;
    private long lineNumber;
    private long rowLineNumber;

    private final int[] positions;
    private final CsvHeader header;
    private final byte[] headerBytes;
    private boolean overflowed;

    // The batch being gathered.
    private byte[] text = new byte[2 * BATCH_BYTES];
    private byte[] cells = new byte[BATCH_BYTES];
    private int[] rowBounds = new int[1024];
    private int[] cellBounds;
    private int textLength;
    private int cellsLength;
    private int count;

    /// The rows below the header. An input with nothing in it needs no header.
    static RowSource open(LineSource source, Layout.Columns columns) throws IOException {
        var read = new ArrayDeque<Rows>();
        var head = new StringBuilder();
        int lineCount = 0;
        Rows lines;
        while (lineCount < CsvHeader.MAX_LINE && head.length() < MAX_HEAD_CHARS && (lines = source.next()) != null) {
            read.add(lines);
            for (int line = 0; line < lines.count && lineCount < CsvHeader.MAX_LINE; line++, lineCount++) {
                head.append(lines.row(line));
            }
            Optional<CsvHeader> header = CsvHeader.find(head.toString(), columns);
            if (header.isPresent()) {
                return new CsvSource(source, read, header.get(), columns.names());
            }
        }
        if (head.toString().isBlank() && source.next() == null) {
            return source;
        }
        throw CsvHeader.notFound(source.heading().input(), head.toString(), columns);
    }

    private CsvSource(LineSource source, ArrayDeque<Rows> read, CsvHeader header, List<String> columns)
            throws IOException {
        this.source = source;
        this.header = header;
        Heading start = source.heading();
        lines = read.remove();
        readAhead.addAll(read);
        positions = columns.stream()
                .mapToInt(column -> positionOf(column, header, start.input()))
                .toArray();
        cellBounds = new int[2 * positions.length * rowBounds.length];
        // Bytes reach the parser as characters below 256, so NO_DELIMITER can stay as it is.
        String delimiter = header.delimiter().equals(CsvHeader.NO_DELIMITER)
                ? header.delimiter()
                : new String(header.delimiter().getBytes(UTF_8), ISO_8859_1);
        records = CsvHeader.dialect(delimiter, header.padded())
                .build(new ChosenCells(), new LineByLine())
                .iterator();

        while (lineNumber < header.line() - 1 && hasLine()) {
            takeLine();
        }
        int titleLength = textLength;
        parseRow();
        headerBytes = Arrays.copyOfRange(text, titleLength, textLength);
        String headingText = start.text() + new String(text, 0, textLength, UTF_8);
        heading = new Heading(start.input(), start.encoding(), headingText, header);
    }

    private static int positionOf(String column, CsvHeader header, String input) {
        List<Integer> found = header.positionsOf(column);
        if (found.size() > 1) {
            throw new IllegalArgumentException(
                    input + " has " + found.size() + " columns called '" + column + "'; rename all but one of them");
        }
        return found.getFirst();
    }

    @Override
    public Heading heading() {
        return heading;
    }

    @Override
    public @Nullable Rows next() throws IOException {
        count = 0;
        textLength = 0;
        cellsLength = 0;
        while ((count == 0 || (nextLine < lines.count && textLength < BATCH_BYTES)) && parseRow()) {
            if (repeatsHeader()) {
                textLength = rowBounds[count];
            } else {
                rowBounds[++count] = textLength;
            }
        }
        if (count == 0) {
            return null;
        }
        return new Rows(
                heading,
                Arrays.copyOf(text, textLength),
                Arrays.copyOf(rowBounds, count + 1),
                Arrays.copyOf(cells, cellsLength),
                Arrays.copyOf(cellBounds, 2 * positions.length * count),
                lines.storedBytesRead);
    }

    /// As after `cat a.csv b.csv`. With a single column, the same text could as well be a value.
    private boolean repeatsHeader() {
        return header.names().size() > 1
                && Arrays.equals(text, rowBounds[count], textLength, headerBytes, 0, headerBytes.length);
    }

    private boolean parseRow() throws IOException {
        if (count + 1 == rowBounds.length) {
            rowBounds = Arrays.copyOf(rowBounds, 2 * rowBounds.length);
            cellBounds = Arrays.copyOf(cellBounds, 2 * cellBounds.length);
        }
        Arrays.fill(cellBounds, 2 * positions.length * count, 2 * positions.length * (count + 1), 0);
        rowLineNumber = lineNumber + 1;
        try {
            if (!records.hasNext()) {
                return false;
            }
            records.next();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        } catch (CsvParseException failure) {
            throw switch (failure.getCause()) {
                case RuntimeException ours -> ours;
                case Error error -> throw error;
                case null, default ->
                    badRow("has a quoted field that is not closed properly; end it with a quote, and double each"
                            + " quote inside it");
            };
        }
        if (overflowed) {
            throw badRow("has more fields than the " + header.names().size()
                    + " of the header, so its columns cannot be told; put quotes around values that hold a '"
                    + header.delimiter() + "', or add the missing name to the header");
        }
        return true;
    }

    private IllegalArgumentException badRow(String fault) {
        return new IllegalArgumentException(
                "the row at line " + rowLineNumber + " of " + source.heading().input() + " " + fault);
    }

    private boolean hasLine() throws IOException {
        if (nextLine == lines.count) {
            Rows more = readAhead.isEmpty() ? source.next() : readAhead.remove();
            if (more == null) {
                return false;
            }
            lines = more;
            nextLine = 0;
        }
        return true;
    }

    /// Adds the next line to the current row, and returns its number in [#lines].
    private int takeLine() {
        int length = lines.end(nextLine) - lines.start(nextLine);
        if (textLength - rowBounds[count] + length > LineSource.MAX_ROW_BYTES + "\r\n".length()) {
            throw badRow("is longer than the limit of " + LineSource.MAX_ROW + "; look for a quote that is not closed");
        }
        text = withRoom(text, textLength + length);
        System.arraycopy(lines.text, lines.start(nextLine), text, textLength, length);
        textLength += length;
        lineNumber++;
        return nextLine++;
    }

    private static byte[] withRoom(byte[] bytes, int length) {
        return length <= bytes.length ? bytes : Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
    }

    /// Ends every line with LF: the parser would look past a CR, and a value with a line break in it is then the same
    /// item however the file was saved.
    private final class LineByLine extends Reader {
        private int at;
        private int end = -1;

        @Override
        public int read(char[] into, int offset, int room) throws IOException {
            if (at > end) {
                if (!hasLine()) {
                    return -1;
                }
                int line = takeLine();
                at = lines.cellStart(line);
                end = lines.cellEnd(line);
            }
            byte[] bytes = lines.text;
            int from = at;
            int length = Math.min(room, end - from);
            for (int i = 0; i < length; i++) {
                into[offset + i] = (char) (bytes[from + i] & 0xff);
            }
            if (length < room) {
                into[offset + length++] = '\n';
            }
            at += length;
            return length;
        }

        @Override
        public void close() {}
    }

    private final class ChosenCells extends AbstractBaseCsvCallbackHandler<Boolean> {
        private final int width = header.names().size();

        @Override
        protected void handleField(int position, char[] value, int offset, int length, boolean quoted) {
            if (position >= width) {
                overflowed |= !new String(value, offset, length).isBlank();
            }
            for (int part = 0; part < positions.length; part++) {
                if (positions[part] == position) {
                    keep(count * positions.length + part, value, offset, offset + length, header.padded() && !quoted);
                }
            }
        }

        private void keep(int cell, char[] value, int from, int to, boolean trim) {
            while (trim && from < to && value[from] == ' ') {
                from++;
            }
            while (trim && from < to && value[to - 1] == ' ') {
                to--;
            }
            int start = cellsLength;
            cellsLength += to - from;
            cells = withRoom(cells, cellsLength);
            byte[] bytes = cells;
            for (int i = 0; i < to - from; i++) {
                bytes[start + i] = (byte) value[from + i];
            }
            cellBounds[2 * cell] = start;
            cellBounds[2 * cell + 1] = cellsLength;
        }

        @Override
        protected Boolean buildRecord() {
            return true;
        }
    }
}
