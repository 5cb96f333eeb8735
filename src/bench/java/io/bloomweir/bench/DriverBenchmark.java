package io.bloomweir.bench;

import io.bloomweir.bench.stream.Rig;
import io.bloomweir.bench.stream.Side;
import io.bloomweir.bench.stream.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;

/// What a test under `TopologyTestDriver` takes, from building the topology to closing the driver.
public final class DriverBenchmark {
    private static final int ROUNDS = 5;

    private DriverBenchmark() {}

    public static void main(String[] args) throws IOException {
        Path state = Files.createTempDirectory("bloomweir-bench");
        for (int records : List.of(20_000, 10)) {
            for (Side side : List.of(Side.COPY, Side.BLOOMWEIR, Side.ROCKSDB)) {
                var millis = new ArrayList<Double>();
                // RocksDB flushes at each of the driver's commits, and would take minutes over the larger input.
                int sent = side.isRocksDb() ? Math.min(records, 200) : records;
                for (int round = 0; round < ROUNDS; round++) {
                    millis.add(millis(side, sent, state));
                }
                System.out.printf("%s, %,d records: %.1f ms%n", side.label(), sent, Rig.median(millis));
            }
        }
        Utils.delete(state.toFile());
    }

    private static double millis(Side side, int records, Path state) {
        long began = System.nanoTime();
        var builder = new StreamsBuilder();
        var defaultSize = new Workload(Workload.Payload.URL, 10_000_000, 0, 12, false);
        side.apply(builder.stream("in"), defaultSize, true).to("out");
        try (var driver = new TopologyTestDriver(builder.build(), Rig.config(side, "unused:9092", "test", state))) {
            var input = driver.createInputTopic("in", new ByteArraySerializer(), new ByteArraySerializer());
            for (int i = 0; i < records; i++) {
                input.pipeInput(new byte[1], Workload.Payload.URL.of(i * 7 / 10));
            }
        }
        return (System.nanoTime() - began) / 1e6;
    }
}
