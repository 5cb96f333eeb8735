package io.bloomweir.stream;

/// The de-duplicator's metrics, among those of `KafkaStreams.metrics()`. Each is for one task; add them up for a total.
public final class MetricNames {
    /// The group of all of them.
    public static final String GROUP = "bloomweir-metrics";

    /// Tag: the de-duplicator's name.
    public static final String DEDUPLICATOR_TAG = "deduplicator";

    /// Tag: the task.
    public static final String TASK_TAG = "task-id";

    /// Tag: the task's partition.
    public static final String PARTITION_TAG = "partition";

    /// New records since the task became active here. Work that a crash undoes is counted again.
    public static final String NEW_TOTAL = "new-total";

    /// Duplicates, counted likewise.
    public static final String DUPLICATE_TOTAL = "duplicate-total";

    /// Blocked records, counted likewise.
    public static final String BLOCKED_TOTAL = "blocked-total";

    /// Unidentified records and tombstones, counted likewise.
    public static final String UNIDENTIFIED_TOTAL = "unidentified-total";

    /// New records that came after some of their window had been forgotten.
    public static final String LATE_TOTAL = "late-total";

    /// Preloaded items.
    public static final String REMEMBERED_TOTAL = "remembered-total";

    /// Seconds since the blocklist in force was written.
    public static final String BLOCKLIST_AGE_SECONDS = "blocklist-age-seconds";

    /// Replacements of the blocklist that could not be read. Every task of an instance shows the same count.
    public static final String BLOCKLIST_RELOAD_FAILURES_TOTAL = "blocklist-reload-failures-total";

    /// Items that the task's filter holds. Standby and restoring tasks have this and the following too.
    public static final String ITEMS = "items";

    /// Items that fit before the filter next grows.
    public static final String CAPACITY = "capacity";

    /// The filter's memory, which is off the heap.
    public static final String MEMORY_BYTES = "memory-bytes";

    /// Stages in all slices. More stages than slices mean that there are more items than expected.
    public static final String STAGES = "stages";

    /// Live slices of the window.
    public static final String SLICES = "slices";

    /// The chance that the next new item is taken for a duplicate.
    public static final String ESTIMATED_FALSE_DROP_RATE = "estimated-false-drop-rate";

    private MetricNames() {}
}
