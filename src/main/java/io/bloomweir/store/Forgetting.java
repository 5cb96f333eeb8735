package io.bloomweir.store;

import io.bloomweir.filter.EventClock;
import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Slice;
import io.bloomweir.filter.SlicedFilter;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/// Decides when an active task frees old slices. Restores and standbys follow it through the journal.
final class Forgetting {
    private static final Duration DEFAULT_SILENCE = Duration.ofMinutes(5);
    private static final long SWEEP_INTERVAL_MILLIS = 1000;

    /// A slice also takes some heap, which the budget does not count.
    private static final int MANY_SLICES = 20_000;

    private final SlicedFilter filter;
    private final JournalWriter journal;
    private final MemoryBudget budget;
    private final EventClock clock;
    private long nextSweep;

    Forgetting(SlicedFilter filter, JournalWriter journal, MemoryBudget budget, Map<String, ?> config, long now) {
        this.filter = filter;
        this.journal = journal;
        this.budget = budget;
        this.clock = new EventClock(silence(config), now);
    }

    static Duration silence(Map<String, ?> config) {
        Object millis = config.get(ActiveFilter.SOURCE_SILENCE_CONFIG);
        if (millis == null) {
            return DEFAULT_SILENCE;
        }
        if (!millis.toString().strip().matches("[1-9][0-9]{0,11}")) {
            throw new IllegalArgumentException(ActiveFilter.SOURCE_SILENCE_CONFIG + " is '" + millis
                    + "'; give a positive whole number of milliseconds, such as 300000");
        }
        return Duration.ofMillis(Long.parseLong(millis.toString().strip()));
    }

    void heard(int source, long timestamp, long now) {
        clock.heard(source, timestamp, now);
        if (now >= nextSweep) {
            sweep(now, false);
        }
    }

    /// Frees what has expired. At first a slower source may not have been heard yet, so that waits while it can.
    ///
    /// @param atCap whether memory has just been refused
    void sweep(long now, boolean atCap) {
        nextSweep = now + SWEEP_INTERVAL_MILLIS;
        // Tasks share the budget, so each gives way a little early: another may have nothing of its own to free.
        boolean crowded = budget.used() > budget.cap() - budget.cap() / 8
                || filter.slices().size() > MANY_SLICES;
        long firstKept = atCap || crowded || clock.isSettled(now)
                ? clock.read(now).stream()
                        .map(filter::firstSliceKeptAt)
                        .findAny()
                        .orElse(Long.MIN_VALUE)
                : Long.MIN_VALUE;
        List<Slice> expired = filter.before(firstKept);
        List<Slice> surplus = filter.surplusAfter(now);
        if (!expired.isEmpty() || !surplus.isEmpty()) {
            journal.free(expired, firstKept, surplus);
        }
    }
}
