package io.bloomweir.cli;

import io.bloomweir.app.Comparison;
import io.bloomweir.app.DedupSettings;
import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options that say what a duplicate is in a topic, and what the filter may cost.
final class DedupOptions {
    /// A comma separates parts only where another part begins, since a pointer or a header's name may hold one.
    private static final String BETWEEN_PARTS = "\\s*,\\s*(?=(value|key)\\s*(,|$)|header:|json:)";

    @Option(
            names = "--identity",
            paramLabel = "PART",
            split = BETWEEN_PARTS,
            splitSynopsisLabel = ",",
            description = "What is compared: value (the default), key, header:NAME or json:/POINTER."
                    + " Repeat it for a composite.")
    @Nullable
    List<String> identity;

    @Mixin
    NormaliserOption as = new NormaliserOption();

    @Option(
            names = "--window",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "Forget an item after this long, such as 24h or 7d. Default: remember for ever.")
    @Nullable
    Duration window;

    @Option(
            names = "--expected-items",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Distinct items in all partitions, in one window. The filter grows past it. Default: 10M.")
    long expectedItems = 10_000_000;

    @Option(
            names = "--false-drop-rate",
            paramLabel = "P",
            converter = Converters.Rate.class,
            description = "The highest chance that a new item is taken for a duplicate. Default: 1e-9.")
    double falseDropRate = 1e-9;

    @Option(
            names = "--blocklist",
            paramLabel = "FILTER",
            description = "Block the items of this file from 'bloomweir build'. Replacing it needs no restart.")
    @Nullable
    Path blocklist;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Converters.ByteSize.class,
            description = "The cap on this instance's filters, standbys included, such as 2G. Default: the memory"
                    + " that the Java heap leaves.")
    @Nullable
    Long maxMemory;

    @Option(
            names = "--instances",
            paramLabel = "N",
            description = "The fewest instances that will run, for a filter too big for one. Default: 1.")
    int instances = 1;

    DedupSettings settings() {
        return new DedupSettings(
                new Comparison(
                        identity == null ? List.of("value") : identity, as.normaliser, Optional.ofNullable(window)),
                new Sizing(expectedItems, falseDropRate),
                Optional.ofNullable(blocklist),
                maxMemory == null ? MemoryBudget.defaultCap() : maxMemory,
                instances);
    }
}
