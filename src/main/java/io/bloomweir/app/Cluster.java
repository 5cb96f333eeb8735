package io.bloomweir.app;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/// The questions that the app puts to a cluster. A call that is not allowed names the ACL that it needs.
final class Cluster implements AutoCloseable {
    /// Kafka's own time-out is a minute, which is long to wait for news of a mistyped address.
    private static final int FIRST_CONTACT_MILLIS = 8_000;

    private static final Duration TOPIC_PROPAGATION = Duration.ofSeconds(30);

    private final KafkaSettings settings;
    private final OwnTopics own;
    private final Admin admin;

    private Cluster(KafkaSettings settings, Admin admin) {
        this.settings = settings;
        this.admin = admin;
        own = OwnTopics.of(settings.applicationId());
    }

    /// Returns once a broker has answered.
    static Cluster connect(KafkaSettings settings) {
        Admin admin;
        try {
            admin = Admin.create(settings.admin());
        } catch (KafkaException failure) {
            throw KafkaFailures.ofNewClient(failure, settings);
        }
        var cluster = new Cluster(settings, admin);
        try {
            get(cluster.ping());
            return cluster;
        } catch (RuntimeException failure) {
            cluster.close();
            throw failure instanceof TimeoutException ? KafkaFailures.unreachable(settings, failure) : failure;
        }
    }

    /// Fails with a [TimeoutException] if no broker answers soon.
    Future<?> ping() {
        var options = new DescribeClusterOptions();
        if (!settings.admin().containsKey(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG)) {
            options.timeoutMs(FIRST_CONTACT_MILLIS);
        }
        return admin.describeCluster(options).clusterId();
    }

    KafkaSettings settings() {
        return settings;
    }

    OwnTopics own() {
        return own;
    }

    Admin admin() {
        return admin;
    }

    /// Empty if there is no such topic. `operation` is what the caller means to do with it.
    Optional<TopicDescription> find(String topic, String operation) {
        var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        try {
            var described = admin.describeTopics(List.of(topic), options).allTopicNames();
            return Optional.ofNullable(
                    await(described, Acl.topic(operation, topic)).get(topic));
        } catch (UnknownTopicOrPartitionException _) {
            return Optional.empty();
        }
    }

    Optional<TopicDescription> find(String topic) {
        return find(topic, "Read");
    }

    TopicLimits limits(String topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return TopicLimits.of(onceKnown(() -> await(
                Objects.requireNonNull(
                        admin.describeConfigs(List.of(resource)).values().get(resource)),
                Acl.topic("DescribeConfigs", topic))));
    }

    /// Empty if there is no such topic.
    Map<TopicPartition, Long> endOffsets(String topic) {
        Map<TopicPartition, OffsetSpec> latest = find(topic).stream()
                .flatMap(description -> description.partitions().stream())
                .collect(toMap(info -> new TopicPartition(topic, info.partition()), _ -> OffsetSpec.latest()));
        return await(admin.listOffsets(latest).all(), Acl.topic("Read", topic)).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
    }

    boolean wasEverWritten(String topic) {
        return endOffsets(topic).values().stream().anyMatch(end -> end > 0);
    }

    /// The offsets that the application's group has committed.
    Map<TopicPartition, Long> committedOffsets() {
        String group = settings.applicationId();
        var offsets = admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata();
        return await(offsets, Acl.group("Read", group)).entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    /// Returns once the topic can be described.
    void createIfAbsent(String topic, int partitions, Map<String, String> topicSettings) {
        if (find(topic, "Create").isPresent()) {
            return;
        }
        var wanted = new NewTopic(topic, Optional.of(partitions), settings.replicationFactor()).configs(topicSettings);
        try {
            await(admin.createTopics(Set.of(wanted)).all(), Acl.topic("Create", topic));
        } catch (TopicExistsException _) {
            // Another instance was first.
        } catch (KafkaException refused) {
            throw new IllegalStateException(
                    "cannot create topic " + topic + ": " + refused.getMessage()
                            + " (-X replication.factor and -X topic.NAME=VALUE shape it)",
                    refused);
        }
        onceKnown(() -> find(topic).orElseThrow(() -> new UnknownTopicOrPartitionException("no topic " + topic)));
    }

    /// The result of a call that needs this ACL.
    <T> T await(Future<T> call, Acl needed) {
        try {
            return get(call);
        } catch (AuthorizationException _) {
            throw needed.missing();
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /// A new topic takes a moment to reach every broker.
    private static <T> T onceKnown(Supplier<T> question) {
        Instant deadline = Instant.now().plus(TOPIC_PROPAGATION);
        while (true) {
            try {
                return question.get();
            } catch (UnknownTopicOrPartitionException notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notYet;
                }
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        }
    }

    private static <T> T get(Future<T> call) {
        try {
            return call.get();
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof KafkaException cause ? cause : new KafkaException(failed.getCause());
        }
    }
}
