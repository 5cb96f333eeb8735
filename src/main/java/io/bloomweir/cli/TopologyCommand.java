package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.bloomweir.app.AppTopology;
import io.bloomweir.app.Logging;
import io.bloomweir.app.Mermaid;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.streams.TopologyDescription;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `bloomweir topology`.
@Command(
        description = "Print the topology that run would deploy. Needs no broker.",
        customSynopsis = "bloomweir topology [--mermaid] [OPTION of run]...",
        sortOptions = false)
final class TopologyCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--mermaid", description = "Print a Mermaid flowchart instead of Kafka's describe() text.")
    boolean mermaid;

    @Mixin
    RunOptions options;

    @Override
    public Integer call() throws IOException {
        Invocation invocation = Invocation.of(spec);
        options.complete(spec);
        Logging.quiet(invocation.err(), options.cluster.verbose);
        options.topics.inputs = requireNonNullElse(options.topics.inputs, List.of("INPUT"));
        options.topics.output = requireNonNullElse(options.topics.output, "OUTPUT");
        TopologyDescription topology = AppTopology.preview(
                        options.dedup.settings(), options.topics.topics(options.dedup))
                .describe();
        String text = mermaid ? Mermaid.of(topology) : topology.toString().stripTrailing() + "\n";
        invocation.out().write(text.getBytes(UTF_8));
        return ExitCode.OK;
    }
}
