package io.bloomweir.app;

import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;

/// What a topic's broker demands of a record.
///
/// @param maxBytes the largest batch, after compression
/// @param maxAheadMillis how far ahead of the broker's clock a timestamp may be; `Long.MAX_VALUE` for any
/// @param needsKey whether the topic is compacted, and so refuses a null key
/// @param expires whether the topic deletes old records
/// @param knowsTimestampLimits whether the broker has the settings for the two limits, as it does since Kafka 3.6
record TopicLimits(
        int maxBytes,
        long maxAheadMillis,
        long maxBehindMillis,
        boolean needsKey,
        boolean expires,
        boolean knowsTimestampLimits) {
    private static final String BROKER_DEFAULT_MAX_BYTES = "1048588";

    static TopicLimits of(Config config) {
        String policy = value(config, TopicConfig.CLEANUP_POLICY_CONFIG).orElse(TopicConfig.CLEANUP_POLICY_DELETE);
        return new TopicLimits(
                Integer.parseInt(
                        value(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG).orElse(BROKER_DEFAULT_MAX_BYTES)),
                timestampLimit(config, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG),
                timestampLimit(config, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
                policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                policy.contains(TopicConfig.CLEANUP_POLICY_DELETE)
                        && !value(config, TopicConfig.RETENTION_MS_CONFIG).equals(Optional.of("-1")),
                value(config, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG).isPresent());
    }

    /// A broker that stamps records itself does not look at their timestamps.
    private static long timestampLimit(Config config, String name) {
        boolean stampsItself =
                value(config, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG).equals(Optional.of("LogAppendTime"));
        return value(config, name)
                .filter(_ -> !stampsItself)
                .map(Long::parseLong)
                .orElse(Long.MAX_VALUE);
    }

    private static Optional<String> value(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }
}
