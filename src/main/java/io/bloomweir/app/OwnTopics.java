package io.bloomweir.app;

import io.bloomweir.identity.Identity;
import io.bloomweir.stream.Deduplicator;
import java.util.List;

/// The names of the topics that an application creates for itself.
///
/// @param undeliverable holds the rare record that its destination's broker would refuse; see [Delivery]
record OwnTopics(String settings, String repartition, String changelog, String undeliverable) {
    static OwnTopics of(String applicationId) {
        var named = Deduplicator.named(AppTopology.NAME, Identity.<byte[], byte[]>value());
        return new OwnTopics(
                applicationId + "-settings",
                named.repartitionTopic(applicationId),
                named.changelogTopic(applicationId),
                applicationId + "-undeliverable");
    }

    List<String> all() {
        return List.of(settings, repartition, changelog, undeliverable);
    }
}
