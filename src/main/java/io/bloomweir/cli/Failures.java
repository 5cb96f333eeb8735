package io.bloomweir.cli;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/// Turns whatever a command throws into one message and an exit status: 2 for bad usage or input, which is an
/// [IllegalArgumentException] or a missing file, and 1 for anything else.
final class Failures {
    /// Set this variable to get the stack trace too.
    static final String DEBUG_VARIABLE = "BLOOMWEIR_DEBUG";

    private final PrintWriter err;
    private final boolean debug;

    Failures(Invocation invocation) {
        err = invocation.err();
        debug = invocation.environment().containsKey(DEBUG_VARIABLE);
    }

    int reportUsage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        if (command.getParseResult() != null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(err);
        } else {
            err.println("bloomweir: " + mistake.getMessage());
            UnmatchedArgumentException.printSuggestions(mistake, err);
            err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCode.USAGE;
    }

    int report(Throwable thrown) {
        Throwable failure = unwrap(thrown);
        if (failure instanceof StandardOutput.ReaderGoneException) {
            return ExitCode.OK;
        }
        err.println("bloomweir: " + describe(failure));
        if (debug) {
            thrown.printStackTrace(err);
            err.flush();
        }
        return failure instanceof IllegalArgumentException || failure instanceof NoSuchFileException
                ? ExitCode.USAGE
                : ExitCode.SOFTWARE;
    }

    private static Throwable unwrap(Throwable thrown) {
        boolean wrapper = thrown instanceof UncheckedIOException
                || thrown instanceof ExecutionException
                || thrown instanceof CompletionException;
        return wrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException missing ->
                missing.getFile() + ": " + Objects.requireNonNullElse(missing.getReason(), "no such file");
            case AccessDeniedException denied ->
                denied.getFile() + ": " + Objects.requireNonNullElse(denied.getReason(), "permission denied");
            case OutOfMemoryError _ ->
                "out of memory (" + failure.getMessage() + "); give Java more, as in JAVA_OPTS=-Xmx2g";
            default ->
                failure.getMessage() == null
                        ? failure + "; set " + DEBUG_VARIABLE + "=1 to see where"
                        : failure.getMessage();
        };
    }
}
