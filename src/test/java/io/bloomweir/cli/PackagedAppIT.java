package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// The app jar and the launcher, as a shell runs them.
class PackagedAppIT {
    private static final Path JAR = Path.of("target/bloomweir-app.jar");

    @Test
    void theDemoPrintsOnlyNewLinesAndOneSummaryAndLeavesNothingBehind() {
        try (var demo = AppProcess.startPackaged(JAR, Map.of(), List.of("demo", "--as=url"))) {
            assertThat(demo.awaitExit()).isZero();
            assertThat(demo.stdout().lines()).hasSize(6).doesNotHaveDuplicates();
            assertThat(demo.stderr()).matches("read 12, new 6, duplicate 6, filter memory .*\n");
            assertThat(demo.temporaryFolder()).isEmptyDirectory();
        }
    }

    @Test
    void theDemoPrintsEachRealUrlOnce() throws IOException {
        var arguments = List.of("demo", RealData.file("urls.txt.gz").toString());

        try (var demo = AppProcess.startPackaged(JAR, Map.of(), arguments)) {
            assertThat(demo.awaitExit()).isZero();
            assertThat(demo.stdout().lines().toList())
                    .isEqualTo(RealData.urls().stream().distinct().toList());
            assertThat(demo.stderr()).startsWith("read 139,048, new 92,980, duplicate 46,068");
        }
    }

    @Test
    void aReaderThatHasHadEnoughEndsTheCommandQuietly() throws IOException {
        assertThat(shell("seq 1000000 2>&- | { ./bloomweir dedup; echo \"status $?\" >&2; } | head -n 2 >/dev/null"))
                .isEqualTo("status 0\n");
    }

    @Test
    void aFullDiskIsAFailureWithOneMessage() throws IOException {
        assumeTrue(Files.exists(Path.of("/dev/full")));

        assertThat(shell("echo a | ./bloomweir dedup >/dev/full; echo \"status $?\""))
                .matches("bloomweir: cannot write standard output: .*\nstatus 1\n");
    }

    private static String shell(String script) throws IOException {
        Process process =
                new ProcessBuilder("sh", "-c", script).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
