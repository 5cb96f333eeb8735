package io.bloomweir.app;

import io.bloomweir.identity.Identity;
import io.bloomweir.stream.Locator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/// Marks items as seen, by writing remember-only envelopes to the repartition topic.
///
/// Each filter reads that topic in order, so an item is held back from the moment its envelope is written, whether or
/// not an instance runs yet. Marking an item twice does no harm, so an interrupted preload is simply run again.
public final class Preload implements AutoCloseable {
    private final Cluster cluster;
    private final Comparison comparison;
    private final Locator locator;
    private final Producer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    private final Callback onSent = (_, failure) -> {
        if (failure != null) {
            refusal.compareAndSet(null, failure);
        }
    };
    private long marked;
    private long unidentified;

    /// What was read.
    ///
    /// @param marked items written, repeats included
    public record Summary(long marked, long unidentified) {}

    private Preload(Cluster cluster, StoredSettings stored) {
        this.cluster = cluster;
        comparison = stored.comparison();
        locator = AppTopology.deduplicator(stored).locator(cluster.settings().applicationId());
        producer = new KafkaProducer<>(cluster.settings().producer());
    }

    /// Empty if the application has neither run nor been prepared.
    public static Optional<Preload> open(KafkaSettings kafka) {
        Cluster cluster = null;
        try {
            cluster = Cluster.connect(kafka);
            Optional<StoredSettings> stored = new SettingsTopic(cluster).read();
            if (stored.isPresent() && !stored.get().repartition()) {
                throw new IllegalArgumentException("application " + kafka.applicationId() + " runs with"
                        + " --no-repartition, and preload reaches the filter through the repartition topic; use a"
                        + " new --application-id without that option, or send the items through the input");
            }
            if (stored.isEmpty()
                    || cluster.find(cluster.own().repartition(), "Write").isEmpty()) {
                return Optional.empty();
            }
            var preload = new Preload(cluster, stored.get());
            cluster = null;
            return Optional.of(preload);
        } catch (KafkaException failure) {
            throw KafkaFailures.explain(failure, kafka, List.of());
        } finally {
            if (cluster != null) {
                cluster.close();
            }
        }
    }

    /// Refuses items that have another number of parts than the application's identity.
    public void requirePartCount(int parts) {
        if (parts != comparison.identityParts().size()) {
            throw new IllegalArgumentException("the application compares "
                    + comparison.identity().sources() + ", so an item has "
                    + comparison.identityParts().size() + " part(s), but these have " + parts
                    + "; give --column or --identity once for each part, in that order");
        }
    }

    /// Marks one item, given as the raw parts of the identity, as seen now. Null is an item with no identity.
    public void mark(@Nullable List<byte[]> parts) {
        mark(parts, System.currentTimeMillis());
    }

    /// Marks every committed record now in `topic`, each as seen at its own timestamp.
    public void markRecordsOf(String topic) {
        Identity<byte[], byte[]> identity = comparison.identity();
        try {
            if (cluster.find(topic).isEmpty()) {
                throw new IllegalArgumentException("--from-topic " + topic + ": there is no such topic at "
                        + cluster.settings().bootstrapServers() + "; check its name");
            }
            try (var reader = new TopicReader(cluster, topic)) {
                while (!reader.atEnd()) {
                    for (ConsumerRecord<byte[], byte[]> record : reader.next()) {
                        // The stream never remembers a tombstone.
                        if (record.value() != null) {
                            mark(
                                    identity.partsOf(record.key(), record.value(), record.headers()),
                                    RecordOrArrivalTime.of(record));
                        }
                    }
                }
            }
        } catch (KafkaException failure) {
            throw KafkaFailures.explain(failure, cluster.settings(), List.of(topic));
        }
    }

    /// Returns once the cluster has every item.
    public Summary finish() {
        producer.flush();
        throwIfRefused();
        return new Summary(marked, unidentified);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        cluster.close();
    }

    private void mark(@Nullable List<byte[]> parts, long timestamp) {
        Optional<ProducerRecord<byte[], byte[]>> envelope =
                parts == null ? Optional.empty() : locator.rememberOnly(parts, timestamp);
        if (envelope.isEmpty()) {
            unidentified++;
            return;
        }
        throwIfRefused();
        var _ = producer.send(envelope.get(), onSent);
        marked++;
    }

    private void throwIfRefused() {
        Exception failure = refusal.get();
        if (failure != null) {
            throw KafkaFailures.explain(failure, cluster.settings(), List.of());
        }
    }
}
