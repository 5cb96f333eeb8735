package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bloomweir.app.DedupSettings;
import io.bloomweir.app.Demo;
import io.bloomweir.app.Logging;
import io.bloomweir.files.Input;
import io.bloomweir.files.ItemReader;
import io.bloomweir.files.Layout;
import io.bloomweir.files.Progress;
import io.bloomweir.filter.ByteSizes;
import io.bloomweir.stream.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `bloomweir demo`.
@Command(
        description = "Send a file's lines through a real broker in this process, and print the new ones.",
        customSynopsis = "bloomweir demo [FILE] [--keep-running] [OPTION]...",
        sortOptions = false)
final class DemoCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A text file, gzipped or not, or - for standard input. Default: a few sample URLs.")
    @Nullable
    Path file;

    @Option(names = "--keep-running", description = "Then serve the status page and keep the broker up until Ctrl-C.")
    boolean keepRunning;

    @Mixin
    DedupOptions dedup;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "The filter's partitions. Default: 1, which keeps the file's order.")
    int partitions = 1;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = InputOptions.Encoding.class,
            description = "The file's encoding. Default: UTF-8.")
    Charset encoding = UTF_8;

    @Mixin
    HttpOptions http;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        Logging.quiet(invocation.err(), false);
        DedupSettings settings = dedup.settings();
        for (String part : settings.comparison().identityParts()) {
            if (part.equals("key") || part.startsWith("header:")) {
                throw new IllegalArgumentException(
                        "--identity is '" + part
                                + "', but the demo's records have only a value, which is the line; give value or json:/POINTER");
            }
        }
        if (keepRunning && http.port == null) {
            http.port = 0;
        }
        ItemReader reader = reader(invocation);
        Demo.Lines lines =
                action -> reader.forEach(parts -> action.accept(parts == null ? new byte[0] : parts.getFirst()));

        PrintWriter err = invocation.err();
        try (var stop = new StopSignal();
                var demo = new Demo(settings, partitions, http.settings(), lines)) {
            demo.printForwarded(
                    invocation.out(), () -> demo.isDone() || stop.requested().isDone());
            err.println(describe(demo.summary()));
            if (keepRunning && demo.isDone()) {
                demo.statusPage().ifPresent(page -> err.println("Status page: " + page));
                err.println("Broker: " + demo.bootstrapServers() + ", input topic '" + Demo.INPUT + "'. Ctrl-C stops.");
                demo.printForwarded(invocation.out(), stop.requested()::isDone);
                stop.endedAsExpected();
            }
        }
        return ExitCode.OK;
    }

    private ItemReader reader(Invocation invocation) {
        if (file != null) {
            var input = new InputOptions();
            input.encoding = encoding;
            return input.reader(List.of(file), invocation, Progress.NONE);
        }
        var sample = new Input.Stream("the sample", requireNonNull(getClass().getResourceAsStream("demo-urls.txt")));
        return new ItemReader(List.of(sample), new Layout.Lines(), UTF_8, Progress.NONE);
    }

    private static String describe(Demo.Summary summary) {
        long read =
                summary.outcomes().values().stream().mapToLong(Long::longValue).sum();
        var text = new StringBuilder("read " + Wording.number(read));
        for (Outcome outcome : Outcome.values()) {
            long count = summary.outcomes().getOrDefault(outcome, 0L);
            if (count > 0 || outcome == Outcome.NEW || outcome == Outcome.DUPLICATE) {
                text.append(", " + outcome.name().toLowerCase(Locale.ROOT) + " " + Wording.number(count));
            }
        }
        return text + ", filter memory " + ByteSizes.format(summary.filterBytes());
    }
}
