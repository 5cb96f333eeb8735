package io.bloomweir.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutingTest {
    private static final String HOP = Driver.BY_VALUE.repartitionTopic(Driver.APPLICATION);

    @TempDir
    Path state;

    @Test
    void allRecordsOfAKeyMeetWhenTheIdentityIncludesIt() {
        var identity = Identity.<String, String>key().as(Normaliser.EMAIL).and(Identity.value());
        Locator locator = Deduplicator.named("seen", identity).locator(Driver.APPLICATION);
        for (int user = 0; user < 20; user++) {
            String key = "user" + user + "@example.com";
            String shouted = " USER" + user + "@EXAMPLE.COM";
            int home = locator.locate(List.of(shouted.getBytes(UTF_8), "c".getBytes(UTF_8)))
                    .orElseThrow()
                    .partition()
                    .orElseThrow();

            assertThat(List.of(
                            partitionOf(identity, key, "a"),
                            partitionOf(identity, shouted, "b"),
                            partitionOf(identity, shouted, ""),
                            partitionOf(identity, shouted, null)))
                    .containsOnly(home);
        }
    }

    @Test
    void aKeysTombstoneFollowsItWhenTheKeyIsTheIdentity() {
        Identity<String, String> identity = Identity.key();
        for (int key = 0; key < 20; key++) {
            assertThat(partitionOf(identity, "k" + key, null)).isEqualTo(partitionOf(identity, "k" + key, "v"));
        }
    }

    @Test
    void itemsSpreadByIdentityWhateverTheirKey() {
        Identity<String, String> identity = Identity.value();

        assertThat(IntStream.range(0, 20)
                        .map(key -> partitionOf(identity, "k" + key, "item"))
                        .distinct())
                .hasSize(1);
        assertThat(IntStream.range(0, 100)
                        .map(item -> partitionOf(identity, "k", "item" + item))
                        .distinct())
                .hasSize(Options.DEFAULT_PARTITIONS);
    }

    @Test
    void preloadedItemsAreHeldBackAndNeverForwarded() {
        var preloaded = Driver.BY_VALUE
                .locator(Driver.APPLICATION)
                .rememberOnly(List.of("old".getBytes(UTF_8)), 0)
                .orElseThrow();
        try (var driver = Driver.of(Driver.BY_VALUE, state)) {
            driver.streams
                    .createInputTopic(HOP, new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeInput(preloaded.key(), preloaded.value());

            assertThat(driver.send("old", "new")).containsExactly("new");
            assertThat(driver.metric(MetricNames.REMEMBERED_TOTAL)).isEqualTo(1);
        }
    }

    @Test
    void anEnvelopeMadeUnderOtherSettingsIsUnidentified() {
        byte[] foreign;
        try (var driver = Driver.of(Driver.BY_VALUE.withSecret("another"), state)) {
            assertThat(driver.send("a")).containsExactly("a");
            foreign = driver.streams
                    .createOutputTopic(HOP, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                    .readKeyValue()
                    .key;
        }
        try (var driver = Driver.of(Driver.BY_VALUE, state)) {
            var hop = driver.streams.createInputTopic(HOP, new ByteArraySerializer(), new ByteArraySerializer());
            hop.pipeInput(foreign, "a".getBytes(UTF_8));
            hop.pipeInput(foreign, "a".getBytes(UTF_8));

            assertThat(driver.output("out").readValuesToList()).containsExactly("a", "a");
            assertThat(driver.metric(MetricNames.UNIDENTIFIED_TOTAL)).isEqualTo(2);
        }
    }

    private int partitionOf(Identity<String, String> identity, String key, String value) {
        var options = new Options<>("seen", identity);
        options.keySerde = Serdes.String();
        options.valueSerde = Serdes.String();
        var config = new Properties();
        config.put("application.id", Driver.APPLICATION);
        var context = new MockProcessorContext<Parcel, byte[]>(config, new TaskId(0, 0), state.toFile());
        context.setCurrentSystemTimeMs(0);
        var processor = new WrappingProcessor<>(options, new Exits("seen", Set.of()));
        processor.init(context);
        processor.process(new Record<>(key, value, 0));
        processor.close();
        return context.forwarded().getFirst().record().key().partition();
    }
}
