package io.bloomweir.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/// Where a record was read.
record Origin(String topic, int partition, long offset) {
    /// For a record that a punctuator made, or whose envelope does not say.
    static final Origin NONE = new Origin("", -1, -1);

    static Origin of(ProcessingContext context) {
        RecordMetadata position = context.recordMetadata().orElse(null);
        return position == null || position.topic() == null
                ? NONE
                : new Origin(position.topic(), position.partition(), position.offset());
    }

    /// One number for the topic and partition, by which a window's clock tells its sources apart. It is never 0.
    int source() {
        return (topic.hashCode() * 0x9E3779B1 + partition) << 1 | 1;
    }

    /// A record's headers, and why it was set aside in place of what an earlier de-duplicator said. They are a
    /// copy, since other branches of the topology hold the same record.
    Headers explain(Headers original, Outcome outcome) {
        Headers headers = new Record<>(null, null, 0, original).headers();
        boolean known = !topic.isEmpty();
        set(headers, Outcomes.REASON_HEADER, outcome.label());
        set(headers, Outcomes.SOURCE_TOPIC_HEADER, known ? topic : null);
        set(headers, Outcomes.SOURCE_PARTITION_HEADER, known ? partition : null);
        set(headers, Outcomes.SOURCE_OFFSET_HEADER, known ? offset : null);
        return headers;
    }

    private static void set(Headers headers, String name, @Nullable Object value) {
        headers.remove(name);
        if (value != null) {
            headers.add(name, value.toString().getBytes(UTF_8));
        }
    }
}
