package io.bloomweir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.filter.ByteSizes;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        description = "Work out the memory, changelog and false drops of a deployment.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example:", "  bloomweir plan --expected-items 100M --window 7d --instances 3 --standbys 1"})
final class PlanCommand implements Callable<Integer> {
    private static final int TYPICAL_URL_BYTES = 60;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--expected-items",
            required = true,
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Distinct items in all partitions, in one window, as in 100M.")
    long expectedItems;

    @Option(
            names = "--false-drop-rate",
            paramLabel = "P",
            converter = Converters.Rate.class,
            description = "The greatest chance that a new item is taken for a duplicate. Default: 1e-9.")
    double falseDropRate = 1e-9;

    @Option(
            names = "--window",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "How long an item is remembered, as in 7d. Default: for ever.")
    @Nullable
    Duration window;

    @Option(names = "--partitions", paramLabel = "N", description = "Each has a filter of its own. Default: 12.")
    int partitions = 12;

    @Option(names = "--instances", paramLabel = "N", description = "Processes that share the work. Default: 1.")
    int instances = 1;

    @Option(
            names = "--standbys",
            paramLabel = "N",
            description = "Spare copies of each filter (num.standby.replicas). Default: 0.")
    int standbys;

    @Override
    public Integer call() throws IOException {
        var plan = new Plan(
                new Sizing(expectedItems, falseDropRate),
                window == null ? null : new Window(window),
                partitions,
                instances,
                standbys);
        Invocation.of(spec).out().write(String.join("\n", report(plan)).getBytes(UTF_8));
        return ExitCode.OK;
    }

    private List<String> report(Plan plan) {
        var lines = new ArrayList<String>();
        lines.add(Wording.count(expectedItems, "item")
                + (window == null
                        ? ", remembered for ever"
                        : " in each window of " + Wording.time(window.toMillis() / 1e3))
                + "; " + Wording.count(partitions, "partition") + ", " + Wording.count(instances, "instance") + ", "
                + Wording.count(standbys, "standby") + ".");
        lines.add("");
        lines.add(row("Memory per instance", plan.bytesPerInstance(instances), filters(plan, instances)));
        if (instances > 1) {
            lines.add(row("  with one down", plan.bytesPerInstance(instances - 1), filters(plan, instances - 1)));
        }
        lines.add(row("Changelog", plan.changelogBytes(), "on each broker replica, once compacted"));
        lines.add(row(
                "An exact store",
                plan.exactBytesPerInstance(Plan.EXACT_BYTES_PER_ITEM),
                "per instance for " + Plan.EXACT_BYTES_PER_ITEM + "-byte hashes, or "
                        + ByteSizes.format(plan.exactBytesPerInstance(TYPICAL_URL_BYTES)) + " for "
                        + TYPICAL_URL_BYTES + "-byte items, before overhead"));
        lines.add("");
        lines.add("False drops: at most " + Wording.odds(falseDropRate) + " new items is taken for a duplicate.");
        lines.add(falseDrops(plan.falseDrops()));
        lines.add("");
        lines.add("Filters lie outside the Java heap. Allow at least --max-memory "
                + Math.ceilDiv(plan.bytesPerInstance(Math.max(1, instances - 1)), 1 << 20) + "M, and as much disk for"
                + " the state directory.");
        lines.add("More items than expected take more memory, and never raise the rate.");
        lines.add("");
        return lines;
    }

    private static String filters(Plan plan, int running) {
        return Wording.count(plan.filtersPerInstance(running), "filter") + " of "
                + ByteSizes.format(plan.bytesPerFilter());
    }

    private static String row(String label, long bytes, String remark) {
        return "%-20s %10s   %s".formatted(label, ByteSizes.format(bytes), remark);
    }

    private String falseDrops(double drops) {
        if (drops >= 1) {
            return "That is up to about " + Wording.roughly(drops) + " lost "
                    + (window == null ? "in all." : "in each window.");
        }
        return window == null
                ? "The chance of losing even one of them is at most " + Wording.odds(drops) + "."
                : "That is at most one lost every " + Wording.time(window.toMillis() / 1e3 / drops) + ", on average.";
    }
}
