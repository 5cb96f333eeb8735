package io.bloomweir.store;

import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.SlicedFilter;
import io.bloomweir.filter.Window;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jspecify.annotations.Nullable;

/// What the stores of one de-duplicator are made from.
///
/// @param name the store's name
/// @param descriptor the descriptor for an application id, which is known only once the topology runs
/// @param sizing the items of all partitions together
/// @param partitions how many partitions share those, if known
/// @param window null to remember for ever
/// @param budget the memory that the stores of this instance share
/// @param observer told of each store that opens
public record FilterSettings(
        String name,
        Function<String, Descriptor> descriptor,
        Sizing sizing,
        OptionalInt partitions,
        @Nullable Window window,
        MemoryBudget budget,
        Observer observer) {

    /// Watches stores, whether they are active, restoring or standbys.
    @FunctionalInterface
    public interface Observer {
        /// Returns what to run when the store closes.
        ///
        /// @param usage safe to call from any thread
        Runnable opened(StateStoreContext context, Supplier<SlicedFilter.Usage> usage);
    }
}
