package io.bloomweir.cli;

import io.bloomweir.identity.Normaliser;
import picocli.CommandLine.Option;

/// `--as`, for commands that read files.
final class NormaliserOption {
    @Option(
            names = "--as",
            paramLabel = "KIND",
            converter = Converters.NormaliserNames.class,
            description = "Compare items as exact (the default), url, email or email-case-sensitive."
                    + " Of several, as in url,email, the first that parses is used.")
    Normaliser normaliser = Normaliser.EXACT;
}
