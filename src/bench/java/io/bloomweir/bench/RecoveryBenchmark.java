package io.bloomweir.bench;

import static org.awaitility.Awaitility.await;

import io.bloomweir.bench.stream.Rig;
import io.bloomweir.bench.stream.Side;
import io.bloomweir.bench.stream.Workload;
import io.bloomweir.stream.MetricNames;
import io.bloomweir.stream.TestMetrics;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/// How long it takes until a new record is forwarded again: after a lost disk, a clean restart, and a standby's
/// takeover. Each is timed with a full store and with a nearly empty one, and the difference is what the state costs.
public final class RecoveryBenchmark {
    private static final int ROUNDS = 3;
    private static final int ITEMS_PER_RECORD = 1000;

    private final Rig rig;
    private final Side side;
    private final long items;
    private final String id = TestCluster.uniqueName("recovery");
    private final String input;
    private final AtomicLong forwarded = new AtomicLong();
    private long sent;

    private RecoveryBenchmark(Rig rig, Side side, long items) {
        this.rig = rig;
        this.side = side;
        this.items = items;
        this.input = rig.cluster.newTopic("input", 1);
    }

    public static void main(String[] args) throws Exception {
        var _ = Rig.applySettings(args);
        try (var rig = new Rig()) {
            var _ = new RecoveryBenchmark(rig, Side.BLOOMWEIR, 1_000_000).measure(); // Warms the JVM and the broker.
            for (Side side : List.of(Side.BLOOMWEIR, Side.ROCKSDB_TUNED)) {
                for (long items :
                        side == Side.BLOOMWEIR ? List.of(0L, 10_000_000L, 100_000_000L) : List.of(0L, 10_000_000L)) {
                    System.out.printf(
                            "%s, %,d items: %s%n",
                            side.label(), items, new RecoveryBenchmark(rig, side, items).measure());
                }
            }
        }
    }

    private String measure() throws IOException {
        Path disk = rig.scratch.resolve(id);
        KafkaStreams active = start(disk);
        feed(Math.max(1, items / ITEMS_PER_RECORD));
        var restores = new ArrayList<Double>();
        var restarts = new ArrayList<Double>();
        var takeovers = new ArrayList<Double>();
        for (int round = 0; round < ROUNDS; round++) {
            Rig.stop(active);
            rig.wipe(disk);
            long began = System.nanoTime();
            active = start(disk);
            restores.add(secondsUntilForwarding(began));
        }
        for (int round = 0; round < ROUNDS && side == Side.BLOOMWEIR; round++) {
            long began = System.nanoTime();
            Rig.stop(active);
            active = start(disk);
            restarts.add(secondsUntilForwarding(began));
        }
        for (int round = 0; round < ROUNDS && side == Side.BLOOMWEIR; round++) {
            KafkaStreams standby = start(disk.resolve("standby-" + round));
            KafkaStreams first = active;
            waitFor(() -> itemsIn(standby) == itemsIn(first) && standby.state() == KafkaStreams.State.RUNNING);
            long began = System.nanoTime();
            Rig.stop(active);
            active = standby;
            takeovers.add(secondsUntilForwarding(began));
        }
        Rig.stop(active);
        rig.deleteTopics(id);
        rig.wipe(disk);
        return summary("restore", restores) + summary("stop and restart", restarts) + summary("takeover", takeovers);
    }

    /// Each input record stands for a thousand items, which fills the store without a topic of them all.
    private KafkaStreams start(Path disk) {
        var builder = new StreamsBuilder();
        var expanded = builder.<byte[], byte[]>stream(input).flatMapValues(record -> {
            long first = ByteBuffer.wrap(record).getLong() * ITEMS_PER_RECORD;
            return LongStream.range(first, first + ITEMS_PER_RECORD)
                    .mapToObj(Workload.Payload.TINY::of)
                    .toList();
        });
        // A little above the items, so that the probes do not make the filter grow.
        var sizing = new Workload(Workload.Payload.TINY, Math.toIntExact(items + 20 * ITEMS_PER_RECORD), 0, 1, false);
        side.apply(expanded, sizing, false).foreach((_, _) -> forwarded.incrementAndGet());
        var config = Rig.config(side, rig.cluster.bootstrapServers(), id, disk);
        config.put("num.standby.replicas", 1);
        config.put("heartbeat.interval.ms", 100);
        config.put("main.consumer.max.poll.records", 100);
        var streams = new KafkaStreams(builder.build(), config);
        streams.start();
        return streams;
    }

    private double secondsUntilForwarding(long began) {
        long before = forwarded.get();
        send(1);
        waitFor(() -> forwarded.get() > before);
        double seconds = (System.nanoTime() - began) / 1e9;
        rig.cluster.awaitConsumed(id, input);
        return seconds;
    }

    private void feed(long records) {
        send(records);
        waitFor(() -> forwarded.get() > (sent - 1) * ITEMS_PER_RECORD);
        rig.cluster.awaitConsumed(id, input);
    }

    private void send(long records) {
        rig.cluster.send(LongStream.range(sent, sent + records)
                .mapToObj(number -> new ProducerRecord<byte[], byte[]>(
                        input, ByteBuffer.allocate(Long.BYTES).putLong(number).array()))
                .toList());
        sent += records;
    }

    private static long itemsIn(KafkaStreams streams) {
        return (long) TestMetrics.sum(streams.metrics(), MetricNames.ITEMS);
    }

    private static void waitFor(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    private static String summary(String what, List<Double> seconds) {
        return seconds.isEmpty()
                ? ""
                : "%s %.2f s %s; "
                        .formatted(
                                what,
                                Rig.median(seconds),
                                seconds.stream().map("%.2f"::formatted).toList());
    }
}
