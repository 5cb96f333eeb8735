package io.bloomweir.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import io.bloomweir.identity.Identity;
import io.bloomweir.store.Descriptor;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/// A de-duplicator's options, and what follows from them. Only [Deduplicator] sets them, on a copy that it has not yet
/// shared.
final class Options<K, V> {
    static final int DEFAULT_PARTITIONS = 12;

    final String name;
    final Identity<K, V> identity;
    Sizing sizing = new Sizing(10_000_000, 1e-9);

    @Nullable
    Window window;

    boolean repartition = true;

    /// Those of the repartition topic or, without one, of the input if the user has said.
    OptionalInt partitions = OptionalInt.of(DEFAULT_PARTITIONS);

    OptionalLong maxMemoryBytes = OptionalLong.empty();
    OptionalInt seed = OptionalInt.empty();

    @Nullable
    Serde<K> keySerde;

    @Nullable
    Serde<V> valueSerde;

    @Nullable
    Blocklist blocklist;

    Options(String name, Identity<K, V> identity) {
        this.name = name;
        this.identity = identity;
    }

    Options<K, V> copy() {
        var copy = new Options<>(name, identity);
        copy.sizing = sizing;
        copy.window = window;
        copy.repartition = repartition;
        copy.partitions = partitions;
        copy.maxMemoryBytes = maxMemoryBytes;
        copy.seed = seed;
        copy.keySerde = keySerde;
        copy.valueSerde = valueSerde;
        copy.blocklist = blocklist;
        return copy;
    }

    String repartitionTopic(String applicationId) {
        return applicationId + "-" + name + "-repartition";
    }

    Descriptor descriptor(String applicationId) {
        return new Descriptor(
                Map.of(
                        "identity",
                        identity.sources(),
                        "normaliser",
                        identity.normalisers(),
                        "window",
                        window == null ? "none" : window.length().toString(),
                        "partitions",
                        repartition ? String.valueOf(partitions.orElseThrow()) : "as the input"),
                seed(applicationId));
    }

    int seed(String applicationId) {
        return seed.orElseGet(() -> digest(applicationId + "\0" + name));
    }

    /// What envelopes carry in place of the descriptor.
    int settingsHash(String applicationId) {
        Descriptor descriptor = descriptor(applicationId);
        return digest(String.join("\0", new TreeMap<>(descriptor.settings()).values()) + "\0" + descriptor.seed());
    }

    static int digest(String text) {
        return ByteBuffer.wrap(DigestUtils.sha256(text.getBytes(UTF_8))).getInt();
    }
}
