package io.bloomweir.store;

import io.bloomweir.filter.Sizing;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.StoreBuilder;

/// The two state stores of one de-duplicator, the filter and its bell, for every partition of one topology.
public final class FilterStores {
    private static final Map<String, String> CHANGELOG_CONFIG = Map.of(
            // A changelog record takes the timestamp of the record in hand, and brokers refuse one dated 2099.
            TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
            "LogAppendTime",
            // The newest log segment is never compacted, and by default it grows to 1 GiB.
            TopicConfig.SEGMENT_BYTES_CONFIG,
            String.valueOf(64 << 20));

    private final FilterSettings settings;
    private final Set<StoreBuilder<?>> builders;
    private final AtomicInteger partitionsSeen = new AtomicInteger(1);

    public FilterStores(FilterSettings settings) {
        this.settings = settings;
        this.builders = Set.of(
                HollowStore.builder(settings.name(), () -> new FilterStore(settings, this))
                        .withLoggingEnabled(CHANGELOG_CONFIG),
                HollowStore.builder(bellName(), () -> new Bell(bellName()))
                        .withLoggingDisabled()
                        .withCachingEnabled());
    }

    /// For the processor supplier to declare.
    public Set<StoreBuilder<?>> builders() {
        return builders;
    }

    /// For the processor to call from `init`.
    public ActiveFilter attach(ProcessingContext context) {
        return new ActiveFilter(
                context, context.getStateStore(settings.name()), context.getStateStore(bellName()), settings);
    }

    void opened(int partition) {
        partitionsSeen.accumulateAndGet(partition + 1, Math::max);
    }

    /// A task cannot ask how many partitions its input has, but the highest one opened here is a lower bound.
    /// Guessing too few only makes a filter larger than it needs to be.
    Sizing sizingOfOnePartition() {
        return settings.sizing().perPartition(settings.partitions().orElseGet(partitionsSeen::get));
    }

    private String bellName() {
        return settings.name() + "-bell";
    }
}
