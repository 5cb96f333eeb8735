package io.bloomweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;

/// The compacted topic `ID-settings`, whose first record holds the application's [StoredSettings].
///
/// Instances that start together each append a record and then all read the first. Every record has a key of its own,
/// since under a shared key compaction would keep the last.
final class SettingsTopic {
    private final Cluster cluster;
    private final String topic;

    SettingsTopic(Cluster cluster) {
        this.cluster = cluster;
        topic = cluster.own().settings();
    }

    /// Empty before the first start.
    Optional<StoredSettings> read() {
        return cluster.find(topic).isEmpty() ? Optional.empty() : readFirst();
    }

    /// Stores `proposed` unless another instance was first, and returns what is stored.
    StoredSettings storeUnlessPresent(StoredSettings proposed) {
        byte[] encoded = proposed.encode();
        cluster.createIfAbsent(topic, 1, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
        if (cluster.limits(topic).expires()) {
            throw new IllegalArgumentException("topic " + topic + " would in time delete the settings that it holds;"
                    + " set its cleanup.policy to compact");
        }
        try (var producer = new KafkaProducer<byte[], byte[]>(cluster.settings().producer())) {
            byte[] key = UUID.randomUUID().toString().getBytes(UTF_8);
            cluster.await(producer.send(new ProducerRecord<>(topic, 0, key, encoded)), Acl.topic("Write", topic));
        }
        return readFirst().orElseThrow(() -> new IllegalStateException("topic " + topic + " was emptied; try again"));
    }

    private Optional<StoredSettings> readFirst() {
        try (var reader = new TopicReader(cluster, topic)) {
            while (!reader.atEnd()) {
                List<ConsumerRecord<byte[], byte[]>> records = reader.next();
                if (!records.isEmpty()) {
                    return Optional.of(decode(records.getFirst()));
                }
            }
            return Optional.empty();
        }
    }

    private StoredSettings decode(ConsumerRecord<byte[], byte[]> record) {
        try {
            return StoredSettings.decode(Objects.requireNonNullElse(record.value(), new byte[0]));
        } catch (IllegalArgumentException unreadable) {
            throw new IllegalArgumentException(
                    "the first record of topic " + topic + " cannot be read: " + unreadable.getMessage()
                            + ". Run the release that wrote it, or choose another --application-id",
                    unreadable);
        }
    }
}
