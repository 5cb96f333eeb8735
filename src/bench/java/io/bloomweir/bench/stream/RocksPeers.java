package io.bloomweir.bench.stream;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/// De-duplicators that keep every item in RocksDB. None uses a record cache, which cannot help keys written once.
public final class RocksPeers {
    private static final byte[] PRESENT = {1};

    private RocksPeers() {}

    static KStream<byte[], byte[]> plain(KStream<byte[], byte[]> in) {
        return keyed(in, value -> value);
    }

    /// Goes with [Tuning].
    static KStream<byte[], byte[]> tuned(KStream<byte[], byte[]> in) {
        return keyed(in, value -> {
            long[] hash = MurmurHash3.hash128x64(value);
            return ByteBuffer.allocate(16).putLong(hash[0]).putLong(hash[1]).array();
        });
    }

    static KStream<byte[], byte[]> windowed(KStream<byte[], byte[]> in, Duration window) {
        var supplier = Stores.persistentWindowStore(Side.STORE, window.multipliedBy(2), window, false);
        return filter(
                in,
                Stores.windowStoreBuilder(supplier, Serdes.ByteArray(), Serdes.ByteArray()),
                (WindowStore<byte[], byte[]> store, FixedKeyRecord<byte[], byte[]> record) -> {
                    long time = record.timestamp();
                    try (var copies = store.fetch(record.value(), time - window.toMillis(), time + window.toMillis())) {
                        if (copies.hasNext()) {
                            return false;
                        }
                    }
                    store.put(record.value(), PRESENT, time);
                    return true;
                });
    }

    private static KStream<byte[], byte[]> keyed(KStream<byte[], byte[]> in, UnaryOperator<byte[]> key) {
        var supplier = Stores.persistentKeyValueStore(Side.STORE);
        return filter(
                in,
                Stores.keyValueStoreBuilder(supplier, Serdes.ByteArray(), Serdes.ByteArray()),
                (KeyValueStore<byte[], byte[]> store, FixedKeyRecord<byte[], byte[]> record) ->
                        store.putIfAbsent(key.apply(record.value()), PRESENT) == null);
    }

    private static <S extends StateStore> KStream<byte[], byte[]> filter(
            KStream<byte[], byte[]> in, StoreBuilder<S> builder, BiPredicate<S, FixedKeyRecord<byte[], byte[]>> isNew) {
        return in.processValues(new FixedKeyProcessorSupplier<byte[], byte[], byte[]>() {
            @Override
            public FixedKeyProcessor<byte[], byte[], byte[]> get() {
                return new FixedKeyProcessor<>() {
                    private FixedKeyProcessorContext<byte[], byte[]> context;
                    private S store;

                    @Override
                    public void init(FixedKeyProcessorContext<byte[], byte[]> context) {
                        this.context = context;
                        store = context.getStateStore(Side.STORE);
                    }

                    @Override
                    public void process(FixedKeyRecord<byte[], byte[]> record) {
                        if (isNew.test(store, record)) {
                            context.forward(record);
                        }
                    }
                };
            }

            @Override
            public Set<StoreBuilder<?>> stores() {
                return Set.of(builder);
            }
        });
    }

    /// Bloom filters on tables and memtable, a 512 MiB block cache, 128 MiB write buffers, and no compression.
    public static final class Tuning implements RocksDBConfigSetter {
        private final Cache cache = new LRUCache(512L << 20);
        private final BloomFilter tableFilter = new BloomFilter(10);

        @Override
        public void setConfig(String store, Options options, Map<String, Object> config) {
            var table = (BlockBasedTableConfig) options.tableFormatConfig();
            options.setTableFormatConfig(table.setBlockCache(cache).setFilterPolicy(tableFilter));
            options.setMemtablePrefixBloomSizeRatio(0.1);
            options.setMemtableWholeKeyFiltering(true);
            options.setWriteBufferSize(128L << 20);
            options.setCompressionType(CompressionType.NO_COMPRESSION);
        }

        @Override
        public void close(String store, Options options) {
            cache.close();
            tableFilter.close();
        }
    }
}
