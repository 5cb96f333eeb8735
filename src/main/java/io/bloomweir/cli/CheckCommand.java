package io.bloomweir.cli;

import io.bloomweir.filter.FilterFile;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = {
            "Tell whether items are in a filter file.",
            "Prints true or false, a tab and the item. False is certain; true is wrong at the file's false-drop rate."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Examples:",
            "  bloomweir check spam.filter ann@example.com",
            "  bloomweir check spam.filter --column email < signups.csv"
        })
final class CheckCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    Questions questions;

    @Option(
            names = "--as",
            paramLabel = "KIND",
            converter = Converters.NormaliserNames.class,
            description = "Not needed: the file carries its own. Another kind than the file's is refused.")
    @Nullable
    Normaliser expected;

    @Option(
            names = "--verify",
            description = "Test every checksum of the file first, and not only those of the parts that are read.")
    boolean verify;

    @Override
    public Integer call() throws IOException {
        Path file = questions.filterFile;
        try (FilterFile filter = FilterFile.open(file)) {
            Normaliser normaliser = Normaliser.fromDescriptor(filter.descriptor());
            if (expected != null && !expected.equals(normaliser)) {
                throw new IllegalArgumentException("--as is " + expected.names() + ", but " + file
                        + " was built with --as " + normaliser.names() + "; leave --as out, or build the file again");
            }
            if (verify) {
                filter.verify();
            }
            questions.answer(Invocation.of(spec), normaliser, filter::mightContain);
        }
        return ExitCode.OK;
    }
}
