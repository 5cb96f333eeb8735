package io.bloomweir.stream;

import io.bloomweir.filter.Slice;
import io.bloomweir.store.ActiveFilter;
import io.bloomweir.store.FilterStores;
import io.bloomweir.stream.TaskMetrics.Counter;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/// The stateful half of the work, for one task: asks the filter, counts, and remembers.
///
/// A record passes in two steps, [#judge] and [#passed], with its forwarding in between. If that throws, nothing has
/// been remembered.
final class Gate implements AutoCloseable {
    private final ActiveFilter filter;
    private final Counter news;
    private final Counter duplicates;
    private final Counter unidentified;
    private final Counter late;
    private final Counter remembered;

    private @Nullable Slice roomForItem;
    private long item;

    Gate(FilterStores stores, ProcessingContext context, TaskMetrics metrics) {
        ConfigCheck.run(context.appConfigs());
        filter = stores.attach(context);
        news = metrics.counter(MetricNames.NEW_TOTAL, "New records");
        duplicates = metrics.counter(MetricNames.DUPLICATE_TOTAL, "Duplicates");
        unidentified = metrics.counter(MetricNames.UNIDENTIFIED_TOTAL, "Unidentified records and tombstones");
        late = metrics.counter(MetricNames.LATE_TOTAL, "New records whose window had been forgotten");
        remembered = metrics.counter(MetricNames.REMEMBERED_TOTAL, "Preloaded items");
    }

    /// @param source see [Origin#source]
    Outcome judge(Kind kind, long fingerprint, long timestamp, int source) {
        roomForItem = null;
        boolean inFlightAtCrash = filter.begin();
        if (kind != Kind.ITEM) {
            return kind == Kind.BLOCKED ? Outcome.BLOCKED : Outcome.UNIDENTIFIED;
        }
        filter.heard(source, timestamp);
        if (filter.mightContain(fingerprint, timestamp)) {
            return inFlightAtCrash ? Outcome.NEW : Outcome.DUPLICATE;
        }
        if (filter.isLate(timestamp)) {
            late.increment();
        }
        roomForItem = filter.makeRoom(timestamp);
        item = fingerprint;
        return Outcome.NEW;
    }

    void passed(Outcome outcome) {
        if (roomForItem != null) {
            filter.remember(roomForItem, item);
        }
        switch (outcome) {
            case NEW -> news.increment();
            case DUPLICATE -> duplicates.increment();
            case UNIDENTIFIED -> unidentified.increment();
            case BLOCKED -> {} // The screen has counted it, since most never come this far.
        }
    }

    /// Remembers an item that no record carries. Its time is of the past, so it does not move the window's clock.
    void preload(long fingerprint, long timestamp) {
        if (!filter.mightContain(fingerprint, timestamp)) {
            filter.remember(filter.makeRoom(timestamp), fingerprint);
        }
        remembered.increment();
    }

    @Override
    public void close() {
        filter.close();
    }
}
