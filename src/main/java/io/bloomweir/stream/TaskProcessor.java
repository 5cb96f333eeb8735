package io.bloomweir.stream;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/// What our processors share: parts that live from `init` to `close`. Kafka Streams uses a processor again after
/// closing it, and closes one whose `init` failed half way.
abstract class TaskProcessor<K, V> {
    final Options<K, V> options;
    final Exits exits;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    TaskProcessor(Options<K, V> options, Exits exits) {
        this.options = options;
        this.exits = exits;
    }

    final TaskMetrics openMetrics(ProcessingContext context) {
        var metrics = new TaskMetrics(
                context.metrics(), options.name, context.taskId(), getClass().getName());
        onClose(metrics::close);
        return metrics;
    }

    final void onClose(Runnable closer) {
        closers.push(closer);
    }

    public final void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
