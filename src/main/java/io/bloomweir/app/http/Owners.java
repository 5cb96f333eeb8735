package io.bloomweir.app.http;

import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.StreamsNotStartedException;
import org.apache.kafka.streams.state.HostInfo;

/// Which instance holds which partitions of the filter, as of the last assignment. No other address is ever asked.
final class Owners {
    record Owner(String host, int port, boolean self, List<Integer> active, List<Integer> standby) {
        HostInfo address() {
            return new HostInfo(host, port);
        }
    }

    private final KafkaStreams streams;
    private final String repartitionTopic;
    private final HostInfo self;

    Owners(KafkaStreams streams, String repartitionTopic, HostInfo self) {
        this.streams = streams;
        this.repartitionTopic = repartitionTopic;
        this.self = self;
    }

    /// Empty before the first assignment and once the instance is stopping.
    List<Owner> all() {
        List<StreamsMetadata> instances;
        try {
            instances = List.copyOf(streams.metadataForAllStreamsClients());
        } catch (StreamsNotStartedException | IllegalStateException _) {
            return List.of();
        }
        // With a repartition the input's partitions belong to the stateless first step, and say nothing of the filter.
        boolean repartitioned = instances.stream()
                .flatMap(instance -> instance.topicPartitions().stream())
                .anyMatch(source -> source.topic().equals(repartitionTopic));
        return instances.stream()
                .map(instance -> new Owner(
                        instance.host(),
                        instance.port(),
                        instance.hostInfo().equals(self),
                        numbers(instance.topicPartitions(), repartitioned),
                        numbers(instance.standbyTopicPartitions(), repartitioned)))
                .toList();
    }

    private List<Integer> numbers(Set<TopicPartition> sources, boolean repartitioned) {
        return sources.stream()
                .filter(source -> !repartitioned || source.topic().equals(repartitionTopic))
                .map(TopicPartition::partition)
                .distinct()
                .sorted()
                .toList();
    }
}
