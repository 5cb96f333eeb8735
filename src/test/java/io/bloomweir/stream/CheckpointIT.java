package io.bloomweir.stream;

import static io.bloomweir.stream.Deployment.items;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.stream.Deployment.Instance;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointIT {
    private static final Deduplicator<String, String> SEEN = Driver.BY_VALUE.withoutRepartition();

    @TempDir
    Path state;

    private int sent;

    @ParameterizedTest
    @ValueSource(strings = {"exactly_once_v2", "at_least_once"})
    void whateverHappensToTheFileNothingIsLostOrRepeated(String guarantee) throws IOException {
        var settings = Map.of("processing.guarantee", guarantee);
        try (var app = new Deployment(1)) {
            Path file = state.resolve(app.id).resolve("0_0/seen.filter");
            runWithMore(app, SEEN, settings, 20_000);
            byte[] stale = Files.readAllBytes(file);

            assertThat(runWithMore(app, SEEN, settings, 20_000))
                    .as("records read after a clean stop")
                    .isEqualTo(1);

            Files.write(file, stale);
            long tail = runWithMore(app, SEEN, settings, 100);

            Files.delete(file);
            assertThat(runWithMore(app, SEEN, settings, 100))
                    .as("records read with no file")
                    .isGreaterThan(tail + 2);

            Files.write(file, Arrays.copyOf(stale, stale.length / 2));
            runWithMore(app, SEEN, settings, 100);

            stale[stale.length / 3] ^= 1;
            Files.write(file, stale);
            runWithMore(app, SEEN, settings, 100);

            runWithMore(app, SEEN.withExpectedItems(300).withFalseDropRate(1e-12), settings, 100);

            assertThat(app.forwarded()).isEqualTo(items(0, sent));
        }
    }

    /// The new application's changelog is empty at first, and then longer than the old one was.
    @Test
    void aFileLeftByAnEarlierApplicationOfTheSameNameHoldsNothingBack(@TempDir Path elsewhere) throws IOException {
        String id = TestCluster.uniqueName("reborn");
        Path file = state.resolve(id).resolve("0_0/seen.filter");
        Path leftOver = elsewhere.resolve("left-over");
        try (var earlier = new Deployment(id, 1)) {
            Instance instance = earlier.start(SEEN, state);
            earlier.process(List.of("a", "b"));
            instance.stop();
            Files.copy(file, leftOver);
            TestCluster.get(earlier.cluster
                    .admin()
                    .deleteTopics(List.of(earlier.changelog()))
                    .all());
            Awaitility.await().until(() -> !earlier.cluster.topics().contains(earlier.changelog()));
        }
        try (var later = new Deployment(id, 1)) {
            Instance first = later.start(SEEN, state);
            for (String item : List.of("a", "c", "d", "e")) {
                later.process(List.of(item));
            }
            first.stop();

            Files.copy(leftOver, file, REPLACE_EXISTING);
            later.start(SEEN, state);
            later.process(List.of("a", "b", "c", "d", "e"));

            assertThat(later.forwarded()).containsExactly("a", "c", "d", "e", "b");
        }
    }

    /// Starts, sends all earlier items again and some new ones, and stops. Returns the changelog records it read.
    private long runWithMore(
            Deployment app, Deduplicator<String, String> deduplicator, Map<String, String> settings, int more) {
        Instance instance = app.start(deduplicator, state, settings);
        sent += more;
        app.process(items(0, sent));
        instance.stop();
        return instance.restoredRecords();
    }
}
