package io.bloomweir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.bloomweir.app.LocalBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;

/// A real broker, with what tests do to one. Tests that share it keep apart by [#uniqueName].
public final class TestCluster implements AutoCloseable {
    /// How long a test waits for something that should happen. Generous, since only a failing test waits it out.
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static TestCluster shared;

    private final Path dir;
    private final LocalBroker broker;
    private final Map<String, Object> clientSettings;
    private final Admin admin;

    private TestCluster(Map<String, String> brokerSettings, Map<String, ?> clientSettings) {
        try {
            dir = Files.createTempDirectory("bloomweir-test-broker");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        broker = LocalBroker.start(dir, brokerSettings);
        this.clientSettings = new HashMap<>(clientSettings);
        this.clientSettings.put("bootstrap.servers", broker.bootstrapServers());
        this.clientSettings.put("retry.backoff.ms", "20");
        admin = Admin.create(this.clientSettings);
    }

    /// The one broker of this JVM, whose log cleaner is prompt. Do not stop or close it.
    public static synchronized TestCluster shared() {
        if (shared == null) {
            shared = start(Map.of("log.cleaner.backoff.ms", "200"));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /// A broker of the caller's own, to be closed by the caller.
    public static TestCluster start(Map<String, String> brokerSettings) {
        return start(brokerSettings, Map.of());
    }

    /// As above; `clientSettings`, such as credentials, go to the clients of this class.
    public static TestCluster start(Map<String, String> brokerSettings, Map<String, ?> clientSettings) {
        return new TestCluster(brokerSettings, clientSettings);
    }

    public static String uniqueName(String prefix) {
        return prefix + NAMES.incrementAndGet();
    }

    /// A record of UTF-8 text. The partition, the key and the value may be null.
    public static ProducerRecord<byte[], byte[]> record(String topic, Integer partition, String key, String value) {
        return new ProducerRecord<>(topic, partition, bytes(key), bytes(value));
    }

    public static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    public static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    public LocalBroker broker() {
        return broker;
    }

    public String bootstrapServers() {
        return broker.bootstrapServers();
    }

    public Admin admin() {
        return admin;
    }

    /// Creates a topic with a unique name that starts with `prefix`, and returns that name.
    public String newTopic(String prefix, int partitions) {
        return createTopic(uniqueName(prefix), partitions, Map.of());
    }

    /// Creates a topic with exactly this name, and returns the name once the broker serves it.
    public String createTopic(String name, int partitions, Map<String, String> topicSettings) {
        get(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(topicSettings)))
                .all());
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .until(() -> endOffsets(name).size() == partitions);
        return name;
    }

    public Set<String> topics() {
        return get(admin.listTopics().names());
    }

    public List<TopicPartition> partitions(String topic) {
        return get(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic).partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    public Map<TopicPartition, Long> endOffsets(String topic) {
        var latest = partitions(topic).stream().collect(Collectors.toMap(p -> p, _ -> OffsetSpec.latest()));
        return get(admin.listOffsets(latest).all()).entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, e -> e.getValue().offset()));
    }

    /// A producer for the caller to close.
    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
        var all = new HashMap<>(clientSettings);
        all.put("batch.size", 128 << 10);
        all.putAll(settings);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /// A `read_committed` consumer with no group, for the caller to close.
    public KafkaConsumer<byte[], byte[]> consumer() {
        var all = new HashMap<>(clientSettings);
        all.put("isolation.level", "read_committed");
        all.put("auto.offset.reset", "earliest");
        all.put("max.poll.records", 10_000);
        all.put("fetch.max.wait.ms", 20);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /// Returns once the broker has acknowledged every record.
    public void send(Iterable<? extends ProducerRecord<byte[], byte[]>> records) {
        try (var producer = producer(Map.of())) {
            var acknowledgements = new ArrayList<Future<?>>();
            records.forEach(record -> acknowledgements.add(producer.send(record)));
            producer.flush();
            acknowledgements.forEach(TestCluster::get);
        }
    }

    /// Sends the values with null keys, dealt to the partitions in turn.
    public void sendValues(String topic, Collection<String> values) {
        int partitions = partitions(topic).size();
        var records = new ArrayList<ProducerRecord<byte[], byte[]>>();
        for (String value : values) {
            records.add(record(topic, records.size() % partitions, null, value));
        }
        send(records);
    }

    public void sendValues(String topic, String... values) {
        sendValues(topic, Arrays.asList(values));
    }

    /// Every committed record now in the topic. Waits for transactions that are open to end.
    public List<ConsumerRecord<byte[], byte[]>> readCommitted(String topic) {
        Map<TopicPartition, Long> ends = endOffsets(topic);
        var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
        try (var consumer = consumer()) {
            consumer.assign(ends.keySet());
            await("the end of " + topic)
                    .atMost(PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(20)).forEach(records::add);
                        return ends.entrySet().stream().allMatch(e -> consumer.position(e.getKey()) >= e.getValue());
                    });
        }
        return records;
    }

    /// The values of [#readCommitted], as text.
    public List<String> readValues(String topic) {
        return readCommitted(topic).stream().map(record -> text(record.value())).toList();
    }

    /// Waits until the group has committed all of each topic, in the order given: name the input, then the
    /// repartition topic. Everything that the group forwards is then in its output.
    public void awaitConsumed(String group, String... topics) {
        for (String topic : topics) {
            await(group + " to consume " + topic)
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptions()
                    .until(() -> hasConsumed(group, topic));
        }
    }

    /// An end offset counts transaction markers and aborted records, which a group need not commit past. So this asks
    /// whether any committed record lies beyond the group's offsets.
    private boolean hasConsumed(String group, String topic) {
        var committed = get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
        var unread = endOffsets(topic);
        unread.entrySet().removeIf(end -> {
            var offset = committed.get(end.getKey());
            return end.getValue() <= (offset == null ? 0 : offset.offset());
        });
        if (unread.isEmpty()) {
            return true;
        }
        try (var consumer = consumer()) {
            consumer.assign(unread.keySet());
            unread.keySet().stream()
                    .filter(partition -> committed.get(partition) != null)
                    .forEach(partition -> consumer.seek(partition, committed.get(partition)));
            for (int attempt = 0; attempt < 20; attempt++) {
                if (!consumer.poll(Duration.ofMillis(25)).isEmpty()) {
                    return false;
                }
                if (unread.entrySet().stream().allMatch(e -> consumer.position(e.getKey()) >= e.getValue())) {
                    return true;
                }
            }
            return false;
        }
    }

    public static <T> T get(Future<T> future) {
        try {
            return future.get();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        broker.close();
        try {
            Utils.delete(dir.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
