package io.bloomweir.stream;

import static io.bloomweir.stream.Driver.BY_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.bloomweir.filter.BloomFilter;
import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlocklistTest {
    private static final String SPAM = "spam@example.com";

    @TempDir
    Path dir;

    private Path list;

    @BeforeEach
    void writeTheList() throws IOException {
        list = dir.resolve("spam.filter");
        list(SPAM);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void blockedItemsAreSetAsideUnderTheListsOwnNormaliser(boolean repartition) {
        var deduplicator = (repartition ? BY_VALUE : BY_VALUE.withoutRepartition()).withBlocklist(list);
        try (var driver = Driver.split(deduplicator, dir)) {
            assertThat(driver.send("SPAM@example.com", "ham@example.com", "SPAM@example.com", "no address"))
                    .containsExactly("ham@example.com", "no address");

            assertThat(driver.output("blocked").readRecordsToList())
                    .hasSize(2)
                    .allSatisfy(record -> assertThat(record.headers()
                                    .lastHeader(Outcomes.REASON_HEADER)
                                    .value())
                            .asString(UTF_8)
                            .isEqualTo("blocked"));
            assertThat(driver.metric(MetricNames.BLOCKED_TOTAL)).isEqualTo(2);
            assertThat(driver.metric(MetricNames.ITEMS)).isEqualTo(2);
        }
    }

    @Test
    void anyPartOfACompositeCanBeBlocked() {
        var identity = Identity.<String, String>json("/id").and(Identity.json("/from"));
        try (var driver = Driver.of(Deduplicator.named("mail", identity).withBlocklist(list), dir)) {
            assertThat(driver.send("{\"id\":1,\"from\":\"" + SPAM + "\"}")).isEmpty();

            assertThat(driver.metric(MetricNames.BLOCKED_TOTAL)).isEqualTo(1);
            assertThat(driver.streams.producedTopicNames())
                    .as("dropped before the repartition")
                    .isEmpty();
        }
    }

    @Test
    void aReplacementTakesEffectAndADamagedOneDoesNot() throws IOException {
        var deduplicator = BY_VALUE.withBlocklist(list);
        Locator locator = deduplicator.locator(Driver.APPLICATION);
        try (var driver = Driver.of(deduplicator, dir)) {
            Files.write(list, new byte[Math.toIntExact(Files.size(list))]);
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> driver.metric(MetricNames.BLOCKLIST_RELOAD_FAILURES_TOTAL) > 0);
            assertThat(driver.send(SPAM)).isEmpty();

            list("new@example.com");
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> locator.isBlocked(List.of("new@example.com".getBytes(UTF_8))));

            assertThat(driver.send(SPAM, "new@example.com")).containsExactly(SPAM);
        }
    }

    @Test
    void aMissingOrForeignFileIsRefusedAtOnce() throws IOException {
        Path foreign = Files.writeString(dir.resolve("spam.txt"), SPAM);
        for (Path file : List.of(foreign, dir.resolve("missing"))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> BY_VALUE.withBlocklist(file))
                    .withMessageContaining(file.toString());
        }
    }

    private void list(String address) throws IOException {
        try (var filter = BloomFilter.create(100, 1e-9)) {
            filter.add(address);
            filter.writeTo(list, Normaliser.EMAIL.descriptor());
        }
    }
}
