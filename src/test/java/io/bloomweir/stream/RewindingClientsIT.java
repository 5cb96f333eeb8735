package io.bloomweir.stream;

import static io.bloomweir.stream.Deployment.items;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.identity.Identity;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.processor.TaskId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewindingClientsIT {
    /// Kafka Streams throws the same exception when a transaction times out. The loss is a race, hence many tries.
    @Test
    void aCorruptedTaskSkipsNoInput(@TempDir Path state) {
        Set<String> struck = ConcurrentHashMap.newKeySet();
        Identity<String, String> failingOnce = Identity.of((_, value) -> {
            if (value.endsWith("7") && struck.add(value)) {
                throw new TaskCorruptedException(Set.of(new TaskId(0, 0)));
            }
            return value;
        });
        try (var app = new Deployment(1)) {
            var seen = Deduplicator.named("seen", failingOnce).withExpectedItems(1000);
            app.start(seen.withoutRepartition(), state, Map.of());

            app.process(items(0, 200));

            assertThat(struck).hasSize(20);
            assertThat(app.forwarded()).isEqualTo(items(0, 200));
        }
    }
}
