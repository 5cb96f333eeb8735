package io.bloomweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/// `bloomweir ...` in a process of its own, run from the tests' class path.
/// Closing it kills the process if that still runs.
///
/// The process has a scratch folder for its home and temporary files, so without `-X state.dir` it starts with no
/// local state, and leaves none.
public final class AppProcess implements AutoCloseable {
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final List<String> FROM_CLASS_PATH =
            List.of("-cp", System.getProperty("java.class.path"), "io.bloomweir.cli.Main");

    private final Path scratch;
    private final Process process;

    private AppProcess(
            List<String> jvmOptions, List<String> program, Map<String, String> environment, List<String> args)
            throws IOException {
        scratch = Files.createTempDirectory("bloomweir-test-process");
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("--sun-misc-unsafe-memory-access=allow");
        command.add("-Djava.io.tmpdir=" + Files.createDirectory(temporaryFolder()));
        command.add("-Duser.home=" + scratch);
        command.addAll(jvmOptions);
        command.addAll(program);
        command.addAll(args);
        var builder = new ProcessBuilder(command)
                .redirectOutput(scratch.resolve("stdout").toFile())
                .redirectError(scratch.resolve("stderr").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("BLOOMWEIR_") || name.startsWith("XDG_"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    public static AppProcess start(String... args) {
        return start(Map.of(), List.of(args));
    }

    public static AppProcess start(Map<String, String> environment, List<String> args) {
        return start(QUICK_START, environment, args);
    }

    public static AppProcess start(List<String> jvmOptions, Map<String, String> environment, List<String> args) {
        return launch(jvmOptions, FROM_CLASS_PATH, environment, args);
    }

    /// Runs the app jar instead of the class path.
    public static AppProcess startPackaged(Path jar, Map<String, String> environment, List<String> args) {
        return launch(QUICK_START, List.of("-jar", jar.toAbsolutePath().toString()), environment, args);
    }

    private static AppProcess launch(
            List<String> jvmOptions, List<String> program, Map<String, String> environment, List<String> args) {
        try {
            return new AppProcess(jvmOptions, program, environment, args);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    /// The process's `java.io.tmpdir`.
    public Path temporaryFolder() {
        return scratch.resolve("tmp");
    }

    /// Standard output so far.
    public String stdout() {
        return read("stdout");
    }

    /// Standard error so far.
    public String stderr() {
        return read("stderr");
    }

    /// Waits for `text` on standard error. Fails at once if the process ends without it.
    public AppProcess awaitStderr(String text) {
        await().atMost(TestCluster.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !process.isAlive() || stderr().contains(text));
        if (!stderr().contains(text)) {
            throw new AssertionError("The app ended without saying '" + text + "':\n" + stderr());
        }
        return this;
    }

    /// Waits for the process to end, and returns its exit status.
    public int awaitExit() {
        try {
            if (!process.waitFor(TestCluster.PATIENCE)) {
                throw new AssertionError("The app is still running:\n" + stderr());
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /// Sends SIGTERM, and returns the exit status.
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    /// `kill -9`. Returns once the process is gone.
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /// Freezes the process, as a long garbage collection or a suspended machine would.
    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    @Override
    public void close() {
        kill();
        try {
            Utils.delete(scratch.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new AssertionError("The app has ended:\n" + stderr());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String stream) {
        try {
            return new String(Files.readAllBytes(scratch.resolve(stream)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
