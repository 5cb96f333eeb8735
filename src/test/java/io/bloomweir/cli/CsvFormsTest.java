package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/// CSV as people and spreadsheets save it.
class CsvFormsTest {
    private static final String KEPT = """
            name,email,note
            Ann,ann@example.com,"two
            lines, ""quoted""\"
            Bo,,none
            Cy,,none
            Zoë,zoë@example.com,last
            """;
    private static final String WITH_REPEATS =
            KEPT.replace("Bo,", "Again,\"ann@example.com\",x\nBo,") + "Again,zoë@example.com,\"a\nb\"\n";

    static final List<Named<UnaryOperator<String>>> FORMS = List.of(
            named("clean", csv -> csv),
            named("semicolons", csv -> csv.replace(',', ';')),
            named("tabs", csv -> csv.replace(',', '\t')),
            named("bars", csv -> csv.replace(',', '|')),
            named("spaces after commas", csv -> csv.replace(",", ", ")),
            named("byte-order mark", csv -> "\uFEFF" + csv),
            named("CRLF", csv -> csv.replace("\n", "\r\n")),
            named("CR", csv -> csv.replace('\n', '\r')),
            named("header case and spaces", csv -> csv.replace("name,email,", "Name, E-Mail ,")),
            named("quoted header", csv -> csv.replace("name,email,note", "\"name\",\"email\",\"note\"")),
            named("empty rows", csv -> "\n" + csv.replace("Cy,", "\n,,\nCy,")),
            named("title", csv -> "Sign-ups, March\n\n" + csv),
            named("title like the column", csv -> "Email\n" + csv),
            named("sep= line", csv -> "sep=:\n" + csv.replace(',', ':')),
            named("trailing separator", csv -> csv.replace("none", "none,")));

    @ParameterizedTest
    @FieldSource("FORMS")
    void everyFormKeepsTheSameRowsAsTheyWereWritten(UnaryOperator<String> form) {
        assertThat(Cli.piping(form.apply(WITH_REPEATS), "dedup", "--column=email")
                        .out())
                .isEqualTo(form.apply(KEPT));
    }

    @Test
    void quotedLineBreaksSurviveTheEdgesOfBuffers() {
        String rows = IntStream.range(0, 40_000)
                .mapToObj(id -> "\"" + "x\r\n".repeat(id % 9) + "\"," + id + "\r\n")
                .collect(Collectors.joining());

        String kept =
                Cli.piping("note,id\r\n" + rows + rows, "dedup", "--column=id").out();

        assertThat(kept.equals("note,id\r\n" + rows)).isTrue();
    }

    @Test
    void aRealFileKeepsItsDistinctRowsAndTheOneWithoutAUrl() {
        Cli run = Cli.run("dedup", RealData.file("impeachment_polls.csv"), "--column", "URL");

        assertThat(run.succeeded().err()).contains("550 rows: 314 new, 235 duplicate, 1 unidentified");
        assertThat(Cli.piping(run.bytes(), "dedup", "--column", "URL").err())
                .contains("315 rows: 314 new, 0 duplicate, 1 unidentified");
    }

    @Test
    void laterFilesAreFittedUnderTheFirstHeader(@TempDir Path dir) throws IOException {
        Path first = Files.writeString(dir.resolve("first.csv"), "a,b\nab,c\n");
        Path second = Files.writeString(dir.resolve("second.csv"), "B;A\nc;ab\nbc;a\n1,5;a\n");

        assertThat(Cli.run("dedup", first, second, "--column=a", "--column=b").out())
                .isEqualTo("a,b\nab,c\na,bc\na,\"1,5\"\n");
    }

    @Test
    void whatIsAmbiguousIsRefusedWithItsCause() {
        Cli.piping(KEPT, "dedup", "--column=url").assertRefused("no column 'url'", "'name', 'email', 'note'");
        Cli.piping("id,id\n1,2\n", "dedup", "--column=id").assertRefused("2 columns called 'id'");
        Cli.piping("name,id\nLee, Kim,1\n", "dedup", "--column=id").assertRefused("line 2", "more fields");
        Cli.piping("name,id\na,1\n\"b,2\nc,3\n", "dedup", "--column=id").assertRefused("line 3", "not closed");
    }
}
