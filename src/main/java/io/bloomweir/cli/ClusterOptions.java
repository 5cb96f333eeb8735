package io.bloomweir.cli;

import io.bloomweir.app.KafkaSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that name a cluster and an application on it.
final class ClusterOptions {
    static final String SOURCES = "Each option is also BLOOMWEIR_OPTION_NAME in the environment, or a key in the"
            + " --config file. Kafka's settings are also BLOOMWEIR_KAFKA_SETTING_NAME, or the file's dotted keys."
            + " The command line wins, then the environment, then the file.";

    @Option(names = "--bootstrap-servers", paramLabel = "HOST:PORT", description = "The Kafka cluster.")
    @Nullable
    String bootstrapServers;

    @Option(
            names = "--application-id",
            paramLabel = "ID",
            description = "Names the consumer group and the app's own topics. Instances that share it share a filter.")
    @Nullable
    String applicationId;

    @Option(names = "--config", paramLabel = "FILE", description = "A properties file of options and Kafka settings.")
    @Nullable
    Path config;

    @Option(names = "-X", paramLabel = "NAME=VALUE", description = "A Kafka setting, such as num.stream.threads=2.")
    List<String> kafkaSettings = new ArrayList<>();

    @Option(names = "--verbose", description = "Show Kafka's own log too.")
    boolean verbose;

    KafkaSettings kafka(SettingSources sources) {
        var settings = new KafkaSettings(
                SettingSources.required("--bootstrap-servers", bootstrapServers),
                SettingSources.required("--application-id", applicationId),
                sources.kafkaSettings());
        settings.unknownSettings()
                .forEach(name -> sources.warn("Kafka has no setting " + name + "; it is passed on for plug-ins"));
        return settings;
    }
}
