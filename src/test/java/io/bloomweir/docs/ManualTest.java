package io.bloomweir.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.app.KafkaDefaults;
import io.bloomweir.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Holds the manual to the product.
class ManualTest {
    @Test
    void theTopologyPageShowsWhatRunDeploys() throws IOException {
        Path page = Path.of("topology-docs/topology.md");

        assertThat(Manual.blocks(page, "mermaid"))
                .containsExactly(Cli.run("topology", "--mermaid").out());
        assertThat(Manual.blocks(page, "text"))
                .containsExactly(
                        Cli.run("topology").out(),
                        Cli.run("topology", "--no-repartition").out());
    }

    @Test
    void thePlanPageShowsWhatPlanPrints() throws IOException {
        String[] commandAndOutput = Manual.blocks(Path.of("topology-docs/plan.md"), "console")
                .getFirst()
                .split("\n", 2);

        assertThat(Cli.run(Cli.words(commandAndOutput[0].replace("$ ./bloomweir ", "")))
                        .out())
                .isEqualTo(commandAndOutput[1]);
    }

    @Test
    void everyChangedKafkaDefaultIsListed() throws IOException {
        String page = Files.readString(Path.of("topology-docs/running.md"));

        assertThat(KafkaDefaults.streams())
                .allSatisfy((name, value) -> assertThat(page).contains("| `" + name + "` | `" + value + "` |"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"run", "demo", "topology", "preload", "reset", "dedup", "build", "check", "classic build", "plan"
            })
    void everyOptionIsDescribedSomewhere(String command) throws IOException {
        var manual = new StringBuilder("--help");
        for (Path page : Manual.pages()) {
            manual.append(Files.readString(page));
        }

        assertThat(matches("--[a-z-]+", Cli.run(Cli.words(command), "--help").out()))
                .isNotEmpty()
                .allMatch(option -> manual.indexOf(option) >= 0);
    }

    @ParameterizedTest
    @MethodSource("io.bloomweir.docs.Manual#pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (String link : matches("(?<=]\\()(?!http)[^)]+", Files.readString(page))) {
            String[] fileAndAnchor = link.split("#", -1);
            Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);
            assertThat(target).exists();
            if (fileAndAnchor.length > 1) {
                assertThat(matches("(?m)(?<=# ).*$", Files.readString(target)))
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .replace(' ', '-'))
                        .contains(fileAndAnchor[1]);
            }
        }
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
