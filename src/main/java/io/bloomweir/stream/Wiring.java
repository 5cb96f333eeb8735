package io.bloomweir.stream;

import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.store.FilterSettings;
import io.bloomweir.store.FilterStores;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.StoreBuilder;

/// Adds one de-duplicator's nodes and stores to a topology. Every node is named, so that the names of internal topics
/// do not depend on what else the topology holds.
final class Wiring<K, V> {
    private static final MemoryBudget JVM_BUDGET = new MemoryBudget(MemoryBudget.defaultCap());

    private final Options<K, V> options;
    private final Exits exits;
    private final FilterStores stores;

    Wiring(Options<K, V> options, Set<Outcome> setAside) {
        if (options.partitions.isPresent()) {
            checkMemory(options, 1);
        }
        this.options = options;
        this.exits = new Exits(options.name, setAside);
        this.stores = new FilterStores(new FilterSettings(
                options.name,
                options::descriptor,
                options.sizing,
                options.partitions,
                options.window,
                budget(options),
                (context, usage) -> TaskMetrics.ofStore(options.name, context, usage)::close));
    }

    static void checkMemory(Options<?, ?> options, int partitionsHere) {
        Sizing share = options.sizing.perPartition(options.partitions.orElse(1));
        long bytes = options.window == null ? share.memoryBytes() : options.window.steadyMemoryBytes(share);
        new MemoryBudget(budget(options).cap()).requireRoomFor(bytes * partitionsHere);
    }

    private static MemoryBudget budget(Options<?, ?> options) {
        return options.maxMemoryBytes.isPresent() ? new MemoryBudget(options.maxMemoryBytes.getAsLong()) : JVM_BUDGET;
    }

    Outcomes<K, V> addTo(KStream<K, V> stream) {
        KStream<K, V> filtered = options.repartition ? throughRepartition(stream) : inPlace(stream);
        if (!exits.setsAsideAny()) {
            return new Outcomes<>(Map.of(Outcome.NEW, filtered));
        }
        Map<Outcome, KStream<K, V>> streams = new EnumMap<>(Outcome.class);
        // The processor forwards to these nodes by name, so they have nothing left to decide.
        exits.nodes().forEach((outcome, node) -> streams.put(outcome, filtered.filter((_, _) -> true, Named.as(node))));
        return new Outcomes<>(streams);
    }

    ProcessorSupplier<K, V, K, V> processorSupplier() {
        return withStores(() -> new InPlaceProcessor.ForProcessorApi<>(options, exits, stores));
    }

    private KStream<K, V> throughRepartition(KStream<K, V> stream) {
        int partitions = options.partitions.orElseThrow();
        return stream.process(() -> new WrappingProcessor<>(options, exits), Named.as(options.name + "-identify"))
                .repartition(Repartitioned.<Parcel, byte[]>as(options.name)
                        .withKeySerde(Parcel.serde())
                        .withValueSerde(Serdes.ByteArray())
                        .withNumberOfPartitions(partitions)
                        .withStreamPartitioner(Parcel.partitioner(partitions)))
                .process(withStores(() -> new UnwrappingProcessor<>(options, exits, stores)), filterNode());
    }

    /// `processValues` tells Kafka Streams that keys stay where they are, so that a later join needs no
    /// repartition.
    private KStream<K, V> inPlace(KStream<K, V> stream) {
        return stream.processValues(
                new FixedKeyProcessorSupplier<K, V, V>() {
                    @Override
                    public FixedKeyProcessor<K, V, V> get() {
                        return new InPlaceProcessor.ForDsl<>(options, exits, stores);
                    }

                    @Override
                    public Set<StoreBuilder<?>> stores() {
                        return stores.builders();
                    }
                },
                filterNode());
    }

    private <I, J> ProcessorSupplier<I, J, K, V> withStores(Supplier<Processor<I, J, K, V>> processors) {
        return new ProcessorSupplier<>() {
            @Override
            public Processor<I, J, K, V> get() {
                return processors.get();
            }

            @Override
            public Set<StoreBuilder<?>> stores() {
                return stores.builders();
            }
        };
    }

    private Named filterNode() {
        return Named.as(options.name + "-filter");
    }
}
