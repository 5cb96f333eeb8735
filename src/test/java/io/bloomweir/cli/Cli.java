package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// One finished run of `bloomweir` inside the test's JVM. Arguments may be paths, numbers or lists of arguments.
public final class Cli {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final StringWriter err = new StringWriter();
    private final int status;

    private Cli(byte[] input, Map<String, String> environment, Object... args) {
        status = Main.run(
                new Invocation(new ByteArrayInputStream(input), out, new PrintWriter(err, true), environment),
                Stream.of(args)
                        .flatMap(arg -> arg instanceof List<?> list ? list.stream() : Stream.of(arg))
                        .map(String::valueOf)
                        .toArray(String[]::new));
    }

    public static Cli run(Object... args) {
        return new Cli(new byte[0], Map.of(), args);
    }

    static Cli piping(String input, Object... args) {
        return piping(input.getBytes(UTF_8), args);
    }

    static Cli piping(byte[] input, Object... args) {
        return new Cli(input, Map.of(), args);
    }

    static Cli with(Map<String, String> environment, Object... args) {
        return new Cli(new byte[0], environment, args);
    }

    /// A command line without quoting.
    public static List<String> words(String line) {
        return List.of(line.split(" "));
    }

    Cli succeeded() {
        assertThat(status).as(err()).isZero();
        return this;
    }

    /// Standard output of a run that must have succeeded.
    public String out() {
        return new String(bytes(), UTF_8);
    }

    byte[] bytes() {
        return succeeded().out.toByteArray();
    }

    String err() {
        return err.toString();
    }

    void assertRefused(String... phrases) {
        assertEnded(2, phrases);
    }

    /// There must be one message, with no trace of Java in it.
    void assertEnded(int expectedStatus, String... phrases) {
        assertThat(err()).contains(phrases).containsOnlyOnce("bloomweir: ").doesNotContain("Exception:", "\tat ");
        assertThat(status).as(err()).isEqualTo(expectedStatus);
    }
}
