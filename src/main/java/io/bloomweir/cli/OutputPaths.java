package io.bloomweir.cli;

import io.bloomweir.filter.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Checks, before anything is read, that writing will not destroy what is to be read.
final class OutputPaths {
    private OutputPaths() {}

    /// Refuses an output that is one of the inputs.
    ///
    /// @param option what the user calls this output
    /// @param files the command's `FILE...`
    static void requireApartFrom(List<Path> files, String option, Path output) throws IOException {
        if (Files.isDirectory(output) || InputOptions.isStandardStream(output)) {
            throw new IllegalArgumentException(option + " is '" + output + "', which is not a file; name one");
        }
        for (Path file : InputOptions.orStandardInput(files)) {
            boolean standard = InputOptions.isStandardStream(file);
            if (sameFile(standard ? StandardStreams.INPUT : file, output)) {
                throw new IllegalArgumentException(option + " is also an input (" + (standard ? "standard input" : file)
                        + "); write to another file, then rename it");
            }
        }
    }

    /// Also finds out now, and not after the work, whether the file can be written at all.
    static void requireFitForFilter(List<Path> files, Path output) throws IOException {
        requireApartFrom(files, "--output", output);
        if (output.toString().endsWith(".gz")) {
            throw new IllegalArgumentException(
                    "--output is '" + output + "', but a filter is written uncompressed; leave out the .gz");
        }
        if (Files.notExists(output) || Files.isRegularFile(output)) {
            AtomicFile.create(output).close();
        }
    }

    /// Whether two names, through links or not, are one file, or will be once it is written. Devices can be shared.
    static boolean sameFile(Path one, Path other) throws IOException {
        if (Files.exists(one) && Files.exists(other)) {
            return Files.isRegularFile(one) && Files.isSameFile(one, other);
        }
        return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }
}
