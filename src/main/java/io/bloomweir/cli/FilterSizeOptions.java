package io.bloomweir.cli;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The size and rate of a filter that is filled from files.
final class FilterSizeOptions {
    @Option(
            names = "--expected-items",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How many distinct items there are, as in 100M. A wrong guess costs memory and time, never"
                    + " the rate. Default: worked out from the input.")
    private @Nullable Long expectedItems;

    @Option(
            names = "--false-drop-rate",
            paramLabel = "P",
            converter = Converters.Rate.class,
            description = "The greatest chance that an item is taken for one already in the filter. Default: 1e-9.")
    double falseDropRate = 1e-9;

    OptionalLong expectedItems() {
        return expectedItems == null ? OptionalLong.empty() : OptionalLong.of(expectedItems);
    }
}
