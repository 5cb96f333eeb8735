package io.bloomweir.stream;

import io.bloomweir.filter.Fingerprint;
import io.bloomweir.identity.Identity;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/// The stateless half of the work, for one task: a record's identity, its fingerprint, and the blocklist.
final class Screen<K, V> implements AutoCloseable {
    private static final Fingerprint NO_FINGERPRINT = new Fingerprint(0, 0);

    private final Identity<K, V> identity;
    private final int seed;
    private final @Nullable Blocklist blocklist;
    private final TaskMetrics.Counter blocked;
    private Fingerprint fingerprint = NO_FINGERPRINT;

    Screen(Options<K, V> options, ProcessingContext context, TaskMetrics metrics) {
        this.identity = options.identity;
        this.seed = options.seed(context.applicationId());
        this.blocklist = options.blocklist;
        this.blocked = metrics.counter(MetricNames.BLOCKED_TOTAL, "Blocked records");
        if (blocklist != null) {
            blocklist.retain();
            metrics.add(MetricNames.BLOCKLIST_AGE_SECONDS, "Age of the blocklist in force", blocklist::ageSeconds);
            metrics.add(MetricNames.BLOCKLIST_RELOAD_FAILURES_TOTAL, "Unreadable replacements", blocklist::failures);
        }
    }

    Kind inspect(@Nullable K key, @Nullable V value, Headers headers) {
        if (value == null) {
            return Kind.UNIDENTIFIED; // A tombstone has an effect each time, so it is never a duplicate.
        }
        byte[] item;
        if (blocklist == null) {
            item = identity.bytesOf(key, value, headers);
        } else {
            List<byte[]> parts = identity.partsOf(key, value, headers);
            if (parts != null && blocklist.blocks(parts)) {
                blocked.increment();
                return Kind.BLOCKED;
            }
            item = parts == null ? null : identity.bytesOf(parts);
        }
        if (item == null) {
            return Kind.UNIDENTIFIED;
        }
        fingerprint = Fingerprint.of(item, seed);
        return Kind.ITEM;
    }

    /// That of the last record found to be an [Kind#ITEM].
    Fingerprint fingerprint() {
        return fingerprint;
    }

    @Override
    public void close() {
        if (blocklist != null) {
            blocklist.release();
        }
    }
}
