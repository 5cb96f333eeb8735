package io.bloomweir.cli;

import io.bloomweir.files.FilterFileBuilder;
import io.bloomweir.files.FilterFileBuilder.Summary;
import io.bloomweir.files.ItemReader;
import io.bloomweir.filter.ByteSizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "build",
        description = {
            "Make a filter file from a list, for check and for run --blocklist.",
            "The file carries its --as, so whatever reads it compares items the same way."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example:", "  bloomweir build spam.csv --column address --as email --output spam.filter"})
final class BuildCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILTER",
            description = "The file to write, whole or not at all.")
    Path output;

    @Mixin
    InputOptions input;

    @Mixin
    NormaliserOption as;

    @Mixin
    FilterSizeOptions size;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        Summary built;
        try (var bar = ProgressBar.on(invocation)) {
            ItemReader reader = input.singleItemReader(files, invocation, bar);
            OutputPaths.requireFitForFilter(files, output);
            built = FilterFileBuilder.build(reader, as.normaliser, size.expectedItems(), size.falseDropRate, output);
        }
        invocation
                .err()
                .println("Wrote " + output + " (" + ByteSizes.format(built.bytes()) + "): "
                        + Wording.count(built.items(), "distinct item") + " as " + as.normaliser.names() + ", from "
                        + Wording.count(built.rows(), "row") + ", " + Wording.number(built.unidentified())
                        + " unidentified (left out). False-drop rate: " + Wording.odds(built.estimatedFalseDropRate())
                        + ".");
        return ExitCode.OK;
    }
}
