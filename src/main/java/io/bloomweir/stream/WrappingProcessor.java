package io.bloomweir.stream;

import io.bloomweir.filter.Fingerprint;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/// The step before the repartition: screens a record, and addresses it so that copies meet.
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before process.
final class WrappingProcessor<K, V> extends TaskProcessor<K, V> implements Processor<K, V, Parcel, byte[]> {
    /// Brokers refuse timestamps more than an hour ahead by default, and some are set to refuse less.
    private static final long SAFE_LEAD_MILLIS = 1000;

    private ProcessorContext<Parcel, byte[]> context;
    private Screen<K, V> screen;
    private String topic;
    private Serializer<K> keySerializer;
    private Serializer<V> valueSerializer;
    private int settings;
    private int seed;
    private int partitions;

    WrappingProcessor(Options<K, V> options, Exits exits) {
        super(options, exits);
    }

    @Override
    public void init(ProcessorContext<Parcel, byte[]> context) {
        ConfigCheck.run(context.appConfigs());
        this.context = context;
        HopSerdes<K, V> serdes = HopSerdes.of(options, context);
        topic = serdes.topic();
        keySerializer = serdes.key().serializer();
        valueSerializer = serdes.value().serializer();
        settings = options.settingsHash(context.applicationId());
        seed = options.seed(context.applicationId());
        partitions = options.partitions.orElseThrow();
        screen = new Screen<>(options, context, openMetrics(context));
        onClose(screen::close);
    }

    @Override
    public void process(Record<K, V> record) {
        Kind kind = screen.inspect(record.key(), record.value(), record.headers());
        if (kind == Kind.BLOCKED && exits.exitFor(Outcome.BLOCKED, false) == null) {
            return;
        }
        byte[] key = keySerializer.serialize(topic, record.headers(), record.key());
        byte[] value = valueSerializer.serialize(topic, record.headers(), record.value());
        long now = context.currentSystemTimeMs();
        boolean ahead = record.timestamp() - now > SAFE_LEAD_MILLIS;
        var envelope = new Envelope(
                kind,
                settings,
                screen.fingerprint().value(),
                options.window == null ? Envelope.NO_SOURCE : Origin.of(context).source(),
                exits.setsAsideAny() ? Origin.of(context) : Origin.NONE,
                ahead ? record.timestamp() : Envelope.NO_TIMESTAMP,
                key);
        var parcel = new Parcel(partitionOf(kind, record.key(), key), envelope.encode());
        context.forward(new Record<>(parcel, value, ahead ? now : record.timestamp(), record.headers()));
    }

    /// Where the identity includes the key, that alone decides, so that all records of a key keep their order.
    private int partitionOf(Kind kind, K key, byte @Nullable [] serialisedKey) {
        if (kind == Kind.ITEM && (options.identity.keyPart() < 0 || options.identity.partCount() == 1)) {
            return screen.fingerprint().partition(partitions);
        }
        byte[] normalised = options.identity.normalisedKey(key);
        byte[] route = normalised != null ? normalised : serialisedKey;
        return route == null
                ? context.taskId().partition() % partitions
                : Fingerprint.of(route, seed).partition(partitions);
    }
}
