package io.bloomweir.stream;

import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.errors.TaskMigratedException;

/// Kafka's own clients, with a guard against a way in which Kafka Streams 4.4 can skip input in any topology. Name this
/// class as `default.client.supplier`; the app does.
///
/// When a transaction times out, Streams marks its tasks corrupted, notes in each that its input must be rewound, and
/// asks for a rebalance. If that ends before the tasks have started again, they are replaced and the notes are lost. So
/// the request is turned into leaving the group, after which the consumer reads on from the committed offsets.
public final class RewindingClients implements KafkaClientSupplier {
    private static final String AFTER_CORRUPTION = "Active tasks corrupted";

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public void enforceRebalance(String reason) {
                if (AFTER_CORRUPTION.equals(reason)) {
                    throw new TaskMigratedException("Going back to the last commit, since tasks were corrupted");
                }
                super.enforceRebalance(reason);
            }
        };
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getRestoreConsumer(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }
}
