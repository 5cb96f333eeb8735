package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/// What one run of a command has of the outside world. Tests pass their own.
///
/// @param out standard output, for data only; unbuffered, and unlike `System.out` it throws when a write fails
/// @param err standard error, for summaries, progress and errors
record Invocation(InputStream in, OutputStream out, PrintWriter err, Map<String, String> environment) {
    static Invocation ofThisProcess() {
        return new Invocation(
                new FileInputStream(FileDescriptor.in),
                new StandardOutput(new FileOutputStream(FileDescriptor.out)),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv());
    }

    /// The invocation of the command that holds this `@Spec` field.
    static Invocation of(CommandSpec command) {
        return ((Main) command.root().userObject()).invocation;
    }
}
