package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/// Runs each file command once on a few rows. The launcher does this after a build, under `-XX:AOTCacheOutput`, so
/// that later runs find the classes that they need already loaded and linked.
final class Rehearsal {
    private static final String CSV = "name,link\nAnn,HTTP://Example.com:80/a/../b\nBo,Bo <bo@example.com>\n";

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Invocation.ofThisProcess();
        Path scratch = Files.createTempFile("bloomweir", ".rehearsal");
        String file = scratch.toString();
        try {
            run(CSV, "dedup", "--column", "link", "--as", "url,email", "--output", file);
            run("", "dedup", file);
            run("{\"id\": \"\\u0041\"}\n", "dedup", "--identity", "json:/id", "--expected-items", "1M");
            run(CSV, "build", "--as", "url,email,exact", "--false-drop-rate", "1e-3", "--output", file);
            run("", "check", file, "ann@example.com");
            run(CSV, "check", file);
            run(CSV, "classic", "build", "--output", file);
            run("", "classic", "check", file, "Ann");
            run("", "plan", "--expected-items", "10M", "--window", "7d");
            run("", "--help");
        } finally {
            Files.delete(scratch);
        }
    }

    private static void run(String input, String... args) {
        var messages = new StringWriter();
        var invocation = new Invocation(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                OutputStream.nullOutputStream(),
                new PrintWriter(messages),
                Map.of());
        if (Main.run(invocation, args) != 0) {
            throw new IllegalStateException(messages.toString());
        }
    }
}
