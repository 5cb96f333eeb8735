package io.bloomweir.filter;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/// How far event time has surely come, which decides when a slice can be freed.
///
/// Kafka Streams' stream time is the highest timestamp seen, and will not do: in a backlog the sources run hours
/// apart, and one record dated 2099 would expire everything. So each source counts with the median of its last few
/// timestamps, and the clock is that of the slowest source that is still talking.
public final class EventClock {
    private static final int SAMPLES = 9;

    /// A timestamp further ahead of the wall clock than this is wrong, and says nothing about its source.
    private static final long PLAUSIBLE_LEAD_MILLIS = Duration.ofHours(1).toMillis();

    private final Map<Integer, Source> sources = new HashMap<>();
    private final long silenceMillis;
    private final long startedAt;
    private Source latest = new Source();
    private long latestId = Long.MIN_VALUE;

    /// @param silence how long a source that says nothing holds the clock back
    /// @param now the wall clock
    public EventClock(Duration silence, long now) {
        this.silenceMillis = silence.toMillis();
        this.startedAt = now;
    }

    /// Notes a record's timestamp. A source is one partition of one input topic.
    public void heard(int source, long timestamp, long now) {
        if (timestamp - now > PLAUSIBLE_LEAD_MILLIS) {
            return;
        }
        if (source != latestId) {
            latest = sources.computeIfAbsent(source, _ -> new Source());
            latestId = source;
        }
        latest.add(Math.min(timestamp, now), now);
    }

    /// Whether every source that has anything to say has had time to be heard.
    public boolean isSettled(long now) {
        return now - startedAt >= silenceMillis;
    }

    /// The time that all talking sources have passed, if any is talking.
    public OptionalLong read(long now) {
        return sources.values().stream()
                .filter(source -> now - source.heardAt <= silenceMillis)
                .mapToLong(Source::median)
                .min();
    }

    private static final class Source {
        /// Starts as 1970, so that the first few records of a source cannot move the clock on their own.
        private final long[] timestamps = new long[SAMPLES];

        private int next;
        private long heardAt;

        void add(long timestamp, long now) {
            timestamps[next] = timestamp;
            next = next == SAMPLES - 1 ? 0 : next + 1;
            heardAt = now;
        }

        long median() {
            long[] sorted = timestamps.clone();
            Arrays.sort(sorted);
            return sorted[SAMPLES / 2];
        }
    }
}
