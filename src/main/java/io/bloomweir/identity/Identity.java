package io.bloomweir.identity;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/// What makes two records the same: one or more parts of a record, each with a [Normaliser].
///
/// ```java
/// Identity<String, String> perUser = Identity.<String, String>key().and(Identity.json("/id"));
/// ```
///
/// A part may be a `CharSequence`, bytes (`byte[]`, `Bytes` or `ByteBuffer`), a whole number or a `UUID`. The same text
/// gives the same identity wherever it comes from, so the number 7 equals the header `7`. A record with a part that is
/// null, missing, empty or unparseable is unidentified, and never a duplicate.
///
/// Instances are immutable and safe to share between threads.
///
/// @param <K> the type of the records' keys
/// @param <V> the type of the records' values
public final class Identity<K, V> {
    private record Part<K, V>(Source<K, V> source, Normaliser normaliser) {}

    private final List<Part<K, V>> parts;
    private final int keyPart;

    private Identity(List<Part<K, V>> parts) {
        this.parts = List.copyOf(parts);
        this.keyPart = IntStream.range(0, parts.size())
                .filter(index -> parts.get(index).source() instanceof Source.Key)
                .findFirst()
                .orElse(-1);
    }

    private static <K, V> Identity<K, V> from(Source<K, V> source) {
        return new Identity<>(List.of(new Part<>(source, Normaliser.EXACT)));
    }

    /// The whole value.
    public static <K, V> Identity<K, V> value() {
        return from(new Source.Value<>());
    }

    /// The record key. Records of one key keep their order when the identity includes it.
    public static <K, V> Identity<K, V> key() {
        return from(new Source.Key<>());
    }

