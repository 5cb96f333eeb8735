package io.bloomweir.app;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/// Reads the committed records that a topic holds when the reader is opened. It joins no group.
final class TopicReader implements AutoCloseable {
    /// Longer than a transaction of ours can stay open and hide the records behind it.
    private static final Duration LONGEST_STALL = Duration.ofSeconds(90);

    private final String topic;
    private final Map<TopicPartition, Long> unreadEnds;
    private final Consumer<byte[], byte[]> consumer;
    private long positionSum = -1;
    private Instant lastProgress = Instant.now();

    TopicReader(Cluster cluster, String topic) {
        this(cluster, topic, Map.of());
    }

    /// Starts at `offsets` in the partitions that have one, and at the beginning of the others.
    TopicReader(Cluster cluster, String topic, Map<TopicPartition, Long> offsets) {
        this.topic = topic;
        unreadEnds = new HashMap<>(cluster.endOffsets(topic));
        consumer = new KafkaConsumer<>(cluster.settings().consumer());
        consumer.assign(unreadEnds.keySet());
        offsets.forEach((partition, offset) -> {
            if (unreadEnds.containsKey(partition)) {
                consumer.seek(partition, offset);
            }
        });
    }

    boolean atEnd() {
        long sum = 0;
        for (TopicPartition partition : consumer.assignment()) {
            long position = consumer.position(partition);
            sum += position;
            if (position >= unreadEnds.getOrDefault(partition, Long.MAX_VALUE)) {
                unreadEnds.remove(partition);
                consumer.pause(List.of(partition));
            }
        }
        if (sum != positionSum) {
            positionSum = sum;
            lastProgress = Instant.now();
        } else if (lastProgress.plus(LONGEST_STALL).isBefore(Instant.now())) {
            throw new IllegalStateException("topic " + topic + " gave no records for " + LONGEST_STALL.toSeconds()
                    + " s: its broker is away, or a transaction on it is still open; try again");
        }
        return unreadEnds.isEmpty();
    }

    /// Some more records, or none yet.
    List<ConsumerRecord<byte[], byte[]>> next() {
        var polled = consumer.poll(Duration.ofMillis(100));
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(polled.count());
        for (TopicPartition partition : polled.partitions()) {
            long end = Objects.requireNonNull(unreadEnds.get(partition));
            polled.records(partition).stream()
                    .takeWhile(record -> record.offset() < end)
                    .forEach(records::add);
        }
        return records;
    }

    @Override
    public void close() {
        consumer.close();
    }
}
