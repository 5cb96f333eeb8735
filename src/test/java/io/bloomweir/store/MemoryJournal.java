package io.bloomweir.store;

import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Slice;
import io.bloomweir.filter.SlicedFilter;
import io.bloomweir.filter.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;

/// A writer whose changelog is a list, so that tests can compact, cut and replay it at will.
final class MemoryJournal {
    static final Descriptor DESCRIPTOR = new Descriptor(Map.of("identity", "value"), 41);
    static final Sizing SIZING = new Sizing(4000, 1e-9);

    final MemoryBudget budget = new MemoryBudget(64 << 20);
    final List<KeyValue<byte[], byte[]>> records;
    final FilterState state;
    final JournalWriter writer;

    /// Restores from the records, and goes on writing after them.
    MemoryJournal(Window window, List<KeyValue<byte[], byte[]>> restored) {
        records = new ArrayList<>(restored);
        state = new FilterState(new SlicedFilter(window, () -> SIZING, budget), window != null);
        writer = new JournalWriter(state, DESCRIPTOR, null, (key, value) -> records.add(KeyValue.pair(key, value)));
        follow(restored);
    }

    void follow(List<KeyValue<byte[], byte[]>> changelog) {
        changelog.forEach(
                record -> state.apply(Journal.journalId(record.key), Journal.decode(record.key, record.value)));
    }

    void add(long fingerprint, long timestamp) {
        Slice slice = state.filter().sliceAt(timestamp);
        if (slice == null) {
            slice = state.open(timestamp);
        }
        slice.bits().put(fingerprint);
        writer.append(slice, fingerprint);
    }

    void freeBefore(long sliceIndex) {
        writer.free(state.filter().before(sliceIndex), sliceIndex, List.of());
    }

    /// What a log cleaner leaves once it has reached `cleaned`, and the tombstones before that have expired.
    List<KeyValue<byte[], byte[]>> compacted(int cleaned) {
        var latest = new LinkedHashMap<Bytes, KeyValue<byte[], byte[]>>();
        records.subList(0, cleaned).forEach(record -> latest.putLast(Bytes.wrap(record.key), record));
        var kept = new ArrayList<>(latest.values());
        kept.removeIf(record -> record.value == null);
        kept.addAll(records.subList(cleaned, records.size()));
        return kept;
    }

    List<KeyValue<byte[], byte[]>> compacted() {
        return compacted(records.size());
    }

    static long bytes(List<KeyValue<byte[], byte[]>> changelog) {
        return changelog.stream()
                .mapToLong(record -> record.key.length + (record.value == null ? 0 : record.value.length))
                .sum();
    }
}
