package io.bloomweir.app;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/// Looks at the cluster for whatever would stop the app later, or have it forward repeats. Changes nothing.
final class StartChecks {
    private static final int COORDINATOR_MILLIS = 30_000;

    private final Cluster cluster;

    StartChecks(Cluster cluster) {
        this.cluster = cluster;
    }

    /// The partition count of each input, once every topic of the user's is known to exist and to be open to us.
    Map<String, Integer> userTopics(Topics topics) {
        Map<String, Integer> partitions = new TreeMap<>();
        for (String input : topics.inputs()) {
            partitions.put(
                    input, existing("--input", input, "Read").partitions().size());
        }
        topics.destinations().forEach((option, topic) -> existing(option, topic, "Write"));
        if (!topics.repartition() && Set.copyOf(partitions.values()).size() > 1) {
            throw new IllegalArgumentException("--no-repartition needs inputs with one partition count, or copies"
                    + " would not meet, but they have " + partitions + "; leave --no-repartition out");
        }
        return partitions;
    }

    Map<String, TopicLimits> limits(Iterable<String> topics) {
        Map<String, TopicLimits> limits = new HashMap<>();
        topics.forEach(topic -> limits.put(topic, cluster.limits(topic)));
        return limits;
    }

    /// Asks after a transaction that does not exist, which takes a coordinator and the right to see such ids.
    void transactions() {
        String applicationId = cluster.settings().applicationId();
        var options = new DescribeTransactionsOptions().timeoutMs(COORDINATOR_MILLIS);
        try {
            cluster.await(
                    cluster.admin()
                            .describeTransactions(Set.of(applicationId + "-check"), options)
                            .all(),
                    Acl.transactions(applicationId));
        } catch (TransactionalIdNotFoundException | UnsupportedVersionException _) {
            // The coordinator answered.
        } catch (TimeoutException none) {
            throw new IllegalStateException(
                    "the cluster has no transaction coordinator, which exactly-once needs; with fewer than three"
                            + " brokers, set their transaction.state.log.replication.factor and"
                            + " transaction.state.log.min.isr to 1",
                    none);
        }
    }

    /// Whether fingerprints have been stored. Ask before reading the settings, which are always written first.
    boolean holdsFingerprints() {
        return cluster.wasEverWritten(cluster.own().changelog())
                || cluster.wasEverWritten(cluster.own().repartition());
    }

    /// Kafka Streams would make a new, empty changelog, and every old item would pass again.
    void changelogSurvives() {
        OwnTopics own = cluster.own();
        boolean hasFiltered = cluster.committedOffsets().keySet().stream()
                .anyMatch(partition -> partition.topic().equals(own.repartition()));
        if (hasFiltered && cluster.find(own.changelog()).isEmpty()) {
            throw new IllegalArgumentException("topic " + own.changelog() + " is gone, and with it what has been"
                    + " seen; restore it, or start afresh with 'bloomweir reset' and then 'bloomweir preload"
                    + " --from-topic' of the output");
        }
    }

    /// Without Delete, Kafka Streams only logs that it cannot purge the topic, which then grows for ever.
    void repartitionTopic(int partitions, int neededBytes) {
        String topic = cluster.own().repartition();
        cluster.find(topic).ifPresent(found -> {
            requireAllowed(found, "Read");
            requireAllowed(found, "Write");
            requireAllowed(found, "Delete");
            if (found.partitions().size() != partitions) {
                throw new IllegalArgumentException(
                        "topic " + topic + " has " + found.partitions().size()
                                + " partitions but the filter has " + partitions
                                + "; start afresh with 'bloomweir reset', or choose another --application-id");
            }
            if (cluster.limits(topic).maxBytes() < neededBytes) {
                throw new IllegalArgumentException("topic " + topic + " is too small for the largest record that the"
                        + " input allows; raise its max.message.bytes to " + neededBytes);
            }
        });
    }

    private TopicDescription existing(String option, String topic, String operation) {
        if (cluster.own().all().contains(topic)) {
            throw new IllegalArgumentException(
                    option + " " + topic + " is a topic that the application keeps for itself; name another");
        }
        TopicDescription found = cluster.find(topic, operation)
                .orElseThrow(() -> new IllegalArgumentException(option + " " + topic + ": there is no such topic at "
                        + cluster.settings().bootstrapServers() + "; create it, or check its name"));
        requireAllowed(found, operation);
        return found;
    }

    /// Not every service that speaks Kafka reports operations. One that does lists Describe, which just succeeded.
    private static void requireAllowed(TopicDescription topic, String operation) {
        Set<AclOperation> allowed = topic.authorizedOperations();
        if (allowed != null
                && allowed.contains(AclOperation.DESCRIBE)
                && !allowed.contains(AclOperation.fromString(operation))) {
            throw Acl.topic(operation, topic.name()).missing();
        }
    }
}
