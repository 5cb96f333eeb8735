package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What `run` makes of its settings before it reaches for a broker.
class SettingsTest {
    private static final List<String> RUN =
            Cli.words("run --bootstrap-servers 127.0.0.1:1 --application-id app --input in --output out");

    @TempDir
    Path dir;

    @Test
    void theCommandLineWinsThenTheEnvironmentThenTheFile() throws IOException {
        Path file =
                config("\uFEFFinput = file-in\r\nOUTPUT=file-out\r\n\r\nduplicates=file-rest \r\nno-repartition=true");
        var environment = Map.of("BLOOMWEIR_INPUT", "env-in", "BLOOMWEIR_OUTPUT", "env-out");

        assertThat(Cli.with(environment, "topology", "--config", file, "--input=typed-in")
                        .out())
                .contains("[typed-in]", "topic: env-out)", "topic: file-rest)")
                .doesNotContain("repartition");
    }

    @Test
    void aWrongValueIsTracedToItsSource() throws IOException {
        Cli.with(Map.of("BLOOMWEIR_WINDOW", "7"), RUN).assertRefused("BLOOMWEIR_WINDOW", "7d");
        Cli.with(Map.of("BLOOMWEIR_KAFKA_NUM_STREAM_THREADS", "two"), RUN).assertRefused("num.stream.threads");
        Cli.run(RUN, "--config", config("windw=7d")).assertRefused("unknown key 'windw'");
        Cli.run(RUN, "--config", config("commit.interval.ms=soon")).assertRefused("commit.interval.ms");
        Cli.run("run").assertRefused("--bootstrap-servers is missing", "BLOOMWEIR_BOOTSTRAP_SERVERS");
    }

    @ParameterizedTest
    @CsvSource({
        "--false-drop-rate=0, --false-drop-rate",
        "--false-drop-rate=1, --false-drop-rate",
        "--false-drop-rate=2, --false-drop-rate",
        "--false-drop-rate=NaN, --false-drop-rate",
        "--expected-items=0, --expected-items",
        "--expected-items=-1, --expected-items",
        "--window=soon, --window",
        "--as=phone, 'phone'",
        "--identity=json:id, pointer",
        "--identity=body, 'body'",
        "--input=out, is also an input",
        "--duplicates=out, is also the output",
        "--blocked=spam, needs a --blocklist",
        "--partitions=0, --partitions",
        "-Xprocessing.exception.handler=org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler,"
                + " processing.exception.handler"
    })
    void aBadSettingIsRefusedByName(String setting, String phrase) {
        Cli.run(RUN, setting).assertRefused(phrase);
    }

    @Test
    void aMangledLoginIsNotEchoed() {
        for (var login : List.of(
                List.of("-X", "sasl.jaas.config=PlainLoginModule required password=hunter2 hunter2"),
                List.of("-X", "sasl.jaas.config=PlainLoginModule", "required", "password=hunter2;"))) {
            Cli run = Cli.run(RUN, login);

            run.assertRefused("quotes");
            assertThat(run.err()).doesNotContain("hunter2");
        }
    }

    private Path config(String text) throws IOException {
        return Files.writeString(dir.resolve("app.properties"), text);
    }
}
