package io.bloomweir.cli;

import io.bloomweir.files.FileDeduplicator;
import io.bloomweir.files.FileDeduplicator.Summary;
import io.bloomweir.files.ItemReader;
import io.bloomweir.files.OutputFile;
import io.bloomweir.filter.ByteSizes;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "dedup",
        description = {
            "Copy files without their repeated rows.",
            "The first row of each item is kept as it was written, and so is every row that has no item."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Examples:",
            "  bloomweir dedup urls.txt.gz --as url > distinct.txt",
            "  bloomweir dedup people.csv --column email --as email --output distinct.csv",
            "  tail -f events.jsonl | bloomweir dedup --identity json:/id"
        })
final class DedupCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the kept rows here, whole or not at all; gzipped if the name ends in .gz."
                    + " Default: standard output.")
    @Nullable
    Path output;

    @Option(names = "--duplicates-file", paramLabel = "FILE", description = "Write the other rows here.")
    @Nullable
    Path duplicatesFile;

    @Mixin
    InputOptions input;

    @Mixin
    NormaliserOption as;

    @Mixin
    FilterSizeOptions size;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print no summary.")
    boolean quiet;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        Path keptFile = output == null || InputOptions.isStandardStream(output) ? null : output;
        checkOutputs(keptFile);
        Summary summary;
        try (var bar = ProgressBar.on(invocation, keptFile == null)) {
            ItemReader reader = input.reader(files, invocation, bar);
            try (OutputFile kept = keptFile == null ? null : new OutputFile(keptFile);
                    OutputFile duplicates = duplicatesFile == null ? null : new OutputFile(duplicatesFile)) {
                summary = FileDeduplicator.copy(
                        reader,
                        as.normaliser,
                        size.expectedItems(),
                        size.falseDropRate,
                        Objects.requireNonNullElse(kept, invocation.out()),
                        duplicates);
                if (duplicates != null) {
                    duplicates.commit();
                }
                if (kept != null) {
                    kept.commit();
                }
            }
        }
        report(summary, invocation.err());
        return ExitCode.OK;
    }

    private void checkOutputs(@Nullable Path keptFile) throws IOException {
        Path kept = Objects.requireNonNullElse(keptFile, StandardStreams.OUTPUT);
        OutputPaths.requireApartFrom(files, keptFile == null ? "standard output" : "--output", kept);
        if (duplicatesFile != null) {
            OutputPaths.requireApartFrom(files, "--duplicates-file", duplicatesFile);
            if (OutputPaths.sameFile(kept, duplicatesFile)) {
                throw new IllegalArgumentException(
                        "--duplicates-file " + duplicatesFile + " is also the output; give each a file of its own");
            }
        }
    }

    private void report(Summary summary, PrintWriter err) {
        long fresh = summary.rows() - summary.duplicates() - summary.unidentified();
        if (!quiet) {
            err.println("Read " + Wording.count(summary.rows(), "row") + ": " + Wording.number(fresh) + " new, "
                    + Wording.number(summary.duplicates()) + " duplicate, " + Wording.number(summary.unidentified())
                    + " unidentified (kept). Filter memory: " + ByteSizes.format(summary.memoryBytes()) + ".");
        }
        if (fresh == 0 && summary.rows() > 0) {
            err.println("bloomweir: no row has an item, so none was removed;"
                    + " check --column, --identity and --as against the input");
        }
    }
}
