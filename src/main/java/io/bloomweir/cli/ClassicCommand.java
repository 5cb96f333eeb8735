package io.bloomweir.cli;

import io.bloomweir.files.ClassicFile;
import io.bloomweir.files.FilterFileBuilder;
import io.bloomweir.files.ItemReader;
import io.bloomweir.files.OutputFile;
import io.bloomweir.filter.ClassicBloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
        name = "classic",
        description = "Build and check filters that are bit for bit those of Python's mmh3 and bitarray.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ClassicCommand.Build.class, ClassicCommand.Check.class})
final class ClassicCommand {
    /// What a classic file does not record, and so both commands must be told.
    static final class Settings {
        @Option(
                names = "--bits",
                paramLabel = "N",
                converter = Converters.Count.class,
                description = "The filter's size. The file does not record it, nor --as, so give build and check the"
                        + " same. Default: 5000000.")
        long bits = ClassicBloomFilter.DEFAULT_BITS;

        @Mixin
        NormaliserOption as;
    }

    @Command(
            name = "build",
            description = "Make a classic filter from a list, and report the false-drop rate that it has.",
            sortOptions = false,
            abbreviateSynopsis = true)
    static final class Build implements Callable<Integer> {
        /// Seven hashes suit about ten bits an item, which gives this rate. A filter that does worse is overfull.
        private static final double DESIGN_RATE = 0.01;

        @Spec
        CommandSpec spec;

        @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
        List<Path> files = new ArrayList<>();

        @Option(
                names = {"-o", "--output"},
                required = true,
                paramLabel = "BITS",
                description = "The file to write, whole or not at all.")
        Path output;

        @Mixin
        Settings settings;

        @Mixin
        InputOptions input;

        private long rows;
        private long identified;

        @Override
        public Integer call() throws IOException {
            Invocation invocation = Invocation.of(spec);
            var filter = ClassicBloomFilter.create(settings.bits);
            try (var bar = ProgressBar.on(invocation)) {
                ItemReader reader = input.singleItemReader(files, invocation, bar);
                OutputPaths.requireFitForFilter(files, output);
                reader.forEach(parts -> add(parts, filter));
            }
            FilterFileBuilder.requireSomeItem(rows, identified);
            try {
                filter.writeTo(output);
            } catch (IOException failure) {
                throw OutputFile.cannotWrite(output, failure);
            }
            double rate = filter.estimatedFalseDropRate();
            invocation
                    .err()
                    .println("Wrote " + output + ": " + Wording.number(filter.setBits()) + " of "
                            + Wording.count(filter.bits(), "bit") + " set, from " + Wording.count(rows, "row") + ", "
                            + Wording.number(rows - identified) + " unidentified (left out). False-drop rate: "
                            + Wording.odds(rate) + ".");
            if (rate > DESIGN_RATE) {
                invocation
                        .err()
                        .println("The filter is overfull: for 1 in 100, give --bits " + 10 * identified
                                + ", or use 'bloomweir build', which sizes itself.");
            }
            return ExitCode.OK;
        }

        private void add(@Nullable List<byte[]> parts, ClassicBloomFilter filter) {
            byte[] item = parts == null ? null : settings.as.normaliser.apply(parts.getFirst());
            rows++;
            if (item != null) {
                identified++;
                filter.add(item);
            }
        }
    }

    @Command(
            name = "check",
            description = {
                "Tell whether items are in a classic filter: true or false, a tab and the item.",
                "FILTER is what classic build or bitarray.tofile wrote, gzipped if its name ends in .gz."
            },
            sortOptions = false,
            abbreviateSynopsis = true)
    static final class Check implements Callable<Integer> {
        @Spec
        CommandSpec spec;

        @Mixin
        Settings settings;

        @Mixin
        Questions questions;

        @Override
        public Integer call() throws IOException {
            ClassicBloomFilter filter = ClassicFile.read(questions.filterFile, settings.bits);
            questions.answer(Invocation.of(spec), settings.as.normaliser, filter::mightContain);
            return ExitCode.OK;
        }
    }
}
