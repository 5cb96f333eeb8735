package io.bloomweir.cli;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// An application of the app on the shared broker, with an input of two partitions and an output.
final class Application {
    final TestCluster cluster = TestCluster.shared();
    final String id = TestCluster.uniqueName("app");
    final String input = cluster.newTopic("in", 2);
    final String output = cluster.newTopic("out", 1);

    /// The words of a command that names this application.
    List<String> command(String name) {
        return List.of(name, "--bootstrap-servers", cluster.bootstrapServers(), "--application-id", id);
    }

    List<String> runCommand(String... options) {
        return Stream.of(command("run"), List.of("--input", input, "--output", output), List.of(options))
                .flatMap(List::stream)
                .toList();
    }

    AppProcess start(String... options) {
        return AppProcess.start(Map.of("BLOOMWEIR_KAFKA_COMMIT_INTERVAL_MS", "100"), runCommand(options));
    }

    Cli prepare(String... options) {
        return Cli.run(runCommand(options), "--prepare-only");
    }

    /// Waits until all that was sent has been dealt with, and returns the output so far.
    List<String> forwarded() {
        cluster.awaitConsumed(id, input, id + "-seen-repartition");
        return cluster.readValues(output);
    }

    List<String> ownTopics() {
        return cluster.topics().stream()
                .filter(topic -> topic.startsWith(id + "-"))
                .toList();
    }
}
