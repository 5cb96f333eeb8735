package io.bloomweir.identity;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/// Where in a record one part of an identity is found.
sealed interface Source<K, V> {
    /// The part before normalising, or null if the record has none.
    byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers);

    /// What `--identity` calls this source. It is stored with the filter.
    String word();

    record Key<K, V>() implements Source<K, V> {
        @Override
        public byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers) {
            return bytesOf(key, "the record key");
        }

        @Override
        public String word() {
            return "key";
        }
    }

    record Value<K, V>() implements Source<K, V> {
        @Override
        public byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers) {
            return bytesOf(value, "the record value");
        }

        @Override
        public String word() {
            return "value";
        }
    }

    record LastHeader<K, V>(String name) implements Source<K, V> {
        @Override
        public byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers) {
            Header header = headers.lastHeader(name);
            return header == null ? null : header.value();
        }

        @Override
        public String word() {
            return "header:" + name;
        }
    }

    record Json<K, V>(JsonField field) implements Source<K, V> {
        @Override
        public byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers) {
            byte[] json = bytesOf(value, "the record value");
            return json == null ? null : field.find(json, 0, json.length);
        }

        @Override
        public String word() {
            return "json:" + field;
        }
    }

    record Computed<K, V>(BiFunction<? super K, ? super V, ? extends @Nullable Object> function)
            implements Source<K, V> {
        @Override
        @SuppressWarnings("NullAway") // The function sees a null key as any Kafka Streams function would.
        public byte @Nullable [] read(@Nullable K key, @Nullable V value, Headers headers) {
            return value == null ? null : bytesOf(function.apply(key, value), "the identity function's result");
        }

        @Override
        public String word() {
            return "function";
        }
    }

    /// Numbers and UUIDs become their text, so that they equal the same id in a file, a header or JSON. Other types are
    /// refused: their `toString` may leave out what tells two of them apart.
    static byte @Nullable [] bytesOf(@Nullable Object part, String origin) {
        if (part instanceof byte[] bytes) {
            return bytes;
        }
        return switch (part) {
            case null -> null;
            case CharSequence _, Long _, Integer _, UUID _, Short _, Byte _, BigInteger _ ->
                Utf8.encode(part.toString());
            case Bytes wrapped -> wrapped.get();
            case ByteBuffer buffer -> {
                byte[] remaining = new byte[buffer.remaining()];
                buffer.get(buffer.position(), remaining);
                yield remaining;
            }
            default ->
                throw new IllegalArgumentException(
                        origin + " is a " + part.getClass().getName()
                                + ", which cannot be compared; use Identity.of with a function that returns text,"
                                + " bytes, a whole number or a UUID");
        };
    }
}
