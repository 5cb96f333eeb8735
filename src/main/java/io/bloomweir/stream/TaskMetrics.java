package io.bloomweir.stream;

import io.bloomweir.filter.SlicedFilter.Usage;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.MeasurableStat;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.streams.StreamsMetrics;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.TaskId;

/// Some metrics of one task. They are read when asked for, since recording into a sensor costs a lock for each record.
final class TaskMetrics implements AutoCloseable {
    private final StreamsMetrics registry;
    private final Sensor sensor;
    private final Map<String, String> tags;

    /// @param owner tells apart the sets of metrics that one task has
    TaskMetrics(StreamsMetrics registry, String deduplicator, TaskId task, String owner) {
        this.registry = registry;
        this.sensor = registry.addSensor(
                String.join("/", "bloomweir", deduplicator, task.toString(), owner), Sensor.RecordingLevel.INFO);
        this.tags = Map.of(
                MetricNames.DEDUPLICATOR_TAG, deduplicator,
                MetricNames.TASK_TAG, task.toString(),
                MetricNames.PARTITION_TAG, String.valueOf(task.partition()));
    }

    static TaskMetrics ofStore(String deduplicator, StateStoreContext context, Supplier<Usage> usage) {
        return new TaskMetrics(context.metrics(), deduplicator, context.taskId(), "store")
                .add(MetricNames.ITEMS, "Items in the filter", () ->
                        (double) usage.get().items())
                .add(MetricNames.CAPACITY, "Items that fit before it grows", () ->
                        (double) usage.get().capacity())
                .add(MetricNames.MEMORY_BYTES, "Off-heap memory of the filter", () ->
                        (double) usage.get().memoryBytes())
                .add(MetricNames.STAGES, "Stages in all slices", () ->
                        (double) usage.get().stages())
                .add(MetricNames.SLICES, "Live slices", () -> usage.get().slices())
                .add(
                        MetricNames.ESTIMATED_FALSE_DROP_RATE,
                        "The chance now that a new item is dropped",
                        () -> usage.get().estimatedFalseDropRate());
    }

    TaskMetrics add(String name, String description, DoubleSupplier value) {
        sensor.add(new MetricName(name, MetricNames.GROUP, description, tags), new Reading(value));
        return this;
    }

    Counter counter(String name, String description) {
        var counter = new Counter();
        add(name, description, () -> (double) counter.count);
        return counter;
    }

    @Override
    public void close() {
        registry.removeSensor(sensor);
    }

    /// Only the task's thread counts. A reader may be a moment behind.
    static final class Counter {
        private long count;

        void increment() {
            count++;
        }
    }

    private record Reading(DoubleSupplier value) implements MeasurableStat {
        @Override
        public double measure(MetricConfig config, long now) {
            return value.getAsDouble();
        }

        @Override
        public void record(MetricConfig config, double recorded, long now) {
            throw new UnsupportedOperationException("This metric is read from its source, not recorded");
        }
    }
}
