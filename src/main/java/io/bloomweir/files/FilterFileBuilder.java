package io.bloomweir.files;

import io.bloomweir.filter.BloomFilter;
import io.bloomweir.filter.Fingerprint;
import io.bloomweir.filter.Sizing;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/// Makes a filter file of the items in users' files.
public final class FilterFileBuilder {
    /// A list whose repeats leave the filter emptier than this is built again, smaller.
    private static final double FULL_ENOUGH = 0.9;

    private final ItemReader reader;
    private final Normaliser normaliser;
    private final double falseDropRate;
    private final Path output;
    private final int seed = Fingerprint.randomSeed();
    private long rowCount;
    private long identified;

    /// What went into the file.
    ///
    /// @param items the distinct items, less the few that were taken for duplicates, which are on the list too
    /// @param estimatedFalseDropRate how often the file will say true for an item that is not on the list
    public record Summary(long rows, long items, long unidentified, long bytes, double estimatedFalseDropRate) {}

    private FilterFileBuilder(ItemReader reader, Normaliser normaliser, double falseDropRate, Path output) {
        this.reader = reader;
        this.normaliser = normaliser;
        this.falseDropRate = falseDropRate;
        this.output = output;
    }

    /// Replaces `output`, or leaves it as it was.
    ///
    /// @param expectedItems distinct items; without it they are counted, which takes 8 bytes of disk for each row
    /// @throws IllegalArgumentException if there are rows and none has an item
    public static Summary build(
            ItemReader reader, Normaliser normaliser, OptionalLong expectedItems, double falseDropRate, Path output)
            throws IOException {
        var job = new FilterFileBuilder(reader, normaliser, falseDropRate, output);
        return expectedItems.isPresent() ? job.buildFor(expectedItems.getAsLong()) : job.countAndBuild();
    }

    /// Refuses to replace a list with an empty one because of a wrong option.
    public static void requireSomeItem(long rows, long identified) {
        if (rows > 0 && identified == 0) {
            throw new IllegalArgumentException("none of the " + rows + " rows has an item, so nothing was written;"
                    + " check --column, --identity and --as against the input");
        }
    }

    private Summary buildFor(long expectedItems) throws IOException {
        try (BloomFilter filter = filterFor(expectedItems)) {
            read((_, items, _) -> filter.addAll(items.values, items.count, new boolean[items.count]));
            return write(filter);
        }
    }

    private Summary countAndBuild() throws IOException {
        try (var spool = new FingerprintSpool(output)) {
            read((_, items, _) -> spool.append(items));
            long distinct;
            try (BloomFilter filter = filterFor(Math.max(1, spool.count()))) {
                spool.addAllTo(filter, "building", reader.progress());
                // The count lacks those that were taken for duplicates: at most the rate's share, give or take.
                double missed = filter.count() * falseDropRate / (1 - falseDropRate);
                distinct = filter.count() + (long) (missed + 5 * Math.sqrt(missed)) + 1;
                if (distinct >= FULL_ENOUGH * spool.count()) {
                    return write(filter);
                }
            }
            try (BloomFilter filter = filterFor(distinct)) {
                spool.addAllTo(filter, "shrinking", reader.progress());
                return write(filter);
            }
        }
    }

    private BloomFilter filterFor(long items) {
        return BloomFilter.create(new Sizing(items, falseDropRate), seed);
    }

    private void read(ItemReader.Sink<Fingerprinter.Fingerprints> sink) throws IOException {
        reader.read(new Fingerprinter(reader, normaliser, seed), (rows, items, share) -> {
            sink.accept(rows, items, share);
            rowCount += rows.count;
            identified += items.count;
        });
        requireSomeItem(rowCount, identified);
    }

    private Summary write(BloomFilter filter) throws IOException {
        try {
            filter.writeTo(output, normaliser.descriptor());
        } catch (IOException failure) {
            throw OutputFile.cannotWrite(output, failure);
        }
        return new Summary(
                rowCount, filter.count(), rowCount - identified, filter.memoryBytes(), filter.estimatedFalseDropRate());
    }
}
