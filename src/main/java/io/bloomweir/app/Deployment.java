package io.bloomweir.app;

import io.bloomweir.filter.Fingerprint;
import io.bloomweir.stream.Deduplicator;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/// An application made ready on its cluster: checked, its settings stored and its own topics created.
///
/// Every check that can refuse the user's settings comes before the first write, so a refused start stores nothing.
public final class Deployment {
    /// The envelope, or the headers of an undeliverable record, with room to spare.
    private static final int ADDED_BYTES = 16 << 10;

    /// A record that was compressed on the input may be far larger here. This is the most that hosted Kafka allows.
    private static final int ROOMY_BYTES = 8 << 20;

    /// Kafka's default for `buffer.memory`, which one record must fit.
    private static final int PRODUCER_BUFFER_BYTES = 32 << 20;

    private final Cluster cluster;
    private final Topics topics;
    private final Map<String, Integer> inputPartitions;
    private final Map<String, TopicLimits> destinationLimits;
    private final int largestRecord;
    private final Map<String, String> lenientLimits = new HashMap<>();
    private final StoredSettings stored;
    private final Deduplicator<byte[], byte[]> deduplicator;

    /// Does all that the first `run` does to the cluster, short of processing. After this `preload` can run.
    public static void prepare(KafkaSettings kafka, DedupSettings dedup, Topics topics) {
        try (var cluster = Cluster.connect(kafka)) {
            var _ = new Deployment(cluster, dedup, topics);
        } catch (KafkaException failure) {
            throw KafkaFailures.explain(failure, kafka, topics.inputs());
        }
    }

    Deployment(Cluster cluster, DedupSettings dedup, Topics topics) {
        this.cluster = cluster;
        this.topics = topics;
        var checks = new StartChecks(cluster);
        inputPartitions = checks.userTopics(topics);
        destinationLimits = checks.limits(topics.destinations().values());
        var inputLimits = checks.limits(topics.inputs()).values();
        largestRecord = (int) Math.min(
                Integer.MAX_VALUE,
                (long) inputLimits.stream()
                                .mapToInt(TopicLimits::maxBytes)
                                .max()
                                .orElseThrow()
                        + ADDED_BYTES);
        lenientLimits.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(Math.max(ROOMY_BYTES, largestRecord)));
        if (inputLimits.stream().allMatch(TopicLimits::knowsTimestampLimits)) {
            lenientLimits.put(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE));
            lenientLimits.put(TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE));
        }

        var settingsTopic = new SettingsTopic(cluster);
        Optional<StoredSettings> found = readUnlessLost(settingsTopic, checks);
        StoredSettings wanted = wanted(dedup, found);
        found.ifPresent(settings -> requireNoConflict(settings, wanted));
        var unseeded = AppTopology.deduplicator(dedup, wanted);
        unseeded.checkMemory(dedup.instances());
        checks.changelogSurvives();
        checks.repartitionTopic(wanted.partitions(), largestRecord);
        if (cluster.settings().exactlyOnce()) {
            checks.transactions();
        }

        stored = found.orElseGet(() -> settingsTopic.storeUnlessPresent(wanted));
        requireNoConflict(stored, wanted(dedup, Optional.of(stored)));
        deduplicator = AppTopology.following(stored, unseeded);
        createOwnTopics();
        checks.repartitionTopic(stored.partitions(), largestRecord);
    }

    int partitions() {
        return stored.partitions();
    }

    /// The partition count of each input, in the order of their names.
    Map<String, Integer> inputPartitions() {
        return inputPartitions;
    }

    Deduplicator<byte[], byte[]> deduplicator() {
        return deduplicator;
    }

    Topology topology() {
        return AppTopology.build(deduplicator, topics);
    }

    /// The settings for Kafka Streams, with those added that let any record of the input through.
    Map<String, Object> streamsSettings() {
        Map<String, Object> settings = cluster.settings().streams();
        lenientLimits.forEach((name, value) -> settings.putIfAbsent(StreamsConfig.topicPrefix(name), value));
        // The producer measures a record before compression, so it is left to the broker to refuse one.
        int requestBytes = Math.max(PRODUCER_BUFFER_BYTES, largestRecord);
        settings.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, requestBytes);
        settings.putIfAbsent(ProducerConfig.BUFFER_MEMORY_CONFIG, (long) requestBytes);

        String interceptors = ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
        Object usersOwn = cluster.settings().producer().get(interceptors);
        settings.put(
                StreamsConfig.producerPrefix(interceptors),
                (usersOwn == null ? "" : usersOwn + ",") + Delivery.class.getName());
        settings.put(
                StreamsConfig.producerPrefix(Delivery.DESTINATIONS),
                new Delivery.Destinations(
                        destinationLimits,
                        Set.copyOf(topics.setAside().values()),
                        cluster.own().undeliverable()));
        return settings;
    }

    private Optional<StoredSettings> readUnlessLost(SettingsTopic settingsTopic, StartChecks checks) {
        boolean holdsFingerprints = checks.holdsFingerprints();
        Optional<StoredSettings> found = settingsTopic.read();
        if (found.isEmpty() && holdsFingerprints) {
            throw new IllegalArgumentException(
                    "topic " + cluster.own().settings() + " is gone or empty, and without"
                            + " its seed the fingerprints in " + cluster.own().changelog()
                            + " cannot be read; restore it,"
                            + " or start afresh with 'bloomweir reset' and then 'bloomweir preload --from-topic' of the output");
        }
        return found;
    }

    private StoredSettings wanted(DedupSettings dedup, Optional<StoredSettings> found) {
        int ofInput = Collections.max(inputPartitions.values());
        int partitions = topics.repartition()
                ? topics.partitions()
                        .orElse(found.map(StoredSettings::partitions).orElse(ofInput))
                : ofInput;
        return new StoredSettings(dedup.comparison(), partitions, topics.repartition(), Fingerprint.randomSeed());
    }

    private void requireNoConflict(StoredSettings stored, StoredSettings wanted) {
        List<String> conflicts = stored.conflictsWith(wanted);
        if (!conflicts.isEmpty()) {
            throw new IllegalArgumentException("these settings would misread what application "
                    + cluster.settings().applicationId() + " has stored: " + String.join("; ", conflicts)
                    + ". Go back to the old ones, choose another --application-id, or forget everything with"
                    + " 'bloomweir reset'");
        }
    }

    /// Kafka Streams would create the repartition topic, but `preload` may need it sooner.
    private void createOwnTopics() {
        Map<String, String> settings = new HashMap<>(lenientLimits);
        settings.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
        settings.put(TopicConfig.RETENTION_BYTES_CONFIG, "-1");
        settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        settings.putAll(cluster.settings().internalTopicSettings());
        // A compacted topic would refuse null keys, and merge records that share one.
        settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
        if (stored.repartition()) {
            cluster.createIfAbsent(cluster.own().repartition(), stored.partitions(), settings);
        }
        cluster.createIfAbsent(cluster.own().undeliverable(), 1, settings);
    }
}
