package io.bloomweir.bench;

import static io.bloomweir.bench.stream.Side.BLOOMWEIR;
import static io.bloomweir.bench.stream.Side.BLOOMWEIR_EMAIL;
import static io.bloomweir.bench.stream.Side.BLOOMWEIR_JSON;
import static io.bloomweir.bench.stream.Side.BLOOMWEIR_URL;
import static io.bloomweir.bench.stream.Side.COPY;
import static io.bloomweir.bench.stream.Side.ROCKSDB;
import static io.bloomweir.bench.stream.Side.ROCKSDB_TUNED;
import static io.bloomweir.bench.stream.Side.ROCKSDB_WINDOW;
import static io.bloomweir.bench.stream.Workload.Payload.EMAIL;
import static io.bloomweir.bench.stream.Workload.Payload.JSON;
import static io.bloomweir.bench.stream.Workload.Payload.LARGE;
import static io.bloomweir.bench.stream.Workload.Payload.TINY;
import static io.bloomweir.bench.stream.Workload.Payload.URL;

import io.bloomweir.bench.stream.Rig;
import io.bloomweir.bench.stream.Side;
import io.bloomweir.bench.stream.TimedRun;
import io.bloomweir.bench.stream.Workload;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// End-to-end speed through one broker, exactly-once on every side. Sides take turns, and each gets its median.
public final class StreamBenchmark {
    @Parameters(description = "Cases to run. Default: direct and repartition. 'all' runs every one.")
    private List<String> names = List.of("direct", "repartition");

    @Option(names = "--records")
    private int records = 10_000_000;

    @Option(names = "--rounds")
    private int rounds = 5;

    @Option(names = "--rocksdb-rounds", description = "These take minutes, and vary less.")
    private int rocksDbRounds = 3;

    private record Case(String name, Workload workload, boolean repartition, int threads, List<Side> sides) {}

    private List<Case> cases() {
        var urls = new Workload(URL, records, 0.3, 1, false);
        var spread = new Workload(URL, records, 0.3, 4, false);
        return List.of(
                new Case("direct", urls, false, 1, List.of(BLOOMWEIR, COPY, BLOOMWEIR_URL, ROCKSDB, ROCKSDB_TUNED)),
                new Case("repartition", spread, true, 1, List.of(BLOOMWEIR, COPY, ROCKSDB)),
                new Case(
                        "window",
                        new Workload(URL, records, 0.3, 1, true),
                        false,
                        1,
                        List.of(BLOOMWEIR, COPY, ROCKSDB_WINDOW)),
                new Case(
                        "email",
                        new Workload(EMAIL, records, 0.3, 1, false),
                        false,
                        1,
                        List.of(BLOOMWEIR, BLOOMWEIR_EMAIL)),
                new Case(
                        "json",
                        new Workload(JSON, records, 0.3, 1, false),
                        false,
                        1,
                        List.of(BLOOMWEIR, BLOOMWEIR_JSON)),
                againstCopy("20-bytes", new Workload(TINY, records, 0.3, 1, false), false, 1),
                againstCopy("10-kb", new Workload(LARGE, records / 50, 0.3, 1, false), false, 1),
                againstCopy("no-repeats", new Workload(URL, records, 0, 1, false), false, 1),
                againstCopy("all-repeats", new Workload(URL, records, 0.99, 1, false), false, 1),
                againstCopy("32-partitions", new Workload(URL, records, 0.3, 32, false), true, 1),
                againstCopy("two-threads", spread, true, 2));
    }

    private static Case againstCopy(String name, Workload workload, boolean repartition, int threads) {
        return new Case(name, workload, repartition, threads, List.of(BLOOMWEIR, COPY));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var benchmark = CommandLine.populateCommand(
                new StreamBenchmark(), Rig.applySettings(args).toArray(String[]::new));
        var known = benchmark.cases().stream().map(Case::name).toList();
        if (!benchmark.names.equals(List.of("all")) && !known.containsAll(benchmark.names)) {
            System.err.println("The cases are " + String.join(", ", known) + ", or all.");
            System.exit(2);
        }
        try (var rig = new Rig()) {
            for (Case test : benchmark.cases()) {
                if (benchmark.names.contains(test.name()) || benchmark.names.contains("all")) {
                    benchmark.run(rig, test);
                }
            }
        }
    }

    private void run(Rig rig, Case test) throws IOException, InterruptedException {
        Workload workload = test.workload();
        String input = rig.cluster.newTopic("input", workload.partitions());
        long items = workload.send(rig.cluster, input, test.repartition());
        Map<Side, List<Double>> seconds = new EnumMap<>(Side.class);
        Map<Side, String> footprints = new EnumMap<>(Side.class);
        for (int round = 0; round < rounds; round++) {
            for (Side side : test.sides()) {
                if (side.isRocksDb() && round >= rocksDbRounds) {
                    continue;
                }
                String id = TestCluster.uniqueName("run");
                rig.cluster.createTopic(id + "-out", workload.partitions(), Map.of());
                long outputs = side == COPY ? workload.records() : items;
                var result = new TimedRun(side, workload, test.repartition(), test.threads(), input, id, outputs)
                        .inNewJvm(rig);
                seconds.computeIfAbsent(side, _ -> new ArrayList<>()).add(result.seconds());
                double changelog = (double) rig.bytesOf(id + "-" + Side.STORE + "-changelog") / items;
                double memory =
                        (double) result.memoryBytes() / (workload.windowed() ? workload.expectedItems() : items);
                footprints.put(side, "%.2f | %s".formatted(changelog, memory == 0 ? "" : "%.2f".formatted(memory)));
                rig.deleteTopics(id);
                rig.wipe(rig.scratch.resolve(id));
            }
        }
        rig.deleteTopics(input);

        System.out.printf("%n%s: %s, %,d distinct, %d thread(s)%n", test.name(), workload, items, test.threads());
        System.out.println(
                "| Side | Records/s | Bloomweir's speed, times this | Changelog B/item | Memory B/item | Seconds |");
        double ours = Rig.median(seconds.get(BLOOMWEIR));
        seconds.forEach((side, times) -> System.out.printf(
                "| %s | %,.0f | %.2f | %s | %s |%n",
                side.label(),
                workload.records() / Rig.median(times),
                Rig.median(times) / ours,
                footprints.get(side),
                times.stream().map("%.2f"::formatted).toList()));
    }
}
