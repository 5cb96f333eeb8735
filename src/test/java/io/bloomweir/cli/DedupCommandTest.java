package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DedupCommandTest {
    @TempDir
    Path dir;

    @Test
    void realUrlsComeOutAsAnExactSetGivesThem() throws IOException {
        Cli run = Cli.run("dedup", RealData.file("urls.txt.gz"), "--false-drop-rate", "1e-12");

        assertThat(run.out())
                .isEqualTo(lines(RealData.urls().stream().distinct().toList()));
        assertThat(run.err()).contains("139,048 rows: 92,980 new");
    }

    @Test
    void aPipeOfUnknownLengthOutgrowsTheFirstFilterAndForgetsNothing() {
        List<String> items = new SplittableRandom(41)
                .ints(1_200_000, 0, 900_000)
                .mapToObj(Integer::toString)
                .toList();

        String kept =
                Cli.piping(lines(items), "dedup", "--false-drop-rate", "1e-12").out();

        assertThat(kept.equals(lines(items.stream().distinct().toList()))).isTrue();
    }

    @Test
    void keepsTheFirstSpellingAndEveryRowWithoutAnItem() {
        Cli run = Cli.piping(
                "HTTP://A.example\r\nN/A\r\n\r\nhttp://a.example/\r\nN/A\r\n\r\nb.example", "dedup", "--as=url");

        assertThat(run.out()).isEqualTo("HTTP://A.example\r\nN/A\r\n\r\nN/A\r\n\r\nb.example");
        assertThat(run.err()).contains("2 new, 1 duplicate, 4 unidentified");
    }

    @Test
    void filesOfDifferentMakeShareOneFilter() throws IOException {
        Path first = Files.writeString(dir.resolve("first"), "a\nb");
        Path second = Files.writeString(dir.resolve("second"), "\uFEFFa\r\nb\r\nc\r\n");
        Path kept = dir.resolve("kept.gz");

        Cli.run("dedup", first, second, "--output", kept, "--duplicates-file", dir.resolve("rest"))
                .succeeded();

        assertThat(Files.readAllBytes(kept)).startsWith(0x1f, 0x8b);
        assertThat(Cli.run("dedup", kept).out()).isEqualTo("a\nb\nc\r\n");
        assertThat(Files.readString(dir.resolve("rest"))).endsWith("a\r\nb\r\n");
    }

    @Test
    void comparesFieldsOfJsonLines() {
        String input = """
                {"user": "ab", "id": "c"}
                {"user": "a", "id": "bc"}
                {"id": "\\u0063", "user": "ab"}
                {"user": "ab"}
                not JSON
                """;

        assertThat(Cli.piping(input, Cli.words("dedup --identity json:/user --identity json:/id"))
                        .out())
                .isEqualTo(input.replaceFirst("\\{\"id.*\n", ""));
        Cli.piping("[\n {\"id\": 1},\n {\"id\": 1}\n]", "dedup", "--identity=json:/id")
                .assertRefused("not JSON Lines", "jq -c");
    }

    @Test
    void otherEncodingsMustBeNamedAndAreWrittenBack() {
        byte[] latin = "é\nè\né\n".getBytes(ISO_8859_1);
        byte[] wide = "\uFEFFé\r\n😀\r\né\r\n".getBytes(UTF_16LE);

        Cli.piping(latin, "dedup").assertRefused("line 1", "--encoding");
        Cli.piping(wide, "dedup").assertRefused("--encoding");
        assertThat(Cli.piping(latin, "dedup", "--encoding=windows-1252").bytes())
                .isEqualTo("é\nè\n".getBytes(ISO_8859_1));
        assertThat(Cli.piping(wide, "dedup", "--encoding=UTF-16").bytes())
                .isEqualTo("\uFEFFé\r\n😀\r\n".getBytes(UTF_16LE));
    }

    @Test
    void badInputLeavesTheOutputAsItWas() throws IOException {
        Path output = Files.writeString(dir.resolve("output"), "old\n");
        Path cut = dir.resolve("cut.gz");
        Cli.piping("a\nb\n", "dedup", "--output", cut).succeeded();
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 14));

        Cli.run("dedup", dir.resolve("absent"), "-o", output).assertRefused("absent: no such file");
        Cli.run("dedup", dir, "-o", output).assertRefused("is a directory");
        Cli.run("dedup", cut, "-o", output).assertRefused("truncated gzip");
        Cli.run("dedup", output, "-o", dir.resolve("./output")).assertRefused("is also an input");
        Cli.piping("a\n" + "x".repeat(17 << 20), "dedup", "-o", output).assertRefused("line 2", "16 MiB");

        assertThat(output).hasContent("old");
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("output", "cut.gz");
    }

    private static String lines(List<String> items) {
        return items.stream().collect(joining("\n", "", "\n"));
    }
}
