package io.bloomweir.bench;

import io.bloomweir.bench.stream.Rig;
import io.bloomweir.bench.stream.Side;
import io.bloomweir.bench.stream.Workload;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/// The delay from a record being due at the input until a `read_committed` reader has it, with the repartition.
public final class DelayBenchmark {
    private static final int PARTITIONS = 4;
    private static final int WARM_UP_SECONDS = 4;
    private static final int SECONDS = 8;

    private DelayBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> intervals = Rig.applySettings(args);
        System.out.println("| Commit interval | Records/s | Median | 99th percentile |");
        try (var rig = new Rig()) {
            var _ = delays(rig, "100", 50_000); // Warms the JVM and the broker.
            for (String interval : intervals.isEmpty() ? List.of("100", "200", "500") : intervals) {
                for (int rate : List.of(100, 50_000)) {
                    long[] delays = delays(rig, interval, rate);
                    System.out.printf(
                            "| %s ms | %,d | %d ms | %d ms |%n",
                            interval, rate, delays[delays.length / 2], delays[delays.length * 99 / 100]);
                }
            }
        }
    }

    private static long[] delays(Rig rig, String commitInterval, int rate) throws InterruptedException {
        int records = rate * (WARM_UP_SECONDS + SECONDS);
        String input = rig.cluster.newTopic("input", PARTITIONS);
        String output = rig.cluster.newTopic("output", PARTITIONS);
        var builder = new StreamsBuilder();
        Side.BLOOMWEIR
                .apply(builder.stream(input), new Workload(Workload.Payload.URL, records, 0, PARTITIONS, false), true)
                .to(output);
        var config = Rig.config(
                Side.BLOOMWEIR, rig.cluster.bootstrapServers(), TestCluster.uniqueName("delay"), rig.scratch);
        config.put("commit.interval.ms", commitInterval);
        long[] delays = new long[rate * SECONDS];
        try (var streams = new KafkaStreams(builder.build(), config);
                var consumer = rig.cluster.consumer()) {
            streams.start();
            consumer.assign(rig.cluster.partitions(output));
            long began = System.nanoTime();
            long measuredFrom = began + Duration.ofSeconds(WARM_UP_SECONDS).toNanos();
            Thread sender = Thread.ofPlatform().start(() -> send(rig, input, rate, records, began));
            for (int read = 0; read < delays.length; ) {
                for (var record : consumer.poll(Duration.ofMillis(100))) {
                    long due = ByteBuffer.wrap(record.key()).getLong();
                    if (due - measuredFrom >= 0) {
                        delays[read++] = (System.nanoTime() - due) / 1_000_000;
                    }
                }
            }
            sender.join();
        }
        Arrays.sort(delays);
        return delays;
    }

    /// The key is when the record was due, so that a sender that falls behind counts against the delay.
    private static void send(Rig rig, String input, int rate, int records, long began) {
        try (var producer = rig.cluster.producer(Map.of("linger.ms", 5))) {
            for (long i = 0; i < records; i++) {
                long due = began + i * 1_000_000_000L / rate;
                LockSupport.parkNanos(due - System.nanoTime());
                byte[] key = ByteBuffer.allocate(Long.BYTES).putLong(due).array();
                var _ = producer.send(new ProducerRecord<>(input, key, Workload.Payload.URL.of(i)));
            }
        }
    }
}
