package io.bloomweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;

/// Third-party test data, which is kept outside the repository: `mvn verify -Dbloomweir.data=FOLDER`.
public final class RealData {
    private RealData() {}

    /// The named file. The calling test is reported as skipped when it is absent.
    public static Path file(String name) {
        Path file = Path.of(System.getProperty("bloomweir.data", "")).resolve(name);
        assumeTrue(Files.exists(file), () -> name + " is not in the folder that -Dbloomweir.data names");
        return file;
    }

    /// Real URLs with their natural repeats.
    public static List<String> urls() throws IOException {
        try (var in = new GZIPInputStream(Files.newInputStream(file("urls.txt.gz")))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
