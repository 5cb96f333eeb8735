package io.bloomweir.files;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The header of a CSV file, and what it tells of the file's dialect.
///
/// Nothing is guessed from statistics. The user has named a column, so the header is the first row that has that
/// name under one of the usual delimiters, and whatever lies above it is a title.
///
/// @param line the line on which it starts, from 1
/// @param delimiter [#NO_DELIMITER] for a file of one column, whose values may then hold commas unquoted
/// @param padded whether a space follows each delimiter, and so is no part of a value
record CsvHeader(int line, String delimiter, boolean padded, List<String> names) {
    /// How far down a file the header may be.
    static final int MAX_LINE = 100;

    /// Unicode sets this character aside never to appear in text.
    static final String NO_DELIMITER = "\uFFFF";

    private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t ]*[\r\n]");
    private static final Pattern WORD_GAPS = Pattern.compile("[\\s_-]+");

    /// A title of one word can equal a column's name. A wider match this few lines below it is the real header.
    private static final int TITLE_LINES = 5;

    /// The header among the first lines of a file, if it has the wanted columns.
    static Optional<CsvHeader> find(String head, Layout.Columns wanted) {
        List<CsvHeader> matches = candidates(head, wanted).stream()
                .filter(header -> wanted.names().stream()
                        .noneMatch(name -> header.positionsOf(name).isEmpty()))
                .toList();
        if (matches.isEmpty()) {
            return Optional.empty();
        }
        CsvHeader first = matches.getFirst();
        return Optional.of(matches.stream()
                .filter(other -> first.width() == 1 && other.width() > 1 && other.line <= first.line + TITLE_LINES)
                .findFirst()
                .orElse(first));
    }

    /// Says which column is missing, and lists those of the row that looks most like a header.
    static IllegalArgumentException notFound(String input, String head, Layout.Columns wanted) {
        List<CsvHeader> rows = candidates(head, wanted);
        CsvHeader likeliest = rows.stream()
                .filter(row -> row.line <= rows.getFirst().line + TITLE_LINES
                        && !row.names.getFirst().startsWith("sep="))
                .reduce((best, row) -> row.width() > best.width() ? row : best)
                .orElse(new CsvHeader(1, ",", false, List.of()));
        String missing = wanted.names().stream()
                .filter(name -> likeliest.positionsOf(name).isEmpty())
                .collect(joining("', '"));
        return new IllegalArgumentException(input + " has no column '" + missing + "'; its columns are "
                + likeliest.listed() + ". Give one of them to --column"
                + (likeliest.width() > 1 ? "" : ", or name the separator with --delimiter"));
    }

    /// Where the column is: by its exact name, or else ignoring case, surrounding spaces, and how words are joined.
    List<Integer> positionsOf(String name) {
        List<Integer> exact = positionsOf(name, String::strip);
        return exact.isEmpty() ? positionsOf(name, CsvHeader::folded) : exact;
    }

    /// Whether rows under the other header can stand under this one as they are.
    boolean isLike(CsvHeader other) {
        return delimiter.equals(other.delimiter) && foldedNames().equals(other.foldedNames());
    }

    List<String> foldedNames() {
        return names.stream().map(CsvHeader::folded).toList();
    }

    CsvReader.CsvReaderBuilder dialect() {
        return dialect(delimiter, padded);
    }

    static CsvReader.CsvReaderBuilder dialect(String delimiter, boolean padded) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .trimWhitespacesAroundQuotes(padded)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * LineSource.MAX_ROW_BYTES);
    }

    /// Every row of the head under every delimiter that it may have: by line, and the widest reading first.
    private static List<CsvHeader> candidates(String head, Layout.Columns wanted) {
        Matcher hint = EXCEL_HINT.matcher(head);
        List<String> delimiters = wanted.delimiter() != null
                ? List.of(wanted.delimiter())
                : hint.lookingAt() ? List.of(hint.group(1)) : USUAL_DELIMITERS;
        var rows = new ArrayList<CsvHeader>();
        for (String delimiter : delimiters) {
            for (boolean padded : new boolean[] {true, false}) {
                try {
                    for (CsvRecord row : dialect(delimiter, padded).ofCsvRecord(head)) {
                        List<String> names = row.getFields();
                        boolean alone = names.size() == 1 && delimiters.size() > 1;
                        var header = new CsvHeader(
                                (int) row.getStartingLineNumber(), alone ? NO_DELIMITER : delimiter, padded, names);
                        if (header.width() > 0 && (!padded || isPadded(head, header))) {
                            rows.add(header);
                        }
                    }
                } catch (CsvParseException _) {
                    // The head was cut inside a quoted field, or this is not the file's dialect.
                }
            }
        }
        rows.sort(Comparator.comparingInt(CsvHeader::line).thenComparingInt(row -> -row.names.size()));
        return rows;
    }

    private static boolean isPadded(String head, CsvHeader header) {
        String line = head.lines().skip(header.line - 1L).findFirst().orElse("");
        return line.contains(header.delimiter + " ")
                && !Pattern.compile(Pattern.quote(header.delimiter) + "[^ ]")
                        .matcher(line)
                        .find();
    }

    private List<Integer> positionsOf(String name, UnaryOperator<String> form) {
        String wanted = form.apply(name);
        return IntStream.range(0, names.size())
                .filter(position -> form.apply(names.get(position)).equals(wanted))
                .boxed()
                .toList();
    }

    private long width() {
        return names.stream().filter(name -> !name.isBlank()).count();
    }

    private String listed() {
        return names.stream()
                        .limit(50)
                        .map(name -> name.strip().replaceAll("\\p{Cntrl}+", " "))
                        .map(name -> "'" + (name.length() > 60 ? name.substring(0, 60) + "..." : name) + "'")
                        .collect(joining(", "))
                + (names.size() > 50 ? " and " + (names.size() - 50) + " more" : "");
    }

    private static String folded(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFKC).strip();
        return WORD_GAPS.matcher(plain).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
