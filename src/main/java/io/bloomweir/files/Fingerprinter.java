package io.bloomweir.files;

import io.bloomweir.filter.Fingerprint;
import io.bloomweir.identity.Identity;
import io.bloomweir.identity.JsonField;
import io.bloomweir.identity.Normaliser;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Normalises and hashes the items of a batch of rows. Several threads may share one.
final class Fingerprinter implements Function<Rows, Fingerprinter.Fingerprints> {
    private final ItemReader reader;
    private final Normaliser normaliser;
    private final @Nullable Identity<byte[], byte[]> composite;
    private final int seed;

    /// The fingerprints of those rows of a batch that have an identity, in order.
    static final class Fingerprints {
        final long[] values;

        /// The row that each value belongs to.
        final int[] rows;

        int count;

        private Fingerprints(int capacity) {
            values = new long[capacity];
            rows = new int[capacity];
        }
    }

    Fingerprinter(ItemReader reader, Normaliser normaliser, int seed) {
        this.reader = reader;
        this.normaliser = normaliser;
        this.seed = seed;
        composite = reader.partCount() == 1 ? null : joining(reader.partCount()).as(normaliser);
    }

    /// The parts come from the reader. The identity only joins them, as it would in the stream.
    private static Identity<byte[], byte[]> joining(int parts) {
        Identity<byte[], byte[]> part = Identity.value();
        return parts == 1 ? part : joining(parts - 1).and(part);
    }

    @Override
    public Fingerprints apply(Rows rows) {
        var found = new Fingerprints(rows.count);
        if (composite != null) {
            for (int row = 0; row < rows.count; row++) {
                List<byte[]> parts = reader.partsOf(rows, row);
                byte[] identity = parts == null ? null : composite.bytesOf(parts);
                if (identity != null) {
                    add(found, row, identity, 0, identity.length);
                }
            }
        } else if (reader.layout() instanceof Layout.JsonFields(List<JsonField> fields)) {
            JsonField field = fields.getFirst();
            for (int row = 0; row < rows.count; row++) {
                byte[] item = field.find(rows.cells, rows.cellStart(row), rows.cellLength(row));
                if (item != null) {
                    addNormalised(found, row, item, 0, item.length);
                }
            }
        } else {
            for (int row = 0; row < rows.count; row++) {
                addNormalised(found, row, rows.cells, rows.cellStart(row), rows.cellLength(row));
            }
        }
        return found;
    }

    private void addNormalised(Fingerprints found, int row, byte[] bytes, int offset, int length) {
        int normalLength = normaliser.normalLength(bytes, offset, length);
        if (normalLength > 0) {
            add(found, row, bytes, offset, normalLength);
        } else if (normalLength < 0) {
            byte[] normal = normaliser.apply(bytes, offset, length);
            if (normal != null) {
                add(found, row, normal, 0, normal.length);
            }
        }
    }

    private void add(Fingerprints found, int row, byte[] identity, int offset, int length) {
        found.rows[found.count] = row;
        found.values[found.count++] =
                Fingerprint.of(identity, offset, length, seed).value();
    }
}
