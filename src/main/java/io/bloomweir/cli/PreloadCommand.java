package io.bloomweir.cli;

import io.bloomweir.app.Deployment;
import io.bloomweir.app.KafkaSettings;
import io.bloomweir.app.Logging;
import io.bloomweir.app.Preload;
import io.bloomweir.files.ItemReader;
import io.bloomweir.files.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `bloomweir preload`.
@Command(
        description = "Mark the items of files or of a topic as seen, forwarding nothing.",
        customSynopsis = {
            "bloomweir preload --bootstrap-servers HOST:PORT --application-id ID",
            "                         (FILE... | --from-topic TOPIC) [OPTION]..."
        },
        sortOptions = false,
        footer = {
            "",
            "Items are normalised as the application's --as says. To preload before the first record, give your"
                    + " run command --prepare-only first, or give preload the --config or environment that run will have.",
            "",
            ClusterOptions.SOURCES
        })
final class PreloadCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = InputOptions.FILES)
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--from-topic",
            paramLabel = "TOPIC",
            description = "Read the records now in this topic, such as an older de-duplicator's output.")
    @Nullable
    String fromTopic;

    @Mixin
    ClusterOptions cluster;

    @Mixin
    InputOptions input;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        var sources = new SettingSources(spec, cluster);
        Logging.quiet(invocation.err(), cluster.verbose);
        KafkaSettings kafka = cluster.kafka(sources);
        if (fromTopic != null && !(files.isEmpty() && input.layout() instanceof Layout.Lines)) {
            throw new IllegalArgumentException("--from-topic takes each record's identity as the application does;"
                    + " give no files, --column or --identity with it");
        }
        Preload.Summary summary;
        try (var progress = ProgressBar.on(invocation)) {
            // Refuses a missing file before anything is stored.
            ItemReader reader = input.reader(files, invocation, progress);
            try (Preload preload = open(kafka, sources)) {
                if (fromTopic == null) {
                    preload.requirePartCount(reader.partCount());
                    reader.forEach(preload::mark);
                } else {
                    preload.markRecordsOf(fromTopic);
                }
                summary = preload.finish();
            }
        }
        if (summary.marked() == 0 && summary.unidentified() > 0) {
            throw new IllegalArgumentException("none of the " + Wording.number(summary.unidentified())
                    + " items has an identity under the application's --identity and --as; check what was read");
        }
        invocation
                .err()
                .println("marked " + Wording.number(summary.marked()) + " as seen, unidentified "
                        + Wording.number(summary.unidentified()));
        return ExitCode.OK;
    }

    private Preload open(KafkaSettings kafka, SettingSources sources) {
        return Preload.open(kafka)
                .or(() -> prepareAndOpen(kafka, sources))
                .orElseThrow(() -> new IllegalArgumentException("application " + cluster.applicationId
                        + " has stored no settings, so it is not known how it compares"
                        + " items. Give your 'bloomweir run' command --prepare-only once, or give preload the"
                        + " --config or environment that run will have"));
    }

    private static Optional<Preload> prepareAndOpen(KafkaSettings kafka, SettingSources sources) {
        TopicOptions topics = sources.filled(new TopicOptions());
        if (topics.inputs == null || topics.output == null) {
            return Optional.empty();
        }
        DedupOptions dedup = sources.filled(new DedupOptions());
        Deployment.prepare(kafka, dedup.settings(), topics.topics(dedup));
        return Preload.open(kafka);
    }
}
