package io.bloomweir.stream;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/// An encoded [Envelope] and the partition it goes to. Only the envelope is written: the partitioner gets the object.
record Parcel(
        int partition,
        @SuppressWarnings("ArrayRecordComponent") byte @Nullable [] envelope) {
    private static final int ARRIVED = -1;

    /// Decodes nothing, so that a lenient deserialisation handler cannot skip an envelope that is unreadable.
    static Serde<Parcel> serde() {
        return Serdes.serdeFrom((_, parcel) -> parcel.envelope, (_, bytes) -> new Parcel(ARRIVED, bytes));
    }

    @SuppressWarnings("removal") // The method that is to go is still the interface's only abstract one.
    static StreamPartitioner<Parcel, byte[]> partitioner(int partitions) {
        List<Optional<Set<Integer>>> answers = IntStream.range(0, partitions)
                .mapToObj(partition -> Optional.of(Set.of(partition)))
                .toList();
        return (_, parcel, _, _) -> answers.get(parcel.partition);
    }
}
