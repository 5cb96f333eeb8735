package io.bloomweir.store;

import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/// A key-value store that keeps no keys. Kafka Streams offers its changelog and its record cache only as wrappers
/// around a key-value store, so our stores pose as one to get them.
abstract class HollowStore implements KeyValueStore<Bytes, byte[]> {
    private final String name;
    private final Position position = Position.emptyPosition();

    HollowStore(String name) {
        this.name = name;
    }

    /// A query is the one public way to reach through the wrappers.
    private static final class Innermost implements Query<HollowStore> {}

    static <S extends HollowStore> S inside(StateStore wrapped, Class<S> type) {
        return type.cast(wrapped.query(new Innermost(), PositionBound.unbounded(), new QueryConfig(false))
                .getResult());
    }

    static StoreBuilder<KeyValueStore<Bytes, byte[]>> builder(String name, Supplier<HollowStore> stores) {
        var supplier = new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return stores.get();
            }

            @Override
            public String metricsScope() {
                return "bloomweir";
            }
        };
        return Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray());
    }

    @Override
    public <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
        return query instanceof Innermost ? answer(this) : QueryResult.forUnknownQueryType(query, this);
    }

    @SuppressWarnings("unchecked") // The caller has matched the query's type, which fixes that of its result.
    final <R> QueryResult<R> answer(Object result) {
        QueryResult<R> answer = QueryResult.forResult((R) result);
        answer.setPosition(position);
        return answer;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final Position getPosition() {
        return position;
    }

    @Override
    public final byte @Nullable [] get(Bytes key) {
        return null;
    }

    @Override
    public final long approximateNumEntries() {
        return 0;
    }

    @Override
    public final byte[] putIfAbsent(Bytes key, byte[] value) {
        throw unsupported();
    }

    @Override
    public final void putAll(List<KeyValue<Bytes, byte[]>> entries) {
        throw unsupported();
    }

    @Override
    public final byte[] delete(Bytes key) {
        throw unsupported();
    }

    @Override
    public final KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
        throw unsupported();
    }

    @Override
    public final KeyValueIterator<Bytes, byte[]> all() {
        throw unsupported();
    }

    private UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException(
                "The store '" + name + "' belongs to a Bloom filter and has no keys to list; ask it with a SeenQuery");
    }
}
