package io.bloomweir.files;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rewrites the rows of a CSV file to stand under an earlier file's header, when the two differ in their delimiter or
/// their columns. Copied as they were, the values would land in the wrong columns.
final class Realignment {
    private final String input;
    private final String firstInput;
    private final CsvHeader from;
    private final CsvHeader to;

    /// For each column of this file, its position under the first header, or -1.
    private final List<Integer> destinations = new ArrayList<>();

    private Realignment(String input, CsvHeader from, String firstInput, CsvHeader to) {
        this.input = input;
        this.from = from;
        this.firstInput = firstInput;
        this.to = to;
        var vacant = new ArrayList<@Nullable String>(to.foldedNames());
        for (String name : from.foldedNames()) {
            int position = vacant.indexOf(name);
            destinations.add(position);
            if (position >= 0) {
                vacant.set(position, null);
            }
        }
    }

    /// Null if the later file's rows can be copied as they are.
    static @Nullable Realignment between(Heading later, Heading first) {
        CsvHeader from = later.header();
        CsvHeader to = first.header();
        return from == null || to == null || from.isLike(to)
                ? null
                : new Realignment(later.input(), from, first.input(), to);
    }

    String apply(String rows, String lineEnd) {
        var text = new StringWriter();
        try (CsvWriter writer = CsvWriter.builder()
                .fieldSeparator(to.delimiter().charAt(0))
                .lineDelimiter(LineDelimiter.of(lineEnd))
                .bufferSize(0)
                .build(text)) {
            for (CsvRecord row : from.dialect().ofCsvRecord(rows)) {
                writer.writeRecord(moved(row.getFields()));
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private List<String> moved(List<String> values) {
        var moved = new ArrayList<>(to.names().stream().map(_ -> "").toList());
        for (int column = 0; column < Math.min(values.size(), destinations.size()); column++) {
            String value = from.padded() ? values.get(column).strip() : values.get(column);
            if (destinations.get(column) >= 0) {
                moved.set(destinations.get(column), value);
            } else if (!value.isEmpty()) {
                throw new IllegalArgumentException(input + " has a column '"
                        + from.names().get(column) + "' that "
                        + firstInput + " lacks, so their rows cannot stand under one header; name first a file that"
                        + " has every column");
            }
        }
        return moved;
    }
}
