package io.bloomweir.stream;

import static io.bloomweir.stream.Driver.BY_VALUE;
import static io.bloomweir.stream.Driver.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.filter.MemoryCapException;
import io.bloomweir.identity.Identity;
import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class DeduplicatorTest {
    static final List<Named<Deduplicator<String, String>>> BOTH_WAYS =
            List.of(Named.of("repartitioned", BY_VALUE), Named.of("in place", BY_VALUE.withoutRepartition()));

    @TempDir
    Path state;

    @ParameterizedTest
    @FieldSource("BOTH_WAYS")
    void holdsBackWhatItHasSeen(Deduplicator<String, String> deduplicator) {
        try (var driver = Driver.of(deduplicator, state)) {
            assertThat(driver.send("www.baidu.com", "mathpretty.com", "sina.com"))
                    .containsExactly("www.baidu.com", "mathpretty.com", "sina.com");
            assertThat(driver.send("mathpretty.com", "zhihu.com")).containsExactly("zhihu.com");

            assertThat(driver.metric(MetricNames.NEW_TOTAL)).isEqualTo(4);
            assertThat(driver.metric(MetricNames.DUPLICATE_TOTAL)).isEqualTo(1);
            assertThat(driver.metric(MetricNames.ITEMS)).isEqualTo(4);
            assertThat(driver.metric(MetricNames.STAGES)).isEqualTo(1);
            assertThat(driver.metric(MetricNames.MEMORY_BYTES)).isPositive();
            assertThat(driver.metric(MetricNames.ESTIMATED_FALSE_DROP_RATE)).isStrictlyBetween(0.0, 1e-9);
        }
    }

    @ParameterizedTest
    @FieldSource("BOTH_WAYS")
    void forwardsTheOriginalRecord(Deduplicator<String, String> deduplicator) {
        Headers headers = new RecordHeaders().add("trace", new byte[] {1}).add("trace", null);
        var records = List.of(
                new TestRecord<>("key", "a", headers, NOW.minusSeconds(5)),
                new TestRecord<>("", "b", new RecordHeaders(), Instant.EPOCH),
                new TestRecord<String, String>(null, "c", headers, Instant.parse("2099-01-01T00:00:00Z")));
        try (var driver = Driver.of(deduplicator, state)) {
            driver.input("in").pipeRecordList(records);

            assertThat(driver.output("out").readRecordsToList()).isEqualTo(records);
        }
    }

    @Test
    void forwardsEachRealUrlOnce() throws IOException {
        List<String> urls = RealData.urls().subList(0, 8000);
        try (var driver = Driver.of(BY_VALUE.withoutRepartition().withExpectedItems(100), state)) {
            driver.input("in").pipeValueList(urls);

            assertThat(driver.output("out").readValuesToList())
                    .isEqualTo(urls.stream().distinct().toList())
                    .hasSizeLessThan(urls.size());
            assertThat(driver.metric(MetricNames.STAGES)).isGreaterThan(1);
        }
    }

    @Test
    void recordsWithNoIdAreAllForwardedAndCounted() {
        var byId = Deduplicator.named("ids", Identity.<String, String>json("/id"));
        String[] unidentified = {"{\"id\":null}", "{}", "{\"id\":\"\"}", "not json"};
        try (var driver = Driver.of(byId, state)) {
            assertThat(driver.send(unidentified)).containsExactly(unidentified);
            assertThat(driver.send(unidentified)).containsExactly(unidentified);
            assertThat(driver.send("{\"id\":\"null\"}", "{\"id\":\"null\"}")).hasSize(1);

            assertThat(driver.metric(MetricNames.UNIDENTIFIED_TOTAL)).isEqualTo(8);
        }
    }

    @Test
    void tombstonesAlwaysReachTheOutput() {
        try (var driver = Driver.split(Deduplicator.named("keys", Identity.key()), state)) {
            driver.input("in")
                    .pipeKeyValueList(List.of(
                            KeyValue.pair("k", "first"),
                            KeyValue.pair("k", null),
                            KeyValue.pair("k", "second"),
                            KeyValue.pair("k", null),
                            KeyValue.pair(null, null)));

            assertThat(driver.output("out").readValuesToList()).containsExactly("first", null, null, null);
            assertThat(driver.output("unidentified").isEmpty()).isTrue();
        }
    }

    @ParameterizedTest
    @FieldSource("BOTH_WAYS")
    void whatIsSetAsideSaysWhyAndWhereFrom(Deduplicator<String, String> deduplicator) {
        try (var driver = Driver.split(deduplicator, state)) {
            assertThat(driver.send("a", "")).containsExactly("a");
            var stale = new RecordHeaders().add("trace", "7".getBytes(UTF_8)).add(Outcomes.REASON_HEADER, new byte[1]);
            driver.input("in").pipeInput(new TestRecord<>("key", "a", stale, NOW));

            TestRecord<String, String> duplicate = driver.output("duplicate").readRecord();
            assertThat(duplicate.key()).isEqualTo("key");
            assertThat(duplicate.headers()).hasSize(5);
            assertThat(texts(duplicate.headers()))
                    .isEqualTo(Map.of(
                            "trace", "7",
                            "bloomweir-reason", "duplicate",
                            "bloomweir-source-topic", "in",
                            "bloomweir-source-partition", "0",
                            "bloomweir-source-offset", "2"));
            assertThat(texts(driver.output("unidentified").readRecord().headers()))
                    .containsEntry("bloomweir-reason", "unidentified")
                    .containsEntry("bloomweir-source-offset", "1");
        }
    }

    @Test
    void otherBranchesOfTheInputGetNoHeaders() {
        Topology topology = Driver.topology(in -> {
            BY_VALUE.withoutRepartition().split(in).duplicates().to("duplicate");
            in.to("out");
        });
        try (var driver = new Driver(topology, Map.of(), state)) {
            driver.input("in").pipeValueList(List.of("a", "a"));

            assertThat(driver.output("duplicate").readValuesToList()).containsExactly("a");
            assertThat(driver.output("out").readRecordsToList())
                    .hasSize(2)
                    .allSatisfy(record -> assertThat(record.headers()).isEmpty());
        }
    }

    @Test
    void onlyTheOutcomesAskedForAreSetAside() {
        Topology topology = Driver.topology(in -> {
            Outcomes<String, String> outcomes = BY_VALUE.split(in, Set.of(Outcome.DUPLICATE));
            outcomes.forwarded().to("out");
            outcomes.duplicates().to("duplicate");
            assertThatIllegalStateException().isThrownBy(outcomes::unidentified).withMessageContaining("UNIDENTIFIED");
        });
        try (var driver = new Driver(topology, Map.of(), state)) {
            assertThat(driver.send("a", "", "a")).containsExactly("a", "");
            assertThat(driver.output("duplicate").readValuesToList()).containsExactly("a");
        }
    }

    @Test
    void severalShareOneTopology() {
        var byInitial = Deduplicator.named("initials", Identity.<String, String>of((_, word) -> word.substring(0, 1)));
        var byLength = Deduplicator.named("lengths", Identity.<String, String>of((_, word) -> word.length()));
        Topology topology = Driver.topology(in -> byLength.withoutRepartition()
                .deduplicate(byInitial.deduplicate(in))
                .to("out"));
        try (var driver = new Driver(topology, Map.of(), state)) {
            assertThat(driver.send("ant", "apple", "bee", "crane")).containsExactly("ant", "crane");
        }
    }

    @Test
    void typedRecordsCrossTheRepartitionInTheirOwnSerdes() {
        var builder = new StreamsBuilder();
        Deduplicator.named("tens", Identity.<Integer, Long>of((_, number) -> number / 10))
                .withSerdes(Serdes.Integer(), Serdes.Long())
                .deduplicate(builder.stream("in", Consumed.with(Serdes.Integer(), Serdes.Long())))
                .to("out", Produced.with(Serdes.Integer(), Serdes.Long()));
        try (var driver = new TopologyTestDriver(builder.build())) {
            driver.createInputTopic(
                            "in", Serdes.Integer().serializer(), Serdes.Long().serializer())
                    .pipeKeyValueList(List.of(KeyValue.pair(1, 11L), KeyValue.pair(2, 12L), KeyValue.pair(null, 21L)));

            assertThat(driver.createOutputTopic(
                                    "out",
                                    Serdes.Integer().deserializer(),
                                    Serdes.Long().deserializer())
                            .readKeyValuesToList())
                    .containsExactly(KeyValue.pair(1, 11L), KeyValue.pair(null, 21L));
        }
    }

    @Test
    void aRepartitionWithNoSerdesSaysWhatToDo() {
        var builder = new StreamsBuilder();
        BY_VALUE.deduplicate(builder.stream("in", Consumed.with(Serdes.String(), Serdes.String())));
        var config = new Properties();
        config.put("state.dir", state.toString());

        assertThatThrownBy(() -> new TopologyTestDriver(builder.build(), config).close())
                .hasStackTraceContaining("Call withSerdes");
    }

    @Test
    void theProcessorApiGetsASupplierThatBringsItsStores() {
        var topology = new Topology()
                .addSource("source", "in")
                .addProcessor("filter", BY_VALUE.withoutRepartition().processorSupplier(), "source")
                .addSink("sink", "out", "filter");
        try (var driver = new Driver(topology, Map.of(), state)) {
            assertThat(driver.send("a", "b", "a", "")).containsExactly("a", "b", "");
        }
        assertThatIllegalStateException()
                .isThrownBy(BY_VALUE::processorSupplier)
                .withMessageContaining("withoutRepartition");
    }

    @Test
    void theJournalIsWrittenAlsoWithCachingOff() {
        Topology topology = Driver.topology(in -> BY_VALUE.deduplicate(in).to("out"));
        var config = Map.of("statestore.cache.max.bytes", 0, "processing.guarantee", "exactly_once_v2");
        try (var driver = new Driver(topology, config, state)) {
            assertThat(driver.send("a", "b", "a")).containsExactly("a", "b");

            int manifestAndTwoSegments = 3;
            assertThat(driver.output(BY_VALUE.changelogTopic(Driver.APPLICATION))
                            .getQueueSize())
                    .isEqualTo(manifestAndTwoSegments);
        }
    }

    @ParameterizedTest
    @FieldSource("BOTH_WAYS")
    void anItemWhoseForwardingThrowsIsNotRemembered(Deduplicator<String, String> deduplicator) {
        var failed = new AtomicBoolean();
        Topology topology = Driver.topology(in -> deduplicator
                .deduplicate(in)
                .peek((_, _) -> {
                    if (!failed.getAndSet(true)) {
                        throw new IllegalStateException("downstream failed");
                    }
                })
                .to("out"));
        try (var driver = new Driver(topology, Map.of(), state)) {
            assertThatThrownBy(() -> driver.send("a")).hasRootCauseMessage("downstream failed");

            assertThat(driver.metric(MetricNames.ITEMS)).isZero();
        }
    }

    @Test
    void stopsAtTheMemoryCapBeforeForwarding() {
        try (var driver =
                Driver.of(BY_VALUE.withInputPartitions(1).withExpectedItems(100).withMaxMemory(8192), state)) {
            List<String> values =
                    IntStream.range(0, 5000).mapToObj(String::valueOf).toList();

            assertThatThrownBy(() -> driver.input("in").pipeValueList(values))
                    .hasRootCauseInstanceOf(MemoryCapException.class);
            assertThat(driver.output("out").getQueueSize())
                    .isEqualTo((long) driver.metric(MetricNames.ITEMS))
                    .isPositive();
        }
    }

    @Test
    void refusesAHandlerThatCarriesOn() {
        Topology topology = Driver.topology(in -> BY_VALUE.deduplicate(in).to("out"));
        var config = Map.of("processing.exception.handler", LogAndContinueProcessingExceptionHandler.class);

        assertThatThrownBy(() -> new Driver(topology, config, state).close())
                .rootCause()
                .hasMessageStartingWith("processing.exception.handler is");
        for (String setting : List.of("production.exception.handler", "default.production.exception.handler")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Deduplicator.checkConfig(Map.of(setting, "com.example.CarryOn")))
                    .withMessageStartingWith(setting);
        }
    }

    @Test
    void refusesBadOptionsAtTheCall() {
        assertThatIllegalArgumentException().isThrownBy(() -> Deduplicator.named("a b", Identity.value()));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withExpectedItems(0));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withFalseDropRate(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withWindow(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withPartitions(0));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withMaxMemory(0));
        assertThatIllegalArgumentException().isThrownBy(() -> BY_VALUE.withSecret(" "));
    }

    @Test
    void aSizeThatOneInstanceCannotHoldMayFitSeveral() {
        var large = BY_VALUE.withExpectedItems(100_000_000).withMaxMemory(200_000_000);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> large.checkMemory(2))
                .withMessageContaining("max memory");
        large.checkMemory(3);
    }

    @Test
    void optionsAreImmutable() {
        var _ = BY_VALUE.withoutRepartition();

        assertThat(Driver.topology(BY_VALUE::deduplicate).describe().toString()).contains("seen-repartition");
    }

    private static Map<String, String> texts(Headers headers) {
        var texts = new LinkedHashMap<String, String>();
        headers.forEach(header -> texts.put(header.key(), new String(header.value(), UTF_8)));
        return texts;
    }
}
