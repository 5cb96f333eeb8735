package io.bloomweir.cli;

import io.bloomweir.files.Input;
import io.bloomweir.files.ItemReader;
import io.bloomweir.files.Layout;
import io.bloomweir.files.Progress;
import io.bloomweir.identity.JsonField;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/// The options, shared by every command that reads files, that say where in a file the items are.
final class InputOptions {
    /// Describes a `FILE...` parameter.
    static final String FILES = "Text files, gzipped or not. With none, or with -, standard input is read.";

    private static final String JSON = "json:";

    @Option(
            names = "--column",
            paramLabel = "NAME",
            description = "Read CSV with a header, and take the item from this column."
                    + " For dedup and preload, repeat it for a composite.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--identity",
            paramLabel = "json:/POINTER",
            description = "Read JSON Lines, and take the item from this field; it repeats as --column does."
                    + " With neither option, each line is an item.")
    List<String> identities = new ArrayList<>();

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = Delimiter.class,
            description = "The CSV separator, or 'tab'. Default: whichever of , ; | and tab the header uses.")
    @Nullable
    String delimiter;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Encoding.class,
            description = "The files' encoding, such as windows-1252 or UTF-16. Default: UTF-8.")
    Charset encoding = StandardCharsets.UTF_8;

    /// A reader of the named files, or of standard input if there are none.
    ItemReader reader(List<Path> files, Invocation invocation, Progress progress) {
        List<Input> inputs = orStandardInput(files).stream()
                .<Input>map(file -> isStandardStream(file)
                        ? new Input.Stream("standard input", invocation.in())
                        : new Input.File(file))
                .toList();
        return new ItemReader(inputs, layout(), encoding, progress);
    }

    /// As [#reader], for a list: the stream tests each part of a composite against it by itself.
    ItemReader singleItemReader(List<Path> files, Invocation invocation, Progress progress) {
        if (layout().partCount() > 1) {
            throw new IllegalArgumentException(
                    "a list holds single items, not composites; give --column or --identity only once");
        }
        return reader(files, invocation, progress);
    }

    static List<Path> orStandardInput(List<Path> files) {
        return files.isEmpty() ? List.of(Path.of("-")) : files;
    }

    static boolean isStandardStream(Path file) {
        return file.toString().equals("-");
    }

    Layout layout() {
        if (!columns.isEmpty() && !identities.isEmpty()) {
            throw new IllegalArgumentException("--column is for CSV and --identity is for JSON Lines; give only one");
        }
        if (!columns.isEmpty()) {
            if (columns.stream().anyMatch(String::isBlank)) {
                throw new IllegalArgumentException("--column is empty; give a name from the file's header");
            }
            return new Layout.Columns(List.copyOf(columns), delimiter);
        }
        if (delimiter != null) {
            throw new IllegalArgumentException("--delimiter is for CSV; say with --column where the items are");
        }
        if (identities.isEmpty() || identities.equals(List.of("value"))) {
            return new Layout.Lines();
        }
        return new Layout.JsonFields(
                identities.stream().map(InputOptions::jsonField).toList());
    }

    private static JsonField jsonField(String identity) {
        if (!identity.startsWith(JSON)) {
            throw new IllegalArgumentException("--identity is '" + identity
                    + "'; for files give a field of JSON Lines, such as json:/id, or a CSV column with --column");
        }
        return JsonField.of(identity.substring(JSON.length()));
    }

    static final class Delimiter implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            String delimiter = switch (text.toLowerCase(Locale.ROOT)) {
                case "tab", "\\t" -> "\t";
                case "space" -> " ";
                default -> text;
            };
            if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
                throw new TypeConversionException(
                        "'" + text + "'; give one character other than a quote or a line end, such as ';', or 'tab'");
            }
            return delimiter;
        }
    }

    static final class Encoding implements ITypeConverter<Charset> {
        @Override
        public Charset convert(String name) {
            Charset encoding = name.isEmpty() ? null : Charset.forName(name, null);
            if (encoding == null || !encoding.canEncode()) {
                throw new TypeConversionException(
                        "'" + name + "'; give an encoding such as UTF-8, windows-1252, ISO-8859-1 or UTF-16");
            }
            return encoding;
        }
    }
}
