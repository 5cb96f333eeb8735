package io.bloomweir.campaign;

import static io.bloomweir.testing.TestCluster.bytes;

import io.bloomweir.testing.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/// Sends numbered items, 30% of them again, each copy to a random partition. Every item must come out once.
///
/// The value is the item's number and the key its identity. With a window, event time moves 20 seconds in each round,
/// and identities are used again after three windows, so a filter that fails to forget loses items. Since the campaign
/// stays within two rounds of the output, no record is late enough to have been forgotten rightly.
final class Load implements AutoCloseable {
    static final Duration WINDOW = Duration.ofSeconds(24);
    static final int PARTITIONS = 4;

    private static final long ROUND_MILLIS = 20_000;
    private static final double REPEATS = 0.3;

    /// A round takes about this long in real time, so that faults strike while records flow.
    static final Duration ROUND = Duration.ofSeconds(2);

    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final Scenario scenario;
    private final SplittableRandom random;
    private final long start;
    private final double millisPerItem;
    private final int itemsPerWindow;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private volatile int items;
    private final AtomicLong records = new AtomicLong();

    Load(TestCluster cluster, String topic, Scenario scenario) {
        this.producer = cluster.producer(Map.of("batch.size", 1 << 17, "linger.ms", 20, "max.block.ms", 120_000));
        this.topic = topic;
        this.scenario = scenario;
        this.random = new SplittableRandom(scenario.seed());
        this.start = System.currentTimeMillis()
                - 2 * ROUND_MILLIS * (scenario.faults().size() + 2);
        this.millisPerItem = ROUND_MILLIS / (scenario.recordsPerFault() * (1 - REPEATS));
        this.itemsPerWindow = (int) (WINDOW.toMillis() / millisPerItem);
    }

    int itemsPerWindow() {
        return itemsPerWindow;
    }

    int items() {
        return items;
    }

    long records() {
        return records.get();
    }

    void sendRound() {
        int next = items;
        int count = scenario.recordsPerFault();
        long began = System.nanoTime();
        for (int i = 0; i < count; i++) {
            int item = next > 0 && random.nextDouble() < REPEATS ? earlierItem(next) : next++;
            int identity = scenario.windowed() ? item % (3 * itemsPerWindow) : item;
            var record = new ProducerRecord<>(
                    topic,
                    random.nextInt(PARTITIONS),
                    start + (long) (next * millisPerItem),
                    bytes(Integer.toString(identity)),
                    bytes(Integer.toString(item)));
            var _ = producer.send(record, (_, error) -> failure.compareAndSet(null, error));
            if (i % 500 == 0) {
                LockSupport.parkNanos(began + ROUND.toNanos() * i / count - System.nanoTime());
            }
        }
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("The load could not be sent", failure.get());
        }
        items = next;
        records.addAndGet(count);
    }

    private int earlierItem(int next) {
        int reach = scenario.windowed() || random.nextBoolean() ? Math.min(next, itemsPerWindow * 9 / 10) : next;
        return next - 1 - random.nextInt(reach);
    }

    @Override
    public void close() {
        producer.close();
    }
}
