package io.bloomweir.stream;

import static io.bloomweir.stream.Deployment.items;
import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bloomweir.identity.Identity;
import io.bloomweir.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.TaskId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RewindingClientsIT {
    @TempDir
    Path state;

    @ParameterizedTest
    @ValueSource(strings = {"classic", "streams"})
    void anOutageLongerThanACommitMayTakeLosesAndRepeatsNothing(String protocol) throws InterruptedException {
        var settings = Map.of("group.protocol", protocol, "commit.interval.ms", "2000", "max.block.ms", "1500");
        try (var cluster = TestCluster.start(Map.of());
                var app = new Deployment(cluster, "outage", 1)) {
            app.start(Driver.BY_VALUE.withoutRepartition(), state, settings);
            app.process(items(0, 100));
            long committedEnd = endOfOutput(app);
            cluster.sendValues(app.input, items(50, 200));
            await().atMost(PATIENCE).until(() -> endOfOutput(app) >= committedEnd + 100);

            cluster.broker().stop();
            Thread.sleep(Duration.ofSeconds(5));
            cluster.broker().restart();

            app.process(items(150, 300));
            assertThat(app.forwarded()).isEqualTo(items(0, 300));
        }
    }

    /// Each failure comes outside a transaction. The loss would be a race, hence the many tries.
    @Test
    void aCorruptedTaskSkipsNoInput() {
        Set<String> struck = ConcurrentHashMap.newKeySet();
        Identity<String, String> failingOnce = Identity.of((_, value) -> {
            if (value.endsWith("0") && struck.add(value)) {
                throw new TaskCorruptedException(Set.of(new TaskId(0, 0)));
            }
            return value;
        });
        try (var app = new Deployment(1)) {
            app.start(
                    Deduplicator.named("seen", failingOnce)
                            .withExpectedItems(1000)
                            .withoutRepartition(),
                    state);

            for (int first = 0; first < 200; first += 10) {
                app.process(items(first, first + 10));
            }

            assertThat(struck).hasSize(20);
            assertThat(app.forwarded()).isEqualTo(items(0, 200));
        }
    }

    @Test
    void aTransactionInWhichASendTimedOutCannotBeCommitted() {
        TestCluster cluster = TestCluster.shared();
        String topic = cluster.newTopic("out", 1);
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", cluster.bootstrapServers(), "transactional.id", topic, "max.block.ms", 3000);
        try (Producer<byte[], byte[]> producer = new RewindingClients().getProducer(settings)) {
            producer.initTransactions();
            producer.beginTransaction();
            TestCluster.get(producer.send(new ProducerRecord<>(topic, new byte[1])));

            assertThatThrownBy(() -> producer.partitionsFor("absent")).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
        }
        assertThat(cluster.readCommitted(topic)).isEmpty();
    }

    private static long endOfOutput(Deployment app) {
        return app.cluster.endOffsets(app.output).values().iterator().next();
    }
}
