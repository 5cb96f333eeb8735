package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `build` and `check`, and their classic twins.
class FilterFileCommandsTest {
    private static final String THREE_URLS = "www.baidu.com\nmathpretty.com\nsina.com\n";

    private Path filter;

    @BeforeEach
    void nameTheFilter(@TempDir Path dir) {
        filter = dir.resolve("list.filter");
    }

    @Test
    void theFileCarriesItsNormaliser() {
        Cli.piping("Address\nAnn <ANN@example.com>\nnobody\n", "build", "--column=address", "--as=email", "-o", filter)
                .succeeded();

        assertThat(Cli.run("check", filter, "Ann@EXAMPLE.com", "bo@example.com", "nobody", "a\ntrue\tb")
                        .out())
                .isEqualTo("true\tAnn@EXAMPLE.com\nfalse\tbo@example.com\nfalse\tnobody\nfalse\ta\\ntrue\tb\n");
        assertThat(Cli.piping("{\"to\": \"ann@example.com\"}", "check", filter, "--identity=json:/to")
                        .out())
                .isEqualTo("true\tann@example.com\n");
        Cli.run("check", filter, "--as=url", "a").assertRefused("built with --as email");
    }

    @Test
    void aListOfManyRepeatsIsSizedByItsDistinctItemsAndKeepsItsRate() throws IOException {
        int items = 50_000;
        Cli.piping(numbers(0, items).repeat(4), "build", "--false-drop-rate=0.01", "-o", filter)
                .succeeded();

        assertThat(Files.size(filter)).isLessThan(items * 3 / 2);
        assertThat(Cli.piping(numbers(0, items), "check", filter).out()).doesNotContain("false");
        // The seed is random. The count has a mean of at most 500, and passes 650 once in ten billion runs.
        assertThat(Cli.piping(numbers(items, 2 * items), "check", filter).out().lines())
                .hasSize(items)
                .filteredOn(answer -> answer.startsWith("true"))
                .hasSizeBetween(1, 650);
    }

    @Test
    void aWrongOptionDoesNotReplaceAListWithAnEmptyOne() {
        Cli.piping(THREE_URLS, "build", "-o", filter).succeeded();

        Cli.piping(THREE_URLS, "build", "--as=email", "-o", filter).assertRefused("none of the 3 rows");

        assertThat(Cli.run("check", filter, "sina.com").out()).startsWith("true");
    }

    @Test
    void missingTruncatedAndForeignFilesAreNamedAsSuch() throws IOException {
        Cli.run("check", filter, "a").assertRefused("no such file");
        Cli.piping(THREE_URLS, "build", "-o", filter).succeeded();
        Cli.run("classic", "check", filter, "a").assertRefused("not a classic one");
        Files.write(filter, Arrays.copyOf(Files.readAllBytes(filter), (int) Files.size(filter) - 1));
        Cli.run("check", filter, "a").assertRefused("cut short");
        Files.writeString(filter, THREE_URLS);
        Cli.run("check", filter, "a").assertRefused("not a Bloomweir filter file");
    }

    @Test
    void aClassicFilterAnswersAndReportsWhenItIsOverfull() {
        Cli.piping(THREE_URLS, "classic", "build", "-o", filter).succeeded();

        assertThat(Cli.run("classic", "check", filter, "mathpretty.com", "zhihu.com")
                        .out())
                .isEqualTo("true\tmathpretty.com\nfalse\tzhihu.com\n");
        assertThat(Cli.piping(numbers(0, 1000), "classic", "build", "--bits=4000", "-o", filter)
                        .err())
                .contains("overfull", "--bits 10000");
        Cli.run("classic", "check", filter, "1").assertRefused("not a classic filter of 5000000 bits");
    }

    @Test
    void classicFilesPassToAndFromPython() throws IOException {
        Path fromPython = RealData.file("classic/three-urls.bits.gz");

        Cli.piping(THREE_URLS, "classic", "build", "-o", filter).succeeded();

        try (var expected = new GZIPInputStream(Files.newInputStream(fromPython))) {
            assertThat(filter).hasBinaryContent(expected.readAllBytes());
        }
        assertThat(Cli.run("classic", "check", fromPython, "sina.com").out()).startsWith("true");
    }

    private static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(number -> number + "\n").collect(Collectors.joining());
    }
}
