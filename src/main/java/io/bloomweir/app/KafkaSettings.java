package io.bloomweir.app;

import io.bloomweir.stream.Deduplicator;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.GroupProtocol;
import org.apache.kafka.streams.StreamsConfig;

/// Which cluster and application, and the user's Kafka settings laid over [KafkaDefaults].
///
/// Our own clients take their settings from [StreamsConfig], so a setting reaches them just as it reaches Kafka
/// Streams' clients, prefixes included. This is no record, since its `toString` would print passwords.
public final class KafkaSettings {
    private static final Pattern ADDRESS = Pattern.compile("(\\w+://)?(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}");
    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("^((main\\.|restore\\.|global\\.)?consumer|producer|admin)\\.");

    private final String applicationId;
    private final String bootstrapServers;
    private final Map<String, String> overrides;
    private final StreamsConfig config;

    /// Checks the settings without reaching for a broker.
    public KafkaSettings(String bootstrapServers, String applicationId, Map<String, String> overrides) {
        Topics.requireLegalName("--application-id", applicationId);
        for (String address : bootstrapServers.split(",", -1)) {
            if (!ADDRESS.matcher(address.strip()).matches()) {
                // The value is not repeated: one like user:password@host would show the password.
                throw new IllegalArgumentException(
                        "--bootstrap-servers is not a list of addresses; give HOST:PORT, such as localhost:9092");
            }
        }
        this.applicationId = applicationId;
        this.bootstrapServers = bootstrapServers;
        this.overrides = Map.copyOf(overrides);
        overrides.forEach(KafkaSettings::requireReadableLogin);
        Deduplicator.checkConfig(overrides);
        try {
            config = new StreamsConfig(streams());
            AdminClientConfig.configDef().parse(admin());
            ProducerConfig.configDef().parse(producer());
            ConsumerConfig.configDef().parse(consumer());
        } catch (ConfigException invalid) {
            throw new IllegalArgumentException("a Kafka setting is wrong: " + invalid.getMessage(), invalid);
        }
    }

    String applicationId() {
        return applicationId;
    }

    String bootstrapServers() {
        return bootstrapServers;
    }

    /// The user's settings that no Kafka client knows: misspelt, or meant for a plug-in.
    public List<String> unknownSettings() {
        Set<String> known = new HashSet<>(StreamsConfig.configDef().names());
        known.addAll(AdminClientConfig.configNames());
        known.addAll(ProducerConfig.configNames());
        known.addAll(ConsumerConfig.configNames());
        return overrides.keySet().stream()
                .filter(name -> !name.startsWith(StreamsConfig.TOPIC_PREFIX))
                .filter(name -> !name.startsWith(StreamsConfig.CLIENT_TAG_PREFIX) && !name.startsWith("bloomweir."))
                .filter(name -> !known.contains(withoutClientPrefix(name)))
                .sorted()
                .toList();
    }

    /// What the user gave for exactly this name.
    Optional<String> given(String name) {
        return Optional.ofNullable(overrides.get(name));
    }

    /// A fresh map for Kafka Streams, which the caller may add to.
    Map<String, Object> streams() {
        Map<String, Object> all = new HashMap<>(KafkaDefaults.streams());
        all.put(StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG, RecordOrArrivalTime.class);
        all.putAll(overrides);
        all.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId);
        all.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        // Streams checks the commit interval against this setting only under its prefixed name.
        all.computeIfAbsent(
                StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG),
                _ -> all.get(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG));
        return all;
    }

    Map<String, Object> admin() {
        return config.getAdminConfigs(clientId());
    }

    /// For a plain producer of bytes, outside any transaction, that gives up on a broker which stays away.
    Map<String, Object> producer() {
        Map<String, Object> settings = config.getProducerConfigs(clientId());
        settings.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.remove(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        return settings;
    }

    /// For a `read_committed` consumer of bytes that joins no group.
    Map<String, Object> consumer() {
        Map<String, Object> settings = config.getRestoreConsumerConfigs(clientId());
        settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        // Closing waits for the fetch in flight.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
        return settings;
    }

    /// The `topic.` settings, without their prefix.
    Map<String, String> internalTopicSettings() {
        Map<String, String> settings = new HashMap<>();
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((name, value) -> settings.put(name, value.toString()));
        return settings;
    }

    /// Empty for the broker's default.
    Optional<Short> replicationFactor() {
        return Optional.of(
                        config.getInt(StreamsConfig.REPLICATION_FACTOR_CONFIG).shortValue())
                .filter(factor -> factor > 0);
    }

    String guarantee() {
        return config.getString(StreamsConfig.PROCESSING_GUARANTEE_CONFIG);
    }

    boolean exactlyOnce() {
        return guarantee().equals(StreamsConfig.EXACTLY_ONCE_V2);
    }

    boolean classicGroupProtocol() {
        return GroupProtocol.of(config.getString(StreamsConfig.GROUP_PROTOCOL_CONFIG)) == GroupProtocol.CLASSIC;
    }

    /// The consumer's setting. Under the streams protocol the broker has its own, by default longer.
    Duration sessionTimeout() {
        String name = ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG;
        Object millis = config.getMainConsumerConfigs(applicationId, clientId(), 0)
                .getOrDefault(name, ConsumerConfig.configDef().defaultValues().get(name));
        return Duration.ofMillis((Integer) ConfigDef.parseType(name, millis, ConfigDef.Type.INT));
    }

    private String clientId() {
        return given(StreamsConfig.CLIENT_ID_CONFIG).orElse(applicationId) + "-bloomweir";
    }

    /// Kafka's own complaint about a JAAS line quotes the word it stumbled on, which may be the password.
    private static void requireReadableLogin(String name, String value) {
        if (withoutClientPrefix(name).equals(SaslConfigs.SASL_JAAS_CONFIG)) {
            try {
                JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(value)));
            } catch (RuntimeException _) {
                throw new IllegalArgumentException(name + " cannot be used; write it with the quotes and the"
                        + " semicolon, as in: org.apache.kafka.common.security.plain.PlainLoginModule required"
                        + " username=\"NAME\" password=\"PASSWORD\";");
            }
        }
    }

    private static String withoutClientPrefix(String name) {
        return CLIENT_PREFIX.matcher(name).replaceFirst("");
    }
}
