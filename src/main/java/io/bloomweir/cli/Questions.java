package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.files.ItemReader;
import io.bloomweir.files.Layout;
import io.bloomweir.identity.Normaliser;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// The arguments of `check` and `classic check`, and the line that answers each item.
final class Questions {
    private static final byte[] TRUE = "true\t".getBytes(UTF_8);
    private static final byte[] FALSE = "false\t".getBytes(UTF_8);
    private static final byte[] NO_ITEM = {};

    @Parameters(index = "0", paramLabel = "FILTER", description = "The filter's file.")
    Path filterFile;

    @Parameters(
            index = "1..*",
            paramLabel = "ITEM",
            description = "With none, items are read from standard input. Put -- before an item that begins with -.")
    List<String> items = new ArrayList<>();

    @Mixin
    InputOptions input;

    /// An item that is missing, or that the normaliser cannot parse, is on no list.
    void answer(Invocation invocation, Normaliser normaliser, Predicate<byte[]> listed) throws IOException {
        var answers = new Answers(new BufferedOutputStream(invocation.out(), 64 << 10), normaliser, listed);
        if (items.isEmpty()) {
            try (var bar = ProgressBar.on(invocation, true)) {
                input.singleItemReader(List.of(), invocation, bar).forEach(answers);
            }
            return;
        }
        if (!(input.layout() instanceof Layout.Lines)) {
            throw new IllegalArgumentException("--column and --identity describe standard input, but items were given"
                    + " too; to check a file, leave its name out and add < FILE");
        }
        for (String item : items) {
            if (item.contains("\uFFFD")) {
                throw new IllegalArgumentException("an item has characters that this locale cannot pass to Java;"
                        + " set LC_ALL=C.UTF-8, or give the items on standard input");
            }
            answers.visit(List.of(item.getBytes(UTF_8)));
        }
        answers.caughtUp();
    }

    private record Answers(OutputStream out, Normaliser normaliser, Predicate<byte[]> listed)
            implements ItemReader.Visitor {
        @Override
        public void visit(@Nullable List<byte[]> parts) throws IOException {
            byte[] item = parts == null ? NO_ITEM : parts.getFirst();
            byte[] normal = normaliser.apply(item);
            out.write(normal != null && listed.test(normal) ? TRUE : FALSE);
            out.write(onOneLine(item));
            out.write('\n');
        }

        @Override
        public void caughtUp() throws IOException {
            out.flush();
        }

        /// A line break in an item must not start what looks like another answer.
        private static byte[] onOneLine(byte[] item) {
            for (byte character : item) {
                if (character == '\n' || character == '\r') {
                    return new String(item, UTF_8)
                            .replace("\n", "\\n")
                            .replace("\r", "\\r")
                            .getBytes(UTF_8);
                }
            }
            return item;
        }
    }
}
