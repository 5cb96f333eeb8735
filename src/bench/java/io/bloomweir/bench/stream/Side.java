package io.bloomweir.bench.stream;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import io.bloomweir.stream.Deduplicator;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.StreamPartitioner;

/// The topologies that are compared.
public enum Side {
    COPY,
    BLOOMWEIR,
    BLOOMWEIR_URL,
    BLOOMWEIR_EMAIL,
    BLOOMWEIR_JSON,
    ROCKSDB,
    ROCKSDB_TUNED,
    ROCKSDB_WINDOW;

    /// The name of every side's store.
    public static final String STORE = "seen";

    public KStream<byte[], byte[]> apply(KStream<byte[], byte[]> in, Workload workload, boolean repartition) {
        Identity<byte[], byte[]> value = Identity.value();
        return switch (this) {
            case COPY -> repartition ? in.repartition(Repartitioned.numberOfPartitions(workload.partitions())) : in;
            case BLOOMWEIR -> ours(value, in, workload, repartition);
            case BLOOMWEIR_URL -> ours(value.as(Normaliser.URL), in, workload, repartition);
            case BLOOMWEIR_EMAIL -> ours(value.as(Normaliser.EMAIL), in, workload, repartition);
            case BLOOMWEIR_JSON -> ours(Identity.json("/id"), in, workload, repartition);
            case ROCKSDB -> RocksPeers.plain(byValue(in, workload, repartition));
            case ROCKSDB_TUNED -> RocksPeers.tuned(byValue(in, workload, repartition));
            case ROCKSDB_WINDOW -> RocksPeers.windowed(byValue(in, workload, repartition), Workload.WINDOW);
        };
    }

    public boolean isRocksDb() {
        return name().startsWith("ROCKSDB");
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static KStream<byte[], byte[]> ours(
            Identity<byte[], byte[]> identity, KStream<byte[], byte[]> in, Workload workload, boolean repartition) {
        var deduplicator = Deduplicator.named(STORE, identity).withExpectedItems(workload.expectedItems());
        if (workload.windowed()) {
            deduplicator = deduplicator.withWindow(Workload.WINDOW);
        }
        int partitions = workload.partitions();
        return (repartition ? deduplicator.withPartitions(partitions) : deduplicator.withInputPartitions(partitions))
                .deduplicate(in);
    }

    /// Routing by the value, with the key left alone, is cheaper for a peer than the usual `selectKey`.
    @SuppressWarnings("removal") // The method that is to go is still the interface's only abstract one.
    private static KStream<byte[], byte[]> byValue(KStream<byte[], byte[]> in, Workload workload, boolean repartition) {
        StreamPartitioner<byte[], byte[]> partitioner =
                (_, _, value, partitions) -> Optional.of(Set.of(Math.floorMod(Arrays.hashCode(value), partitions)));
        return repartition
                ? in.repartition(
                        Repartitioned.streamPartitioner(partitioner).withNumberOfPartitions(workload.partitions()))
                : in;
    }
}
