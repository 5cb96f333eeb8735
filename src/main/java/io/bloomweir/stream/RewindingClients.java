package io.bloomweir.stream;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.errors.TaskMigratedException;

/// Kafka's own clients, changed so that after a time-out Kafka Streams rejoins its group and reads on from the last
/// commit. Name this class as `default.client.supplier`; the app does.
///
/// Left alone, Streams 4.4 marks tasks corrupted at a time-out and revives them, which breaks exactly-once in any
/// topology in two ways. It first commits the open transaction without those tasks' offsets, so their output repeats.
/// And it asks for a rebalance; if that ends before the tasks have started again, their input is never rewound.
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
        return new FencedByTimeOuts(config);
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    /// Streams answers a fenced producer by dropping it and all that was not committed.
    private static final class FencedByTimeOuts extends KafkaProducer<byte[], byte[]> {
        private boolean timedOut;

        FencedByTimeOuts(Map<String, Object> config) {
            super(config, new ByteArraySerializer(), new ByteArraySerializer());
        }

        @Override
        public List<PartitionInfo> partitionsFor(String topic) {
            try {
                return super.partitionsFor(topic);
            } catch (TimeoutException e) {
                timedOut = true; // Streams would take any other exception from here as fatal.
                throw e;
            }
        }

        @Override
        public void sendOffsetsToTransaction(
                Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
            fenceAfterTimeOut(() -> super.sendOffsetsToTransaction(offsets, group));
        }

        @Override
        public void commitTransaction() {
            fenceAfterTimeOut(super::commitTransaction);
        }

        private void fenceAfterTimeOut(Runnable commitStep) {
            try {
                if (!timedOut) {
                    commitStep.run();
                    return;
                }
            } catch (KafkaException e) {
                // A send that timed out shows here, as the cause of the transaction's failure.
                timedOut = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                        .anyMatch(TimeoutException.class::isInstance);
                if (!timedOut) {
                    throw e;
                }
            }
            throw new ProducerFencedException("Going back to the last commit, since Kafka did not answer in time");
        }
    }
}
