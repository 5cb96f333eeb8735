package io.bloomweir.files;

import io.bloomweir.files.Fingerprinter.Fingerprints;
import io.bloomweir.filter.Fingerprint;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Copies the first row of each item as it was written, and every row that has no identity.
public final class FileDeduplicator {
    private final SeenItems seen;
    private final RowWriter kept;
    private final @Nullable RowWriter heldBack;
    private long rowCount;
    private long duplicates;
    private long unidentified;

    /// What became of the rows. Headers and titles are not counted.
    ///
    /// @param memoryBytes what the filter took
    public record Summary(long rows, long duplicates, long unidentified, long memoryBytes) {}

    private FileDeduplicator(SeenItems seen, OutputStream kept, @Nullable OutputStream heldBack) {
        this.seen = seen;
        this.kept = new RowWriter(kept);
        this.heldBack = heldBack == null ? null : new RowWriter(heldBack);
    }

    /// Reads all the inputs, and writes each batch of rows as soon as it is decided. The streams need no buffer.
    ///
    /// @param expectedItems distinct items; without it the filter is sized from the input
    /// @param duplicates where the other rows go, under the same header, or null to drop them
    public static Summary copy(
            ItemReader reader,
            Normaliser normaliser,
            OptionalLong expectedItems,
            double falseDropRate,
            OutputStream kept,
            @Nullable OutputStream duplicates)
            throws IOException {
        int seed = Fingerprint.randomSeed();
        try (var seen = new SeenItems(expectedItems, falseDropRate, seed)) {
            var job = new FileDeduplicator(seen, kept, duplicates);
            reader.read(new Fingerprinter(reader, normaliser, seed), job::decide);
            return new Summary(job.rowCount, job.duplicates, job.unidentified, seen.memoryBytes());
        }
    }

    private void decide(Rows rows, Fingerprints items, OptionalDouble share) throws IOException {
        boolean[] isNew = seen.addAll(items, share);
        var duplicate = new boolean[rows.count];
        for (int i = 0; i < items.count; i++) {
            duplicate[items.rows[i]] = !isNew[i];
            duplicates += isNew[i] ? 0 : 1;
        }
        rowCount += rows.count;
        unidentified += rows.count - items.count;
        kept.write(rows, duplicate, false);
        if (heldBack != null) {
            heldBack.write(rows, duplicate, true);
        }
    }
}
