package io.bloomweir.stream;

import io.bloomweir.store.FilterStores;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/// The whole de-duplicator in one step, for input whose copies share a partition. Kafka Streams has two unrelated
/// processor interfaces, hence the two subclasses.
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before process.
abstract sealed class InPlaceProcessor<K, V> extends TaskProcessor<K, V> {
    private final FilterStores stores;
    private ProcessingContext task;
    private Screen<K, V> screen;
    Gate gate;

    private InPlaceProcessor(Options<K, V> options, Exits exits, FilterStores stores) {
        super(options, exits);
        this.stores = stores;
    }

    final void open(ProcessingContext context) {
        task = context;
        TaskMetrics metrics = openMetrics(context);
        screen = new Screen<>(options, context, metrics);
        onClose(screen::close);
        gate = new Gate(stores, context, metrics);
        onClose(gate::close);
    }

    final Outcome judge(K key, V value, Headers headers, long timestamp) {
        Kind kind = screen.inspect(key, value, headers);
        int source =
                options.window == null ? Envelope.NO_SOURCE : Origin.of(task).source();
        return gate.judge(kind, screen.fingerprint().value(), timestamp, source);
    }

    @SuppressWarnings("NullAway.Init")
    static final class ForDsl<K, V> extends InPlaceProcessor<K, V> implements FixedKeyProcessor<K, V, V> {
        private FixedKeyProcessorContext<K, V> context;

        ForDsl(Options<K, V> options, Exits exits, FilterStores stores) {
            super(options, exits, stores);
        }

        @Override
        public void init(FixedKeyProcessorContext<K, V> context) {
            this.context = context;
            open(context);
        }

        @Override
        public void process(FixedKeyRecord<K, V> record) {
            Outcome outcome = judge(record.key(), record.value(), record.headers(), record.timestamp());
            Outcome exit = exits.exitFor(outcome, record.value() == null);
            if (exit == Outcome.NEW) {
                context.forward(record, exits.nodes().get(exit));
            } else if (exit != null) {
                Headers explained = Origin.of(context).explain(record.headers(), outcome);
                context.forward(record.withHeaders(explained), exits.nodes().get(exit));
            }
            gate.passed(outcome);
        }
    }

    @SuppressWarnings("NullAway.Init")
    static final class ForProcessorApi<K, V> extends InPlaceProcessor<K, V> implements Processor<K, V, K, V> {
        private ProcessorContext<K, V> context;

        ForProcessorApi(Options<K, V> options, Exits exits, FilterStores stores) {
            super(options, exits, stores);
        }

        @Override
        public void init(ProcessorContext<K, V> context) {
            this.context = context;
            open(context);
        }

        @Override
        public void process(Record<K, V> record) {
            Outcome outcome = judge(record.key(), record.value(), record.headers(), record.timestamp());
            if (exits.exitFor(outcome, record.value() == null) != null) {
                context.forward(record);
            }
            gate.passed(outcome);
        }
    }
}
