package io.bloomweir.app;

import static java.util.Map.entry;

import io.bloomweir.stream.RewindingClients;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;

/// The Kafka Streams settings in which the app differs from Kafka's own defaults. Any of them can be overridden.
public final class KafkaDefaults {
    // Client settings carry no prefix, so that a user's setting wins whether or not it has one.
    private static final Map<String, String> STREAMS = Map.ofEntries(
            entry(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2),
            entry(StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG, RewindingClients.class.getName()),
            entry(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, "500"),
            entry(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(256 << 10)),
            entry(ProducerConfig.LINGER_MS_CONFIG, "20"),
            // When an instance dies, its partitions wait for the first and the output's readers for the second.
            entry(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, "15000"),
            entry(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, "20000"),
            entry(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "10000"),
            // No answer depends on the order of inputs, and waiting for one costs a look at the lag for every record.
            entry(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, "-1"),
            // Also under at-least-once: an aborted record must not be remembered, and so hide its committed copy.
            entry(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"),
            // Small enough for the repartition topic to be purged soon; hosted Kafka refuses less than 50 MiB.
            entry(StreamsConfig.topicPrefix(TopicConfig.SEGMENT_BYTES_CONFIG), String.valueOf(64 << 20)));

    private KafkaDefaults() {}

    /// The settings, unmodifiable. Add an application id and the bootstrap servers.
    public static Map<String, String> streams() {
        return STREAMS;
    }
}
