package io.bloomweir.app.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.bloomweir.app.http.Status.Counts;
import io.bloomweir.app.http.Status.Health;
import io.bloomweir.app.http.Status.Lag;
import io.bloomweir.app.http.Status.Partition;
import io.bloomweir.app.http.Status.Role;
import io.bloomweir.stream.MetricNames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.TaskMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Watches one Kafka Streams instance through its metrics. It makes no request to a broker, so it answers when they do
/// not.
final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
    private static final long SAMPLE_EVERY_MILLIS = 500;
    private static final int SAMPLES_PER_POINT = 4;
    private static final int HISTORY_POINTS = 300; // ten minutes

    /// A point of the status page's chart.
    record Point(long time, Counts counts) {}

    private final KafkaStreams streams;
    private final Duration sessionTimeout;
    private final Restores restores = new Restores();
    private final Totals totals = new Totals();
    private final Map<String, Lease> leasesByConsumer = new ConcurrentHashMap<>();
    private final Deque<Point> history = new ArrayDeque<>();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("bloomweir-monitor").daemon().factory());
    private long samples;
    private long blocklistReloadFailures;

    Monitor(KafkaStreams streams, Duration sessionTimeout) {
        this.streams = streams;
        this.sessionTimeout = sessionTimeout;
        streams.setGlobalStateRestoreListener(restores);
        var _ = sampler.scheduleWithFixedDelay(this::sample, 0, SAMPLE_EVERY_MILLIS, MILLISECONDS);
    }

    Health health() {
        return switch (streams.state()) {
            case CREATED -> Health.STARTING;
            case REBALANCING -> restores.anyRunning() ? Health.RESTORING : Health.REBALANCING;
            case RUNNING ->
                !isInGroup() ? Health.DISCONNECTED : restores.anyRunning() ? Health.RESTORING : Health.READY;
            case PENDING_SHUTDOWN, PENDING_ERROR -> Health.STOPPING;
            case NOT_RUNNING, ERROR -> Health.STOPPED;
        };
    }

    /// False when the partitions that this instance holds may have been given to another.
    boolean isInGroup() {
        long now = System.nanoTime();
        return leasesByConsumer.values().stream().allMatch(lease -> lease.isHeld(now));
    }

    synchronized List<Point> history() {
        return List.copyOf(history);
    }

    synchronized Status status() {
        Collection<? extends Metric> metrics = streams.metrics().values();
        List<? extends Metric> own = own(metrics);
        Set<TaskMetadata> active = streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.activeTasks().stream())
                .collect(Collectors.toSet());
        Double blocklistAge = named(MetricNames.BLOCKLIST_AGE_SECONDS, own).stream()
                .map(Monitor::value)
                .filter(Double::isFinite)
                .max(Comparator.naturalOrder())
                .orElse(null);
        return new Status(health(), counts(own), partitions(own, active), lags(metrics, active), blocklistAge);
    }

    private synchronized void sample() {
        try {
            Collection<? extends Metric> metrics = streams.metrics().values();
            renewLeases(metrics);
            Counts counts = counts(own(metrics));
            if (samples++ % SAMPLES_PER_POINT == 0) {
                history.addLast(new Point(System.currentTimeMillis(), counts));
                if (history.size() > HISTORY_POINTS) {
                    history.removeFirst();
                }
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not sample the metrics", e); // Left to fly, it would cancel all later samples.
        }
    }

    private void renewLeases(Collection<? extends Metric> metrics) {
        long now = System.nanoTime();
        boolean rebalancing = streams.state() != KafkaStreams.State.RUNNING;
        Map<String, Double> heartbeats = named("heartbeat-total", metrics).stream()
                .filter(metric -> !tag(metric, "client-id").endsWith("-restore-consumer"))
                .collect(toMap(metric -> tag(metric, "client-id"), Monitor::value));
        leasesByConsumer.keySet().retainAll(heartbeats.keySet());
        heartbeats.forEach((consumer, count) -> leasesByConsumer
                .computeIfAbsent(consumer, _ -> new Lease(sessionTimeout, now))
                .sample(count, rebalancing, now));
    }

    private Counts counts(List<? extends Metric> own) {
        Map<String, Long> total = totals.update(own.stream()
                .filter(metric -> metric.metricName().name().endsWith("-total"))
                .toList());
        // Unlike the others, this is the instance's count, repeated by every task.
        for (Metric failures : named(MetricNames.BLOCKLIST_RELOAD_FAILURES_TOTAL, own)) {
            blocklistReloadFailures = Math.max(blocklistReloadFailures, (long) value(failures));
        }
        return new Counts(
                total.getOrDefault(MetricNames.NEW_TOTAL, 0L),
                total.getOrDefault(MetricNames.DUPLICATE_TOTAL, 0L),
                total.getOrDefault(MetricNames.BLOCKED_TOTAL, 0L),
                total.getOrDefault(MetricNames.UNIDENTIFIED_TOTAL, 0L),
                total.getOrDefault(MetricNames.LATE_TOTAL, 0L),
                total.getOrDefault(MetricNames.REMEMBERED_TOTAL, 0L),
                blocklistReloadFailures);
    }

    private List<Partition> partitions(List<? extends Metric> own, Set<TaskMetadata> active) {
        Set<String> activeIds =
                active.stream().map(task -> task.taskId().toString()).collect(Collectors.toSet());
        Map<Integer, Double> restoring = restores.progress();
        Map<String, Map<String, Double>> byTask = own.stream()
                .collect(groupingBy(
                        metric -> tag(metric, MetricNames.TASK_TAG),
                        toMap(metric -> metric.metricName().name(), Monitor::value)));
        return named(MetricNames.ITEMS, own).stream()
                .map(store -> {
                    String task = tag(store, MetricNames.TASK_TAG);
                    int partition = Integer.parseInt(tag(store, MetricNames.PARTITION_TAG));
                    Map<String, Double> gauges = Objects.requireNonNull(byTask.get(task));
                    return new Partition(
                            partition,
                            restoring.containsKey(partition)
                                    ? Role.RESTORING
                                    : activeIds.contains(task) ? Role.ACTIVE : Role.STANDBY,
                            restoring.getOrDefault(partition, 1.0),
                            gauges.getOrDefault(MetricNames.ITEMS, 0.0).longValue(),
                            gauges.getOrDefault(MetricNames.CAPACITY, 0.0).longValue(),
                            gauges.getOrDefault(MetricNames.MEMORY_BYTES, 0.0).longValue(),
                            gauges.getOrDefault(MetricNames.STAGES, 0.0).longValue(),
                            gauges.getOrDefault(MetricNames.SLICES, 0.0).longValue(),
                            gauges.getOrDefault(MetricNames.ESTIMATED_FALSE_DROP_RATE, 0.0));
                })
                .sorted(Comparator.comparingInt(Partition::partition))
                .toList();
    }

    /// Only of what active tasks read: consumers also report changelogs, and a topic with a dot under a second name.
    private static List<Lag> lags(Collection<? extends Metric> metrics, Set<TaskMetadata> active) {
        Set<TopicPartition> sources =
                active.stream().flatMap(task -> task.topicPartitions().stream()).collect(Collectors.toSet());
        Map<TopicPartition, Double> lags = named("records-lag", metrics).stream()
                .collect(toMap(
                        metric -> new TopicPartition(tag(metric, "topic"), Integer.parseInt(tag(metric, "partition"))),
                        Monitor::value,
                        Math::max));
        return sources.stream()
                .filter(lags::containsKey)
                .map(source -> new Lag(
                        source.topic(),
                        source.partition(),
                        lags.getOrDefault(source, 0.0).longValue()))
                .sorted(Comparator.comparing(Lag::topic).thenComparingInt(Lag::partition))
                .toList();
    }

    private static List<? extends Metric> own(Collection<? extends Metric> metrics) {
        return metrics.stream()
                .filter(metric -> metric.metricName().group().equals(MetricNames.GROUP))
                .toList();
    }

    private static List<? extends Metric> named(String name, Collection<? extends Metric> metrics) {
        return metrics.stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .toList();
    }

    private static String tag(Metric metric, String tag) {
        MetricName name = metric.metricName();
        return Objects.requireNonNull(name.tags().get(tag), () -> name + " has no tag " + tag);
    }

    private static double value(Metric metric) {
        return ((Number) metric.metricValue()).doubleValue();
    }

    @Override
    public void close() {
        sampler.shutdownNow();
    }
}
