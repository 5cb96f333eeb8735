package io.bloomweir.bench.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.store.ActiveFilter;
import io.bloomweir.stream.MetricNames;
import io.bloomweir.stream.TestMetrics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.TimestampExtractor;

/// One side over one input, in a JVM of its own, so that no side inherits another's compiled code. It first runs for a
/// while as another application, to warm up. Then the clock runs from the first record read to the last written.
///
/// @param outputs how many records a correct run writes
public record TimedRun(
        Side side, Workload workload, boolean repartition, int threads, String input, String id, long outputs) {
    /// At 1e-9, one run in a hundred drops one of these items by chance, and must still end.
    private static final int SLACK = 2;

    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration GIVE_UP = Duration.ofMinutes(30);

    public record Result(double seconds, long memoryBytes) {}

    public Result inNewJvm(Rig rig) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:+UseParallelGC",
                "-Xms768m",
                "-Xmn384m",
                "-cp",
                System.getProperty("java.class.path")));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(Rig.SETTING_PREFIX))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        List.of(
                        TimedRun.class.getName(),
                        side,
                        workload.payload(),
                        workload.records(),
                        workload.repeats(),
                        workload.partitions(),
                        workload.windowed(),
                        repartition,
                        threads,
                        input,
                        id,
                        outputs,
                        rig.cluster.bootstrapServers(),
                        rig.scratch.resolve(id))
                .forEach(word -> command.add(word.toString()));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String[] answer = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList()
                .getLast()
                .split(" ", 2);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(side + " failed");
        }
        return new Result(Double.parseDouble(answer[0]), Long.parseLong(answer[1]));
    }

    public static void main(String[] args) {
        var words = List.of(args).iterator();
        var run = new TimedRun(
                Side.valueOf(words.next()),
                new Workload(
                        Workload.Payload.valueOf(words.next()),
                        Integer.parseInt(words.next()),
                        Double.parseDouble(words.next()),
                        Integer.parseInt(words.next()),
                        Boolean.parseBoolean(words.next())),
                Boolean.parseBoolean(words.next()),
                Integer.parseInt(words.next()),
                words.next(),
                words.next(),
                Long.parseLong(words.next()));
        String bootstrapServers = words.next();
        Path stateDir = Path.of(words.next());
        run.here(run.id + "-warm-up", WARM_UP, bootstrapServers, stateDir);
        Result result = run.here(run.id, GIVE_UP, bootstrapServers, stateDir).orElseThrow();
        System.out.println(result.seconds() + " " + result.memoryBytes());
    }

    /// Empty if the limit comes first.
    private Optional<Result> here(String application, Duration limit, String bootstrapServers, Path stateDir) {
        var began = new CompletableFuture<Long>();
        var ended = new CompletableFuture<Long>();
        var written = new AtomicLong();
        TimestampExtractor starter = (record, _) -> {
            if (!began.isDone()) {
                began.complete(System.nanoTime());
            }
            return record.timestamp();
        };
        var counting = Serdes.<byte[]>serdeFrom(
                (_, value) -> {
                    if (written.incrementAndGet() == outputs - SLACK) {
                        ended.complete(System.nanoTime());
                    }
                    return value;
                },
                (_, value) -> value);
        var builder = new StreamsBuilder();
        side.apply(builder.stream(input, Consumed.with(starter)), workload, repartition)
                .to(id + "-out", Produced.valueSerde(counting));
        var config = Rig.config(side, bootstrapServers, application, stateDir);
        config.put("num.stream.threads", threads);
        // The run is shorter than the five minutes in which nothing is freed.
        config.put(ActiveFilter.SOURCE_SILENCE_CONFIG, 1000);

        try (var streams = new KafkaStreams(builder.build(), config)) {
            streams.setUncaughtExceptionHandler(cause -> {
                ended.completeExceptionally(cause);
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            streams.start();
            Long end = ended.completeOnTimeout(null, limit.toSeconds(), TimeUnit.SECONDS)
                    .join();
            long memory = (long) TestMetrics.sum(streams.metrics(), MetricNames.MEMORY_BYTES);
            Rig.stop(streams);
            if (written.get() > outputs) {
                throw new IllegalStateException(side + " wrote " + written + " records, not " + outputs);
            }
            return Optional.ofNullable(end).map(nanos -> new Result((nanos - began.join()) / 1e9, memory));
        }
    }
}
