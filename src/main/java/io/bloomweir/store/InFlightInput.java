package io.bloomweir.store;

import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.InFlight.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Keeps at-least-once from losing records.
///
/// Without transactions, a crash can journal an item and lose its output, and the filter would then hold back the
/// replay. So the journal first notes which input has been read since the last commit, and after a restore that input
/// is forwarded untested. A range has a start as well as an end, so that rewinding the input does not repeat all of it.
final class InFlightInput {
    private final List<Range> inDoubt;
    private final boolean exactlyOnce;
    private final Map<String, Span> sinceCommit = new HashMap<>();

    private static final class Span {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
    }

    /// @param exactlyOnce whether this run only has to clear up after an at-least-once one
    InFlightInput(InFlight restored, boolean exactlyOnce) {
        this.inDoubt = new ArrayList<>(restored.ranges());
        this.exactlyOnce = exactlyOnce;
    }

    /// Notes a record.
    ///
    /// @return whether it was in flight at a crash
    boolean read(String topic, long offset) {
        Span span = sinceCommit.computeIfAbsent(topic, _ -> new Span());
        span.first = Math.min(span.first, offset);
        span.last = Math.max(span.last, offset);
        for (Range range : inDoubt) {
            if (offset >= range.first() && offset <= range.last() && topic.equals(range.topic())) {
                return true;
            }
        }
        return false;
    }

    /// Includes what is still in doubt from before, since a second crash can come during the replay.
    InFlight entry() {
        var ranges = new ArrayList<>(inDoubt);
        if (exactlyOnce) {
            ranges.removeIf(this::isPassed);
            return new InFlight(List.copyOf(ranges));
        }
        sinceCommit.forEach((topic, span) -> {
            ranges.removeIf(
                    range -> range.topic().equals(topic) && range.first() >= span.first && range.last() <= span.last);
            ranges.add(new Range(topic, span.first, span.last));
        });
        return new InFlight(List.copyOf(ranges));
    }

    void committed() {
        inDoubt.removeIf(this::isPassed);
        sinceCommit.clear();
    }

    private boolean isPassed(Range range) {
        Span span = sinceCommit.get(range.topic());
        return span != null && span.last >= range.last();
    }
}
