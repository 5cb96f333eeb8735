package io.bloomweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps a record that its destination would refuse from stopping the app.
///
/// A refusal aborts the transaction, and every restart meets the same record again. So each record is held against its
/// topic's limits just before it is sent:
///
/// - A timestamp out of the topic's range becomes the time now, and the original goes in a header.
/// - If the headers that we added make the record too large, they are left off.
/// - A record that is still too large, or has no key for a compacted topic, goes to the undeliverable topic, whole and
///   in the same transaction.
///
/// This is a producer interceptor because the limits apply to the bytes as sent, and because it adds no node for every
/// ordinary record to pass through.
public final class Delivery implements ProducerInterceptor<byte[], byte[]> {
    /// The producer setting whose value is the [Destinations].
    static final String DESTINATIONS = "bloomweir.destinations";

    static final String TIMESTAMP_HEADER = "bloomweir-original-timestamp";
    static final String TOPIC_HEADER = "bloomweir-refused-by";
    private static final String OUR_HEADERS = "bloomweir";

    /// Allows for the broker's clock differing from ours, and for the time until it has the record.
    private static final long CLOCK_MARGIN_MILLIS = Duration.ofMinutes(5).toMillis();

    private static final long MILLIS_BETWEEN_WARNINGS = Duration.ofMinutes(1).toMillis();
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    /// @param setAside the topics whose records carry headers that we added
    record Destinations(Map<String, TopicLimits> limits, Set<String> setAside, String undeliverable) {}

    private Destinations destinations = new Destinations(Map.of(), Set.of(), "");
    private Compression compression = Compression.NONE;
    private long nextWarningAt;

    @Override
    public void configure(Map<String, ?> settings) {
        destinations = (Destinations) Objects.requireNonNull(settings.get(DESTINATIONS));
        if (settings.get(ProducerConfig.COMPRESSION_TYPE_CONFIG) instanceof String codec) {
            compression = Compression.of(codec.strip()).build();
        }
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        TopicLimits limits = destinations.limits().get(record.topic());
        if (limits == null) {
            return record;
        }
        if (limits.needsKey() && record.key() == null) {
            return divert(record, "it is compacted and the record has no key");
        }
        long now = System.currentTimeMillis();
        boolean inRange = record.timestamp() == null || inRange(record.timestamp(), now, limits);
        ProducerRecord<byte[], byte[]> timely = inRange
                ? record
                : copy(record, now, withHeader(record, TIMESTAMP_HEADER, String.valueOf(record.timestamp())));
        if (fits(timely, limits)) {
            return timely;
        }
        ProducerRecord<byte[], byte[]> bare = copy(record, timely.timestamp(), originalHeaders(record));
        return fits(bare, limits) ? bare : divert(record, "the record is over its max.message.bytes");
    }

    @Override
    public void close() {}

    private static boolean inRange(long timestamp, long now, TopicLimits limits) {
        long limit = timestamp > now ? limits.maxAheadMillis() : limits.maxBehindMillis();
        return limit == Long.MAX_VALUE || Math.abs(timestamp - now) <= limit - Math.min(CLOCK_MARGIN_MILLIS, limit / 2);
    }

    /// Whether a batch of this record alone fits: the producer splits a refused batch until it comes to that.
    private boolean fits(ProducerRecord<byte[], byte[]> record, TopicLimits limits) {
        Header[] headers = record.headers().toArray();
        long roughSize = 256L + length(record.key()) + length(record.value());
        for (Header header : headers) {
            roughSize += 10 + 3L * header.key().length() + length(header.value());
        }
        if (roughSize < limits.maxBytes() / 2) {
            return true;
        }
        var alone = new SimpleRecord(0, wrap(record.key()), wrap(record.value()), headers);
        return MemoryRecords.withRecords(compression, alone).sizeInBytes() <= limits.maxBytes();
    }

    private ProducerRecord<byte[], byte[]> divert(ProducerRecord<byte[], byte[]> record, String reason) {
        long now = System.currentTimeMillis();
        if (now >= nextWarningAt) {
            nextWarningAt = now + MILLIS_BETWEEN_WARNINGS;
            LOG.warn(
                    "Topic {} cannot take a record: {}. Such records are kept in topic {}",
                    record.topic(),
                    reason,
                    destinations.undeliverable());
        }
        List<Header> headers = withHeader(record, TOPIC_HEADER, record.topic());
        headers.add(header(TIMESTAMP_HEADER, String.valueOf(record.timestamp())));
        return new ProducerRecord<>(destinations.undeliverable(), null, now, record.key(), record.value(), headers);
    }

    private List<Header> originalHeaders(ProducerRecord<byte[], byte[]> record) {
        boolean weAddedSome = destinations.setAside().contains(record.topic());
        return Arrays.stream(record.headers().toArray())
                .filter(header -> !(weAddedSome && header.key().startsWith(OUR_HEADERS)))
                .toList();
    }

    private static List<Header> withHeader(ProducerRecord<byte[], byte[]> record, String name, String value) {
        List<Header> headers = new ArrayList<>(List.of(record.headers().toArray()));
        headers.add(header(name, value));
        return headers;
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(UTF_8));
    }

    private static ProducerRecord<byte[], byte[]> copy(
            ProducerRecord<byte[], byte[]> record, Long timestamp, List<Header> headers) {
        return new ProducerRecord<>(
                record.topic(), record.partition(), timestamp, record.key(), record.value(), headers);
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
        return bytes == null ? null : ByteBuffer.wrap(bytes);
    }
}
