package io.bloomweir.app.http;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Programs that some tests need and `.ci/run` installs.
final class Programs {
    private Programs() {}

    /// The program's place on `PATH`. The calling test is reported as skipped when it has none.
    static Path require(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort(name + " is not on PATH"));
    }
}
