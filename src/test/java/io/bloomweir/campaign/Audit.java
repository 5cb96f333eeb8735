package io.bloomweir.campaign;

import io.bloomweir.testing.TestCluster;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/// The exact set: a `read_committed` reader that ticks off each item of the output.
final class Audit implements AutoCloseable {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final BitSet forwarded = new BitSet();
    private long repeats;

    Audit(TestCluster cluster, String topic) {
        consumer = cluster.consumer();
        consumer.assign(cluster.partitions(topic));
    }

    void readSome() {
        for (var record : consumer.poll(Duration.ofMillis(100))) {
            int item = Integer.parseInt(TestCluster.text(record.value()));
            if (forwarded.get(item)) {
                repeats++;
            }
            forwarded.set(item);
        }
    }

    boolean hasRead(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    /// How many of the first items have not come out.
    int missing(int items) {
        return items - forwarded.get(0, items).cardinality();
    }

    long repeats() {
        return repeats;
    }

    @Override
    public void close() {
        consumer.close();
    }
}
