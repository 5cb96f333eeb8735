package io.bloomweir.app.http;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.app.http.Status.Counts;
import io.bloomweir.app.http.Status.Health;
import io.bloomweir.app.http.Status.Lag;
import io.bloomweir.app.http.Status.Partition;
import io.bloomweir.app.http.Status.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ExpositionTest {
    static final Path ALERTS = Path.of("topology-docs/alerts.yml");

    private final Exposition exposition = new Exposition(
            new Facts("app", List.of("value"), 2, 4096, 1e-9, Duration.ofSeconds(45), Map.of()),
            new Status(
                    Health.RESTORING,
                    new Counts(1, 2, 3, 4, 5, 6, 7),
                    List.of(
                            new Partition(0, Role.RESTORING, 0.25, 10, 100, 512, 1, 1, 1e-12),
                            new Partition(1, Role.STANDBY, 1, 20, 100, 1024, 1, 1, 1e-12)),
                    List.of(new Lag("in", 0, 8)),
                    60.0));

    static Set<String> metricsNamedIn(String text) {
        return Pattern.compile("bloomweir_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }

    @Test
    void writesPrometheusText() throws IOException {
        assertThat(exposition.reply(null).body().lines())
                .contains(
                        "# TYPE bloomweir_records_total counter",
                        "bloomweir_records_total{application=\"app\",outcome=\"duplicate\"} 2.0",
                        "bloomweir_memory_bytes{application=\"app\"} 1536.0",
                        "bloomweir_ready{application=\"app\"} 0.0",
                        "bloomweir_restore_progress_ratio{application=\"app\",partition=\"0\",role=\"restoring\"} 0.25");
    }

    @Test
    void writesOpenMetricsWhenAsked() throws IOException {
        Reply reply = exposition.reply("application/openmetrics-text;version=1.0.0,text/plain;q=0.5");
        assertThat(reply.contentType()).startsWith("application/openmetrics-text");
        assertThat(reply.body()).endsWith("# EOF\n");
    }

    @Test
    void writesTextForAScraperThatPrefersProtobuf() throws IOException {
        Reply reply = exposition.reply(
                "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited,*/*;q=0.1");
        assertThat(reply.contentType()).startsWith("text/plain");
    }

    @Test
    void theManualListsExactlyTheMetricsThatExist() throws IOException {
        assertThat(metricsNamedIn(Files.readString(Path.of("topology-docs/http.md"))))
                .containsExactlyInAnyOrderElementsOf(
                        metricsNamedIn(exposition.reply(null).body()));
    }

    @Test
    void theManualExplainsEveryAlert() throws IOException {
        List<String> alerts = Pattern.compile("alert: (\\w+)")
                .matcher(Files.readString(ALERTS))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(Files.readString(Path.of("topology-docs/operations.md"))).contains(alerts);
    }
}
