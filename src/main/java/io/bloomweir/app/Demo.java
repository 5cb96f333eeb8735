package io.bloomweir.app;

import io.bloomweir.stream.MetricNames;
import io.bloomweir.stream.Outcome;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsConfig;

/// A broker and an [Instance] in this process, with their data in a temporary folder that closing deletes.
public final class Demo implements AutoCloseable {
    /// The topic that lines are produced to.
    public static final String INPUT = "lines";

    private static final String OUTPUT = "new-lines";
    private static final String DUPLICATES = "duplicate-lines";
    private static final String BLOCKED = "blocked-lines";

    /// Above the longest line that the file reader accepts.
    private static final int MAX_RECORD_BYTES = 32 << 20;

    /// A source of lines.
    @FunctionalInterface
    public interface Lines {
        /// Hands over each line, without its line end.
        void forEach(Consumer<byte[]> action) throws IOException;
    }

    /// What became of the lines.
    public record Summary(Map<Outcome, Long> outcomes, long filterBytes) {}

    private final Closers closers = new Closers();
    private final KafkaSettings kafka;
    private final Instance instance;
    private final KafkaConsumer<byte[], byte[]> results;
    private final CompletableFuture<Long> produced = new CompletableFuture<>();
    private final Map<String, Long> receivedByTopic = new HashMap<>();

    /// Starts the broker and the instance, and begins to produce the lines.
    public Demo(DedupSettings dedup, int partitions, Optional<HttpSettings> http, Lines lines) throws IOException {
        var setAside = new EnumMap<>(Map.of(Outcome.DUPLICATE, DUPLICATES));
        dedup.blocklist().ifPresent(_ -> setAside.put(Outcome.BLOCKED, BLOCKED));
        var topics = new Topics(List.of(INPUT), OUTPUT, setAside, OptionalInt.of(partitions), true);
        Path folder = Files.createTempDirectory("bloomweir-demo");
        closers.add(() -> delete(folder));
        try {
            var broker = LocalBroker.start(
                    folder.resolve("broker"), Map.of("message.max.bytes", String.valueOf(MAX_RECORD_BYTES)));
            closers.add(broker::close);
            kafka = new KafkaSettings(
                    broker.bootstrapServers(),
                    "demo",
                    Map.of(
                            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
                            "100",
                            StreamsConfig.RETRY_BACKOFF_MS_CONFIG,
                            "20",
                            "max.request.size",
                            String.valueOf(MAX_RECORD_BYTES)));
            List<TopicPartition> resultPartitions = createTopics(topics);
            var producer = new KafkaProducer<byte[], byte[]>(kafka.producer());
            closers.add(() -> producer.close(Duration.ZERO));
            // A daemon, since it may be waiting on standard input when the demo ends.
            Thread.ofPlatform().daemon().name("bloomweir-demo-lines").start(() -> produce(lines, producer));
            instance = new Instance(kafka, dedup, topics, http, folder.resolve("state"));
            closers.add(instance::close);
            results = new KafkaConsumer<>(kafka.consumer());
            closers.add(results::close);
            results.assign(resultPartitions);
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /// Where the broker listens.
    public String bootstrapServers() {
        return kafka.bootstrapServers();
    }

    /// The status page's address, if there is one.
    public Optional<String> statusPage() {
        return instance.statusPage();
    }

    /// Whether every line has been produced and has come out on one of the topics.
    public boolean isDone() {
        return produced.isDone()
                && receivedByTopic.values().stream().mapToLong(Long::longValue).sum() >= produced.join();
    }

    /// Writes each forwarded record to `out` as a line, until `enough`.
    public void printForwarded(OutputStream out, BooleanSupplier enough) throws IOException {
        var buffered = new BufferedOutputStream(out, 1 << 16);
        while (!enough.getAsBoolean()) {
            instance.throwIfFailed();
            for (ConsumerRecord<byte[], byte[]> record : results.poll(Duration.ofMillis(50))) {
                receivedByTopic.merge(record.topic(), 1L, Long::sum);
                if (record.topic().equals(OUTPUT) && record.value() != null) {
                    buffered.write(record.value());
                    buffered.write('\n');
                }
            }
            buffered.flush();
        }
    }

    /// Counts what has come out so far.
    public Summary summary() {
        long unidentified = instance.total(MetricNames.UNIDENTIFIED_TOTAL);
        return new Summary(
                Map.of(
                        Outcome.NEW,
                        receivedByTopic.getOrDefault(OUTPUT, 0L) - unidentified,
                        Outcome.DUPLICATE,
                        receivedByTopic.getOrDefault(DUPLICATES, 0L),
                        Outcome.BLOCKED,
                        receivedByTopic.getOrDefault(BLOCKED, 0L),
                        Outcome.UNIDENTIFIED,
                        unidentified),
                instance.total(MetricNames.MEMORY_BYTES));
    }

    @Override
    public void close() {
        closers.close();
    }

    private List<TopicPartition> createTopics(Topics topics) {
        List<TopicPartition> destinations = new ArrayList<>();
        try (var cluster = Cluster.connect(kafka)) {
            cluster.createIfAbsent(INPUT, 1, Map.of());
            for (String topic : topics.destinations().values()) {
                cluster.createIfAbsent(topic, 1, Map.of());
                destinations.add(new TopicPartition(topic, 0));
            }
        }
        return destinations;
    }

    private void produce(Lines lines, KafkaProducer<byte[], byte[]> producer) {
        var acknowledged = new AtomicLong();
        try {
            lines.forEach(line -> {
                var _ = producer.send(new ProducerRecord<>(INPUT, line), (_, failure) -> {
                    if (failure == null) {
                        acknowledged.incrementAndGet();
                    } else {
                        produced.completeExceptionally(failure);
                    }
                });
            });
            producer.flush();
            produced.complete(acknowledged.get());
        } catch (IOException | RuntimeException failure) {
            produced.completeExceptionally(failure);
        }
    }

    private static void delete(Path folder) {
        try {
            Utils.delete(folder.toFile());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
