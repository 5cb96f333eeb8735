package io.bloomweir.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/// Every option of `run`, which `topology` takes too.
final class RunOptions {
    @Mixin
    ClusterOptions cluster;

    @Mixin
    TopicOptions topics;

    @Mixin
    DedupOptions dedup;

    @Mixin
    HttpOptions http;

    /// picocli would print them, and they may be the rest of a login that was not quoted.
    @Parameters(hidden = true)
    List<String> strayWords = new ArrayList<>();

    /// Fills in what the command line left out.
    SettingSources complete(CommandSpec command) throws IOException {
        if (!strayWords.isEmpty()) {
            String which = cluster.kafkaSettings.isEmpty() ? "'" + strayWords.getFirst() + "'" : "a word";
            throw new IllegalArgumentException(which + " belongs to no option; put a value that has spaces in quotes,"
                    + " and separate topics with commas");
        }
        var sources = new SettingSources(command, cluster);
        sources.fillIn(topics, dedup, http);
        return sources;
    }
}
