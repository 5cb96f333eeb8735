package io.bloomweir.files;

import static java.nio.charset.StandardCharsets.UTF_8;

/// Consecutive rows of one input, in UTF-8. They travel between threads some thousands at a time, as ranges of two
/// arrays, so that a row costs no allocation.
///
/// Each row has the same number of *cells*: the chosen columns of a CSV row, or else the one line without its end.
final class Rows {
    final Heading heading;
    final int count;
    final byte[] text;
    final byte[] cells;

    /// Bytes of this input, as stored, that had been read when these rows were cut.
    final long storedBytesRead;

    private final int[] rowBounds;
    private final int[] cellBounds;

    /// @param rowBounds where in `text` each row starts, and where the last one ends
    /// @param cellBounds a start and an end in `cells` for each cell of each row
    Rows(Heading heading, byte[] text, int[] rowBounds, byte[] cells, int[] cellBounds, long storedBytesRead) {
        this.heading = heading;
        this.count = rowBounds.length - 1;
        this.text = text;
        this.rowBounds = rowBounds;
        this.cells = cells;
        this.cellBounds = cellBounds;
        this.storedBytesRead = storedBytesRead;
    }

    static Rows none(Heading heading) {
        return new Rows(heading, new byte[0], new int[1], new byte[0], new int[0], 0);
    }

    int start(int row) {
        return rowBounds[row];
    }

    /// The end of the row in [#text], after its line end.
    int end(int row) {
        return rowBounds[row + 1];
    }

    /// The row with its line end.
    String row(int row) {
        return new String(text, start(row), end(row) - start(row), UTF_8);
    }

    /// Cells are numbered through all the rows.
    int cellStart(int cell) {
        return cellBounds[2 * cell];
    }

    int cellEnd(int cell) {
        return cellBounds[2 * cell + 1];
    }

    int cellLength(int cell) {
        return cellEnd(cell) - cellStart(cell);
    }
}
