package io.bloomweir.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/// Writes chosen rows as they came, and makes one sound file of several inputs: one byte-order mark, one header, and
/// a line end wherever an input without one is followed by more.
final class RowWriter {
    private final OutputStream out;
    private final ByteArrayOutputStream gathered = new ByteArrayOutputStream();
    private @Nullable Writer foreign;
    private @Nullable Heading current;
    private @Nullable Heading withHeader;
    private @Nullable Realignment realignment;
    private boolean started;
    private boolean lineOpen;
    private String lineEnd = "\n";

    RowWriter(OutputStream out) {
        this.out = out;
    }

    /// Writes the rows for which `duplicate` has the wanted value. Nothing is left in a buffer afterwards.
    void write(Rows rows, boolean[] duplicate, boolean wanted) throws IOException {
        begin(rows.heading);
        int row = 0;
        while (row < rows.count) {
            int first = row;
            while (row < rows.count && duplicate[row] == wanted) {
                row++;
            }
            if (row > first) {
                gather(rows.text, rows.start(first), rows.end(row - 1));
            }
            row++;
        }
        if (foreign == null) {
            gathered.writeTo(out);
        } else {
            foreign.append(gathered.toString(UTF_8)).flush();
        }
        gathered.reset();
    }

    @SuppressWarnings("ReferenceEquality") // the same file can be named twice
    private void begin(Heading heading) {
        if (heading == current) {
            return;
        }
        if (current == null && !heading.encoding().equals(UTF_8)) {
            foreign = new OutputStreamWriter(out, heading.encoding());
        }
        current = heading;
        realignment = null;
        if (withHeader != null) {
            realignment = Realignment.between(heading, withHeader);
            return;
        }
        withHeader = heading.header() == null ? null : heading;
        byte[] text = (started ? heading.text().replaceFirst("^\uFEFF", "") : heading.text()).getBytes(UTF_8);
        if (text.length > 0) {
            gather(text, 0, text.length);
            lineOpen &= heading.header() != null; // a byte-order mark alone is no line
        }
    }

    private void gather(byte[] text, int from, int to) {
        if (lineOpen) {
            gathered.writeBytes(lineEnd.getBytes(UTF_8));
        }
        started = true;
        if (realignment != null) {
            gathered.writeBytes(realignment
                    .apply(new String(text, from, to - from, UTF_8), lineEnd)
                    .getBytes(UTF_8));
            lineOpen = false;
            return;
        }
        gathered.write(text, from, to - from);
        lineOpen = text[to - 1] != '\n' && text[to - 1] != '\r';
        int end = to - 1;
        while (end > from && text[end] != '\n' && text[end] != '\r') {
            end--;
        }
        if (text[end] == '\n') {
            lineEnd = end > from && text[end - 1] == '\r' ? "\r\n" : "\n";
        } else if (text[end] == '\r') {
            lineEnd = "\r";
        }
    }
}