    /// The value of the last header with this name. Letter case counts, as it does in Kafka.
    ///
    /// @throws IllegalArgumentException if the name is blank
    public static <K, V> Identity<K, V> header(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("identity 'header:' names no header; give one, as in header:event-id");
        }
        return from(new Source.LastHeader<>(name));
    }

    /// A field of a value that is JSON, as text or bytes. See [JsonField].
    ///
    /// @param pointer a JSON Pointer, such as `/id` or `/items/0/sku`
    /// @throws IllegalArgumentException if the pointer is malformed
    public static <K, V> Identity<K, V> json(String pointer) {
        return from(new Source.Json<>(JsonField.of(pointer)));
    }

    /// Whatever a function of the key and value returns; null for a record that has no identity.
    ///
    /// The function is not called for a tombstone, and what it throws is not caught. Stored state cannot tell one
    /// function from another, so give the de-duplicator a new name when the function's meaning changes.
    public static <K, V> Identity<K, V> of(BiFunction<? super K, ? super V, ? extends @Nullable Object> function) {
        return from(new Source.Computed<K, V>(Objects.requireNonNull(function, "function")));
    }

    /// The URL that a function returns. See [#of] and [Normaliser#URL].
    public static <K, V> Identity<K, V> url(BiFunction<? super K, ? super V, ? extends @Nullable Object> function) {
        return Identity.<K, V>of(function).as(Normaliser.URL);
    }

    /// The e-mail address that a function returns. See [#of] and [Normaliser#EMAIL].
    public static <K, V> Identity<K, V> email(BiFunction<? super K, ? super V, ? extends @Nullable Object> function) {
        return Identity.<K, V>of(function).as(Normaliser.EMAIL);
    }

    /// The e-mail address that a function returns. See [#of] and [Normaliser#EMAIL_CASE_SENSITIVE].
    public static <K, V> Identity<K, V> emailCaseSensitive(
            BiFunction<? super K, ? super V, ? extends @Nullable Object> function) {
        return Identity.<K, V>of(function).as(Normaliser.EMAIL_CASE_SENSITIVE);
    }

    /// The identity whose parts are named as `--identity` names them: `value`, `key`, `header:NAME` or `json:/pointer`.
    /// No words at all mean `value`.
    ///
    /// @throws IllegalArgumentException if a word is malformed
    public static Identity<byte[], byte[]> parse(List<String> words) {
        return words.stream().map(Identity::parse).reduce(Identity::and).orElseGet(Identity::value);
    }

    private static Identity<byte[], byte[]> parse(String word) {
        String[] kindAndName = word.split(":", 2);
        boolean named = kindAndName.length == 2;
        return switch (kindAndName[0]) {
            case String kind when !named && kind.equalsIgnoreCase("value") -> value();
            case String kind when !named && kind.equalsIgnoreCase("key") -> key();
            case String kind when named && kind.equalsIgnoreCase("header") -> header(kindAndName[1]);
            case String kind when named && kind.equalsIgnoreCase("json") -> json(kindAndName[1]);
            default ->
                throw new IllegalArgumentException(
                        "identity '" + word + "' is unknown; give value, key, header:NAME or json:/pointer");
        };
    }

    /// A composite: two records are the same if they agree in this identity and in `other`. Each part keeps its own
    /// normaliser.
    public Identity<K, V> and(Identity<K, V> other) {
        return new Identity<>(
                Stream.concat(parts.stream(), other.parts.stream()).toList());
    }

    /// The same parts, each compared by this normaliser in place of the one it had. The default is [Normaliser#EXACT].
    public Identity<K, V> as(Normaliser normaliser) {
        Objects.requireNonNull(normaliser, "normaliser");
        return new Identity<>(parts.stream()
                .map(part -> new Part<>(part.source(), normaliser))
                .toList());
    }

    /// The bytes that are compared, or null if the record is unidentified. They may be the record's own: do not change
    /// them.
    ///
    /// @throws IllegalArgumentException if a part has a type that cannot be compared
    public byte @Nullable [] bytesOf(@Nullable K key, @Nullable V value, Headers headers) {
        if (parts.size() > 1) {
            List<byte[]> rawParts = partsOf(key, value, headers);
            return rawParts == null ? null : bytesOf(rawParts);
        }
        Part<K, V> only = parts.getFirst();
        byte[] raw = only.source().read(key, value, headers);
        return raw == null ? null : only.normaliser().apply(raw);
    }

    /// The record's parts before normalising, or null if one is missing or empty.
    public @Nullable List<byte[]> partsOf(@Nullable K key, @Nullable V value, Headers headers) {
        var rawParts = new ArrayList<byte[]>(parts.size());
        for (Part<K, V> part : parts) {
            byte[] raw = part.source().read(key, value, headers);
            if (raw == null || raw.length == 0) {
                return null;
            }
            rawParts.add(raw);
        }
        return rawParts;
    }

    /// The bytes that are compared for a record with these parts, or null if it would be unidentified.
    ///
    /// An identity of one part is its normal form alone. A composite has each part's length before it, as four
    /// bytes with the highest first, so that (ab, c) differs from (a, bc).
    ///
    /// @throws IllegalArgumentException if there are not [#partCount] parts
    public byte @Nullable [] bytesOf(List<byte[]> rawParts) {
        if (rawParts.size() != parts.size()) {
            throw new IllegalArgumentException("the identity '" + sources() + "' has " + parts.size()
                    + (parts.size() == 1 ? " part" : " parts") + ", not " + rawParts.size()
                    + "; give one item for each, in that order");
        }
        if (parts.size() == 1) {
            return normalisePart(0, rawParts.getFirst());
        }
        byte[][] normalParts = new byte[parts.size()][];
        int length = 0;
        for (int i = 0; i < normalParts.length; i++) {
            byte[] normal = normalisePart(i, rawParts.get(i));
            if (normal == null) {
                return null;
            }
            normalParts[i] = normal;
            length += Integer.BYTES + normal.length;
        }
        byte[] composite = new byte[length];
        ByteBuffer writer = ByteBuffer.wrap(composite);
        for (byte[] normal : normalParts) {
            writer.putInt(normal.length).put(normal);
        }
        return composite;
    }

    /// How many parts there are: more than one in a composite.
    public int partCount() {
        return parts.size();
    }

    /// The index of the part that is the record key, or -1 if none is.
    public int keyPart() {
        return keyPart;
    }

    /// The normal form of one part, or null if it is empty or unparseable.
    public byte @Nullable [] normalisePart(int index, byte[] raw) {
        return parts.get(index).normaliser().apply(raw);
    }

    /// The key as it is compared, or null if it is no part of this identity, or is itself null, empty or unparseable.
    public byte @Nullable [] normalisedKey(@Nullable K key) {
        byte[] raw = keyPart < 0 ? null : Source.bytesOf(key, "the record key");
        return raw == null ? null : normalisePart(keyPart, raw);
    }

    /// Where the parts come from, such as `key + json:/id`. Any function is called `function`. It is stored with the
    /// filter.
    public String sources() {
        return parts.stream().map(part -> part.source().word()).collect(joining(" + "));
    }

    /// The [Normaliser#descriptor] of each part, such as `exact/1 + url/1`. It is stored with the filter.
    public String normalisers() {
        return parts.stream().map(part -> part.normaliser().descriptor()).collect(joining(" + "));
    }

    @Override
    public String toString() {
        return parts.stream()
                .map(part -> part.source().word() + " as " + part.normaliser())
                .collect(joining(" + "));
    }
}
