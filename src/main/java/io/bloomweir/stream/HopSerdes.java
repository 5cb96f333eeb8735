package io.bloomweir.stream;

import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/// The user's serdes for the repartition topic. Our processors apply them, not the topic's sink and source, because the
/// key goes inside an envelope and a duplicate need not be deserialised at all.
record HopSerdes<K, V>(String topic, Serde<K> key, Serde<V> value) {
    static <K, V> HopSerdes<K, V> of(Options<K, V> options, ProcessingContext context) {
        try {
            return new HopSerdes<>(
                    options.repartitionTopic(context.applicationId()),
                    orDefault(options.keySerde, context::keySerde),
                    orDefault(options.valueSerde, context::valueSerde));
        } catch (ConfigException e) {
            throw new IllegalArgumentException(
                    "'" + options.name + "' sends records through a repartition topic and has no serdes for it. Call"
                            + " withSerdes, set default.key.serde and default.value.serde, or call withoutRepartition"
                            + " if copies always share a partition.",
                    e);
        }
    }

    @SuppressWarnings("unchecked") // As wherever Kafka Streams falls back on a default serde.
    private static <T> Serde<T> orDefault(@Nullable Serde<T> given, Supplier<Serde<?>> fallback) {
        return given != null ? given : (Serde<T>) fallback.get();
    }
}
