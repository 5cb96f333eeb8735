package io.bloomweir.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.testing.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalBrokerIT {
    @Test
    void keepsCommittedRecordsThroughARestart() {
        try (var cluster = TestCluster.start(Map.of())) {
            String topic = cluster.newTopic("t", 1);
            try (var producer = cluster.producer(Map.of("transactional.id", "t"))) {
                producer.initTransactions();
                producer.beginTransaction();
                TestCluster.get(producer.send(TestCluster.record(topic, 0, null, "kept")));
                producer.commitTransaction();
            }
            cluster.broker().stop();
            cluster.broker().restart();
            assertThat(cluster.readValues(topic)).containsExactly("kept");
        }
    }
}
