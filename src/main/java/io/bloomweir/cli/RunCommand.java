package io.bloomweir.cli;

import io.bloomweir.app.DedupSettings;
import io.bloomweir.app.Deployment;
import io.bloomweir.app.Instance;
import io.bloomweir.app.KafkaSettings;
import io.bloomweir.app.Logging;
import io.bloomweir.app.StateDirectory;
import io.bloomweir.app.Topics;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `bloomweir run`.
@Command(
        description = "Forward the new records of a Kafka topic, until stopped.",
        customSynopsis = {
            "bloomweir run --bootstrap-servers HOST:PORT --application-id ID",
            "                     --input TOPIC --output TOPIC [OPTION]..."
        },
        sortOptions = false,
        footer = {"", ClusterOptions.SOURCES})
final class RunCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    RunOptions options;

    @Option(
            names = "--prepare-only",
            description = "Check everything, store the settings and create the app's topics, but read no input."
                    + " Then 'bloomweir preload' can come before the first record.")
    boolean prepareOnly;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        SettingSources sources = options.complete(spec);
        Logging.operational(invocation.err(), options.cluster.verbose);
        KafkaSettings kafka = options.cluster.kafka(sources);
        Topics topics = options.topics.topics(options.dedup);
        DedupSettings dedup = options.dedup.settings();
        if (prepareOnly) {
            Deployment.prepare(kafka, dedup, topics);
            invocation.err().println(options.cluster.applicationId + " is ready to preload and to run.");
            return ExitCode.OK;
        }
        var stateRoot = StateDirectory.defaultRoot(invocation.environment());
        try (var stop = new StopSignal()) {
            try (var instance = new Instance(kafka, dedup, topics, options.http.settings(), stateRoot)) {
                instance.runUntil(stop.requested());
            }
            stop.endedAsExpected();
        }
        return ExitCode.OK;
    }
}
