package io.bloomweir.stream;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.Fingerprint;
import io.bloomweir.identity.Identity;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.kafka.clients.producer.ProducerRecord;

/// Finds items from outside the topology, exactly as the topology would. Safe for many threads.
///
/// An item is given as the raw parts of its identity, in order: one, unless the identity is a composite.
public final class Locator {
    private final Options<?, ?> options;
    private final String repartitionTopic;
    private final int seed;
    private final int settings;

    /// Where an item is remembered, if it is.
    ///
    /// @param fingerprint what to give a [io.bloomweir.store.SeenQuery]
    /// @param partition empty without a repartition, when any partition may hold it
    public record Location(long fingerprint, OptionalInt partition) {}

    Locator(Options<?, ?> options, String applicationId) {
        this.options = options;
        this.repartitionTopic = options.repartitionTopic(applicationId);
        this.seed = options.seed(applicationId);
        this.settings = options.settingsHash(applicationId);
    }

    /// Empty if the item is unidentified.
    public Optional<Location> locate(List<byte[]> rawParts) {
        Identity<?, ?> identity = options.identity;
        byte[] item = identity.bytesOf(rawParts);
        if (item == null) {
            return Optional.empty();
        }
        Fingerprint fingerprint = Fingerprint.of(item, seed);
        if (!options.repartition) {
            return Optional.of(new Location(fingerprint.value(), OptionalInt.empty()));
        }
        int key = identity.keyPart();
        Fingerprint route = key < 0
                ? fingerprint
                : Fingerprint.of(requireNonNull(identity.normalisePart(key, rawParts.get(key))), seed);
        return Optional.of(
                new Location(fingerprint.value(), OptionalInt.of(route.partition(options.partitions.orElseThrow()))));
    }

    /// Whether the blocklist now in force blocks the item; false if there is none.
    public boolean isBlocked(List<byte[]> rawParts) {
        Blocklist blocklist = options.blocklist;
        if (blocklist == null) {
            return false;
        }
        blocklist.refreshUnlessWatched();
        return blocklist.blocks(rawParts);
    }

    /// A record for the repartition topic that marks the item as seen and is never forwarded. Empty if the item is
    /// unidentified.
    ///
    /// @param timestamp when the item counts as seen, which matters only with a window
    /// @throws IllegalStateException if there is no repartition topic
    public Optional<ProducerRecord<byte[], byte[]>> rememberOnly(List<byte[]> rawParts, long timestamp) {
        if (!options.repartition) {
            throw new IllegalStateException("Items are preloaded through the repartition topic, and there is none");
        }
        return locate(rawParts).map(location -> {
            // The record travels under the producer's clock, which no broker refuses.
            var envelope = new Envelope(
                    Kind.PRELOADED,
                    settings,
                    location.fingerprint(),
                    Envelope.NO_SOURCE,
                    Origin.NONE,
                    options.window == null ? Envelope.NO_TIMESTAMP : Math.max(0, timestamp),
                    null);
            return new ProducerRecord<>(repartitionTopic, location.partition().orElseThrow(), envelope.encode(), null);
        });
    }
}
