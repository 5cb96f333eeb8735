package io.bloomweir.app;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;

/// Makes an application forget everything, by deleting its own topics and its group.
public final class Reset {
    /// What a reset will delete.
    ///
    /// @param deletesGroup whether the group goes too, and with it the position in the input
    /// @param keptTopic the undeliverable topic, if it holds records: they exist nowhere else
    public record Plan(List<String> topics, boolean deletesGroup, Optional<String> keptTopic) {}

    private final Cluster cluster;
    private final String group;

    private Reset(Cluster cluster) {
        this.cluster = cluster;
        group = cluster.settings().applicationId();
    }

    /// Shows the plan to `approval`, which throws to call it off, and carries it out. False if nothing was stored.
    public static boolean run(KafkaSettings kafka, boolean keepOffsets, Consumer<Plan> approval) {
        try (var cluster = Cluster.connect(kafka)) {
            var reset = new Reset(cluster);
            Plan plan = reset.plan(keepOffsets);
            if (plan.topics().isEmpty()) {
                return false;
            }
            approval.accept(plan);
            // An instance may have started while the user thought it over.
            reset.plan(keepOffsets);
            reset.carryOut(plan);
            return true;
        } catch (KafkaException failure) {
            throw KafkaFailures.explain(failure, kafka, List.of());
        }
    }

    private Plan plan(boolean keepOffsets) {
        OwnTopics own = cluster.own();
        // This comes first because the list of groups silently leaves out one that we may not see.
        Map<TopicPartition, Long> committed = cluster.committedOffsets();
        Optional<GroupListing> listed =
                cluster.await(cluster.admin().listGroups().all(), Acl.group("Read", group)).stream()
                        .filter(listing -> listing.groupId().equals(group))
                        .findAny();
        Set<GroupState> idle = Set.of(GroupState.EMPTY, GroupState.DEAD);
        if (listed.flatMap(GroupListing::groupState)
                .filter(state -> !idle.contains(state))
                .isPresent()) {
            throw stillRunning();
        }
        if (keepOffsets) {
            requireNothingInFlight(committed);
        }
        Optional<String> kept = Optional.of(own.undeliverable()).filter(cluster::wasEverWritten);
        // The settings go last, so that a reset which is cut short never leaves fingerprints without their seed.
        List<String> topics =
                new ArrayList<>(List.of(own.repartition(), own.changelog(), own.undeliverable(), own.settings()));
        kept.ifPresent(topics::remove);
        topics.removeIf(topic -> cluster.find(topic, "Delete").isEmpty());
        return new Plan(List.copyOf(topics), listed.isPresent() && !keepOffsets, kept);
    }

    /// Records between the input and the filter would be lost: the input's offsets are already past them.
    private void requireNothingInFlight(Map<TopicPartition, Long> committed) {
        String topic = cluster.own().repartition();
        try (var reader = new TopicReader(cluster, topic, committed)) {
            while (!reader.atEnd()) {
                if (!reader.next().isEmpty()) {
                    throw new IllegalArgumentException("--keep-offsets would lose the records that wait in topic "
                            + topic + "; pause the producers and run the application until it has caught up,"
                            + " or leave --keep-offsets out");
                }
            }
        }
    }

    private void carryOut(Plan plan) {
        if (plan.deletesGroup()) {
            try {
                cluster.await(
                        cluster.admin().deleteConsumerGroups(List.of(group)).all(), Acl.group("Delete", group));
            } catch (GroupNotEmptyException _) {
                throw stillRunning();
            } catch (GroupIdNotFoundException _) {
                // It expired meanwhile.
            }
        }
        for (String topic : plan.topics()) {
            cluster.await(cluster.admin().deleteTopics(List.of(topic)).all(), Acl.topic("Delete", topic));
        }
    }

    private IllegalArgumentException stillRunning() {
        return new IllegalArgumentException("instances of " + group + " are still running; stop them all first."
                + " One that crashed counts as running until its session times out, within a minute by default");
    }
}
