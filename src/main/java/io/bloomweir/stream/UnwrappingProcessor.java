package io.bloomweir.stream;

import io.bloomweir.store.FilterStores;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/// The step after the repartition: asks the filter, and turns what may pass back into the original record.
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before process.
final class UnwrappingProcessor<K, V> extends TaskProcessor<K, V> implements Processor<Parcel, byte[], K, V> {
    private final FilterStores stores;
    private ProcessorContext<K, V> context;
    private Gate gate;
    private String topic;
    private Deserializer<K> keyDeserializer;
    private Deserializer<V> valueDeserializer;
    private int settings;

    UnwrappingProcessor(Options<K, V> options, Exits exits, FilterStores stores) {
        super(options, exits);
        this.stores = stores;
    }

    @Override
    public void init(ProcessorContext<K, V> context) {
        this.context = context;
        HopSerdes<K, V> serdes = HopSerdes.of(options, context);
        topic = serdes.topic();
        keyDeserializer = serdes.key().deserializer();
        valueDeserializer = serdes.value().deserializer();
        settings = options.settingsHash(context.applicationId());
        gate = new Gate(stores, context, openMetrics(context));
        onClose(gate::close);
    }

    @Override
    public void process(Record<Parcel, byte[]> record) {
        Envelope envelope =
                Envelope.decode(record.key() == null ? null : record.key().envelope());
        long timestamp = envelope.timestamp() == Envelope.NO_TIMESTAMP ? record.timestamp() : envelope.timestamp();
        // A fingerprint made under other settings says nothing about the items in this filter.
        boolean foreign = envelope.kind().hasFingerprint() && envelope.settings() != settings;
        if (envelope.kind() == Kind.PRELOADED) {
            if (!foreign) {
                gate.preload(envelope.fingerprint(), timestamp);
            }
            return;
        }
        Kind kind = foreign ? Kind.UNIDENTIFIED : envelope.kind();
        Outcome outcome = gate.judge(kind, envelope.fingerprint(), timestamp, envelope.source());
        Outcome exit = exits.exitFor(outcome, record.value() == null);
        if (exit != null) {
            Headers headers = record.headers();
            K key = envelope.key() == null ? null : keyDeserializer.deserialize(topic, headers, envelope.key());
            V value = record.value() == null ? null : valueDeserializer.deserialize(topic, headers, record.value());
            if (exit != Outcome.NEW) {
                headers = envelope.origin().explain(headers, outcome);
            }
            context.forward(
                    new Record<>(key, value, timestamp, headers), exits.nodes().get(exit));
        }
        gate.passed(outcome);
    }
}
