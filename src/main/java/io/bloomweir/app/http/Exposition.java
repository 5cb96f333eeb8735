package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.app.http.Status.Counts;
import io.bloomweir.app.http.Status.Health;
import io.bloomweir.app.http.Status.Partition;
import io.bloomweir.app.http.Status.Role;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.ExpositionFormats;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// One scrape: a [Status] as Prometheus metrics.
final class Exposition {
    private static final String PREFIX = "bloomweir_";
    private static final ExpositionFormats FORMATS = ExpositionFormats.init();

    private record Sample(Number value, Labels labels) {
        static Sample of(Number value, String... labels) {
            return new Sample(value, Labels.of(labels));
        }
    }

    private final Labels application;
    private final List<MetricSnapshot> metrics = new ArrayList<>();

    Exposition(Facts facts, Status status) {
        application = Labels.of("application", facts.applicationId());
        addTraffic(status);
        addFilters(status.partitions());
        gauge("ready", "1 while /health/ready answers 200.", status.health() == Health.READY ? 1 : 0);
        gauge("memory_cap_bytes", "The --max-memory setting.", facts.maxMemoryBytes());
        gauge("false_drop_rate_limit", "The --false-drop-rate setting.", facts.falseDropRate());
        gauge("partitions", "Partitions of the filter, over all instances.", facts.partitions());
        Double age = status.blocklistAgeSeconds();
        if (age != null) {
            gauge("blocklist_age_seconds", "Age of the blocklist in force.", age);
        }
    }

    private void addTraffic(Status status) {
        Counts counts = status.counts();
        counter(
                "records",
                "Records by outcome.",
                Sample.of(counts.fresh(), "outcome", "new"),
                Sample.of(counts.duplicate(), "outcome", "duplicate"),
                Sample.of(counts.blocked(), "outcome", "blocked"),
                Sample.of(counts.unidentified(), "outcome", "unidentified"));
        counter(
                "late_records",
                "Records forwarded because their window was already forgotten.",
                Sample.of(counts.late()));
        counter("preloaded_items", "Items marked as seen by preload.", Sample.of(counts.preloaded()));
        counter(
                "blocklist_reload_failures",
                "Replacement blocklists that could not be read.",
                Sample.of(counts.blocklistReloadFailures()));
        gauge(
                "lag_records",
                "Records not yet read, as of the last fetch.",
                status.lags().stream()
                        .map(lag -> Sample.of(
                                lag.records(), "topic", lag.topic(), "partition", String.valueOf(lag.partition())))
                        .toList());
    }

    private void addFilters(List<Partition> held) {
        gauge("items", "Items that a partition remembers.", each(held, Partition::items));
        gauge("capacity_items", "Items that fit before a partition's filter grows.", each(held, Partition::capacity));
        gauge("filter_memory_bytes", "Memory of a partition's filter.", each(held, Partition::memoryBytes));
        gauge("stages", "Stages of a partition's filter, over all its slices.", each(held, Partition::stages));
        gauge("slices", "Time slices that a partition holds.", each(held, Partition::slices));
        gauge(
                "estimated_false_drop_rate",
                "Chance now that a new item is taken for a duplicate.",
                each(held, Partition::estimatedFalseDropRate));
        gauge(
                "memory_bytes",
                "Memory of this instance's filters, standbys included.",
                held.stream().mapToLong(Partition::memoryBytes).sum());
        gauge(
                "restore_progress_ratio",
                "Share of a partition's changelog restored; 1 once it is active.",
                each(
                        held.stream()
                                .filter(filter -> filter.role() != Role.STANDBY)
                                .toList(),
                        Partition::restoreProgress));
    }

    Reply reply(@Nullable String accept) throws IOException {
        ExpositionFormatWriter wanted = FORMATS.findWriter(accept); // Protobuf is not bundled.
        ExpositionFormatWriter writer = wanted.isAvailable() ? wanted : FORMATS.getPrometheusTextFormatWriter();
        var text = new ByteArrayOutputStream();
        writer.write(text, new MetricSnapshots(metrics));
        return new Reply(HTTP_OK, writer.getContentType(), text.toString(UTF_8));
    }

    private static List<Sample> each(List<Partition> filters, ToDoubleFunction<Partition> value) {
        return filters.stream()
                .map(filter -> Sample.of(
                        value.applyAsDouble(filter),
                        "partition",
                        String.valueOf(filter.partition()),
                        "role",
                        filter.role().name().toLowerCase(Locale.ROOT)))
                .toList();
    }

    private void gauge(String name, String help, Number value) {
        gauge(name, help, List.of(Sample.of(value)));
    }

    private void gauge(String name, String help, List<Sample> samples) {
        var gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
        for (Sample sample : samples) {
            gauge.dataPoint(GaugeDataPointSnapshot.builder()
                    .labels(application.merge(sample.labels()))
                    .value(sample.value().doubleValue())
                    .build());
        }
        metrics.add(gauge.build());
    }

    private void counter(String name, String help, Sample... samples) {
        var counter = CounterSnapshot.builder().name(PREFIX + name).help(help);
        for (Sample sample : samples) {
            counter.dataPoint(CounterDataPointSnapshot.builder()
                    .labels(application.merge(sample.labels()))
                    .value(sample.value().doubleValue())
                    .build());
        }
        metrics.add(counter.build());
    }
}
