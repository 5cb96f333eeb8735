package io.bloomweir.bench;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.awaitility.Awaitility.await;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import okhttp3.ConnectionPool;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import tools.jackson.jr.ob.JSON;

/// `POST /contains` on two instances that hold a million URLs, beside `GET /health/live`, which is the cost of HTTP
/// alone. Half of the look-ups are for items that were seen, and every answer is checked.
///
/// `mvn -q -Pbench -Dbench=LookupBenchmark`
public final class LookupBenchmark {
    private static final int ITEMS = 1_000_000;
    private static final int ROUNDS = 3;
    private static final int MANY_CLIENTS = 16;
    private static final Duration WARM_UP = Duration.ofSeconds(7);
    private static final Duration ROUND = Duration.ofMillis(700);
    private static final OkHttpClient HTTP = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .connectionPool(new ConnectionPool(MANY_CLIENTS, 20, TimeUnit.SECONDS))
            .build();

    private record Call(Request request, String expected) {
        String send() throws IOException {
            try (var response = HTTP.newCall(request).execute()) {
                String body = response.body().string();
                if (!response.isSuccessful() || !body.contains(expected)) {
                    throw new IOException("Expected " + expected + " and got " + body);
                }
                return body;
            }
        }
    }

    private record Timing(double perSecond, long medianMicros, long p99Micros) {}

    private LookupBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (var cluster = TestCluster.start(Map.of())) {
            cluster.createTopic("in", 4, Map.of());
            cluster.createTopic("out", 1, Map.of());
            try (var asked = start(cluster);
                    var other = start(cluster)) {
                String page = statusPage(asked);
                statusPage(other);
                await().atMost(PATIENCE)
                        .ignoreExceptions()
                        .until(() -> activePartitions(page).size() == 2);
                cluster.sendValues(
                        "in",
                        IntStream.range(0, ITEMS).mapToObj(LookupBenchmark::url).toList());
                cluster.awaitConsumed("lookups", "in", "lookups-seen-repartition");
                report(scenarios(page));
            }
        }
    }

    private static Map<String, List<Call>> scenarios(String page) throws IOException {
        List<Object> own = activePartitions(page);
        List<Call> local = new ArrayList<>();
        List<Call> forwarded = new ArrayList<>();
        for (int item = 0; item < 2 * ITEMS; item += 1000) {
            var form = new FormBody.Builder().add("item", url(item)).build();
            var call = new Call(
                    new Request.Builder().url(page + "contains").post(form).build(), "\"seen\":" + (item < ITEMS));
            (own.contains(JSON.std.mapFrom(call.send()).get("partition")) ? local : forwarded).add(call);
        }
        Map<String, List<Call>> scenarios = new LinkedHashMap<>();
        scenarios.put("`/health/live`", List.of(get(page + "health/live", "ready")));
        scenarios.put("`/contains`, own partition", local);
        scenarios.put("`/contains`, forwarded", forwarded);
        scenarios.put("`/metrics`", List.of(get(page + "metrics", "bloomweir_items")));
        return scenarios;
    }

    private static void report(Map<String, List<Call>> scenarios) throws InterruptedException, ExecutionException {
        for (List<Call> calls : scenarios.values()) {
            time(calls, 2, WARM_UP);
        }
        Map<String, List<Timing>> alone = new LinkedHashMap<>();
        Map<String, List<Timing>> together = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (var scenario : scenarios.entrySet()) {
                alone.computeIfAbsent(scenario.getKey(), _ -> new ArrayList<>())
                        .add(time(scenario.getValue(), 1, ROUND));
                together.computeIfAbsent(scenario.getKey(), _ -> new ArrayList<>())
                        .add(time(scenario.getValue(), MANY_CLIENTS, ROUND));
            }
        }
        System.out.printf(
                "| Request | Median, one client | 99th percentile | A second, %d clients |%n| --- | ---: | ---: | ---: |%n",
                MANY_CLIENTS);
        for (String name : scenarios.keySet()) {
            Timing one = median(alone.get(name));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,d us | %,d us | %,.0f |%n",
                    name,
                    one.medianMicros(),
                    one.p99Micros(),
                    median(together.get(name)).perSecond());
        }
    }

    private static Timing time(List<Call> calls, int clients, Duration length)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        Callable<LongStream> client = () -> {
            LongStream.Builder micros = LongStream.builder();
            for (int i = 0; System.nanoTime() - start < length.toNanos(); i++) {
                long sent = System.nanoTime();
                calls.get(i % calls.size()).send();
                micros.add((System.nanoTime() - sent) / 1000);
            }
            return micros.build();
        };
        LongStream all = LongStream.empty();
        try (var threads = Executors.newFixedThreadPool(clients)) {
            for (var result : threads.invokeAll(Collections.nCopies(clients, client))) {
                all = LongStream.concat(all, result.get());
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long[] sorted = all.sorted().toArray();
        return new Timing(sorted.length / seconds, sorted[sorted.length / 2], sorted[sorted.length * 99 / 100]);
    }

    private static Timing median(List<Timing> rounds) {
        return rounds.stream()
                .sorted(Comparator.comparingDouble(Timing::perSecond))
                .toList()
                .get(rounds.size() / 2);
    }

    private static AppProcess start(TestCluster cluster) {
        String arguments =
                "run --application-id lookups --input in --output out --as url --http-port 0 --bootstrap-servers "
                        + cluster.bootstrapServers();
        return AppProcess.start(List.of("-XX:+UseParallelGC"), Map.of(), List.of(arguments.split(" ")));
    }

    private static String statusPage(AppProcess app) {
        return app.awaitStderr("is running").stderr().replaceAll("(?s).*(http://\\S+/).*", "$1");
    }

    private static List<Object> activePartitions(String page) throws IOException {
        var status = (Map<?, ?>)
                JSON.std.mapFrom(get(page + "status.json", "READY").send()).get("status");
        return ((List<?>) status.get("partitions"))
                .stream().<Object>map(row -> ((Map<?, ?>) row).get("partition")).toList();
    }

    private static Call get(String url, String expected) {
        return new Call(new Request.Builder().url(url).build(), expected);
    }

    private static String url(int item) {
        return "https://shop.example/catalogue/" + item + "?page=2";
    }
}
