package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.app.Logging;
import io.bloomweir.app.Reset;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `bloomweir reset`.
@Command(
        description = "Make a stopped application forget everything. It asks first.",
        customSynopsis = "bloomweir reset --bootstrap-servers HOST:PORT --application-id ID [OPTION]...",
        sortOptions = false,
        footer = {"", ClusterOptions.SOURCES})
final class ResetCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--keep-offsets",
            description = "Keep the position in the input. Default: the next run reads it from the beginning.")
    boolean keepOffsets;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    @Mixin
    ClusterOptions cluster;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        var sources = new SettingSources(spec, cluster);
        Logging.quiet(invocation.err(), cluster.verbose);
        boolean deleted = Reset.run(cluster.kafka(sources), keepOffsets, plan -> approve(plan, invocation));
        invocation
                .err()
                .println(cluster.applicationId
                        + (deleted ? " has forgotten everything." : " has stored nothing, so nothing was deleted."));
        return ExitCode.OK;
    }

    private void approve(Reset.Plan plan, Invocation invocation) {
        PrintWriter err = invocation.err();
        err.println("This deletes, at " + cluster.bootstrapServers + ":");
        plan.topics().forEach(topic -> err.println("  topic " + topic));
        if (plan.deletesGroup()) {
            err.println("  group " + cluster.applicationId + ", so the next run reads the input from its beginning");
        }
        plan.keptTopic().ifPresent(topic -> err.println("Topic " + topic + " is kept, since it holds records."));
        err.println("Every item will be new again.");
        if (!yes) {
            err.print("Go ahead? [y/N] ");
            err.flush();
            requireYes(invocation);
        }
    }

    private static void requireYes(Invocation invocation) {
        try {
            String answer = new BufferedReader(new InputStreamReader(invocation.in(), UTF_8)).readLine();
            if (answer == null) {
                invocation.err().println();
                throw new IllegalArgumentException("no answer, so nothing was deleted; in a script, give --yes");
            }
            if (!answer.strip().matches("(?i)y|yes")) {
                throw new IllegalStateException("nothing was deleted");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
