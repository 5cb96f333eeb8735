package io.bloomweir.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.DamagedFilterException;
import io.bloomweir.filter.GrowingFilter;
import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Slice;
import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.Manifest;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A filter's bits in the state directory. It is disposable: whatever is wrong with it, the journal restores the same.
///
/// ```
/// | each slice's bits, with their own checksums | contents | their length 4 | their CRC-32C 4 | "BWC" | format 1 |
/// ```
///
/// The contents come last, so that a truncated file is known without reading the bits. The file is not synced: after a
/// power cut, its checksums fail.
final class Checkpoint {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoint.class);
    private static final int MAGIC_AND_FORMAT = 'B' << 24 | 'W' << 16 | 'C' << 8 | 1;
    private static final int TRAILER_BYTES = 3 * Integer.BYTES;
    private static final int MOST_CONTENTS_BYTES = 64 << 20;

    private final Path file;
    private final Path unfinished;
    private final Descriptor descriptor;
    private final Sizing sizing;

    /// All but the bits.
    ///
    /// @param offset that of the last changelog record that the file holds
    record Contents(long offset, long journalId, Manifest manifest, InFlight inFlight, List<SavedSlice> slices) {}

    record SavedSlice(Slice.Name name, long plannedItems, SliceSegments.Saved segments) {}

    Checkpoint(Path file, Descriptor descriptor, Sizing sizing) {
        this.file = file;
        this.unfinished = file.resolveSibling(file.getFileName() + ".unfinished");
        this.descriptor = descriptor;
        this.sizing = sizing;
    }

    /// The contents of a usable file. Any other is deleted.
    @Nullable
    Contents find() {
        delete(unfinished);
        if (!Files.exists(file)) {
            return null;
        }
        try (var channel = FileChannel.open(file)) {
            return readContents(channel);
        } catch (IOException | UnreadableStateException e) {
            discard(e);
            return null;
        }
    }

    /// Returns whether the bits were sound. If not, the state may hold some of them.
    boolean load(Contents contents, FilterState state, MemoryBudget budget) {
        try (var channel = FileChannel.open(file)) {
            state.apply(contents.journalId(), contents.manifest());
            state.apply(contents.journalId(), contents.inFlight());
            for (SavedSlice saved : contents.slices()) {
                state.adopt(new Slice(saved.name(), saved.plannedItems(), GrowingFilter.readFrom(channel, budget)))
                        .load(saved.segments());
            }
            return true;
        } catch (IOException | DamagedFilterException e) {
            discard(e);
            return false;
        }
    }

    void save(FilterState state, long offset) {
        if (state.manifest() == null) {
            return; // A restore that was cut short. Compaction can leave the manifest after every segment.
        }
        try {
            try (var channel = FileChannel.open(unfinished, CREATE, TRUNCATE_EXISTING, WRITE)) {
                for (Slice slice : state.filter().slices()) {
                    slice.bits().writeTo(channel);
                }
                var checked = new CheckedOutputStream(Channels.newOutputStream(channel), new CRC32C());
                var out = new DataOutputStream(new BufferedOutputStream(checked));
                writeContents(out, state, offset);
                out.flush();
                out.writeInt(out.size());
                out.writeInt((int) checked.getChecksum().getValue());
                out.writeInt(MAGIC_AND_FORMAT);
                out.flush();
            }
            Files.move(unfinished, file, ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn(
                    "Could not save {}: {}. Nothing is lost, but the next start reads more of the changelog."
                            + " Check that the state directory is writable and has room for the filter.",
                    file,
                    e.getMessage());
            delete(unfinished);
        }
    }

    void delete() {
        delete(file);
    }

    private void writeContents(DataOutputStream out, FilterState state, long offset) throws IOException {
        out.writeLong(sizing.expectedItems());
        out.writeDouble(sizing.falseDropRate());
        out.writeLong(offset);
        out.writeLong(state.journalId());
        writeEntry(out, state.journalId(), requireNonNull(state.manifest()));
        writeEntry(out, state.journalId(), state.inFlight());
        out.writeInt(state.filter().slices().size());
        for (Slice slice : state.filter().slices()) {
            SliceSegments.Saved segments = state.segmentsOf(slice).save();
            out.writeLong(slice.name().index());
            out.writeLong(slice.name().id());
            out.writeLong(slice.plannedItems());
            out.writeInt(segments.written().size());
            for (long firstOrdinal : segments.written()) {
                out.writeLong(firstOrdinal);
            }
            out.writeLong(segments.tailStart());
            out.writeInt(segments.tail().remaining());
            while (segments.tail().hasRemaining()) {
                out.writeLong(segments.tail().get());
            }
        }
    }

    private Contents readContents(FileChannel channel) throws IOException {
        long end = channel.size() - TRAILER_BYTES;
        var trailer = ByteBuffer.wrap(read(channel, end, TRAILER_BYTES));
        int length = trailer.getInt();
        int checksum = trailer.getInt();
        if (trailer.getInt() != MAGIC_AND_FORMAT || length < 0 || length > MOST_CONTENTS_BYTES) {
            throw new IOException("it is cut short, or of another format");
        }
        byte[] bytes = read(channel, end - length, length);
        var crc = new CRC32C();
        crc.update(bytes);
        if ((int) crc.getValue() != checksum) {
            throw new IOException("it fails its checksum");
        }
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        boolean sameSizing = in.readLong() == sizing.expectedItems() && in.readDouble() == sizing.falseDropRate();
        long offset = in.readLong();
        long journalId = in.readLong();
        if (!sameSizing
                || !(readEntry(in) instanceof Manifest manifest
                        && manifest.settings().equals(descriptor))
                || !(readEntry(in) instanceof InFlight inFlight)) {
            throw new IOException("it was made under other settings");
        }
        var slices = new ArrayList<SavedSlice>();
        for (int left = in.readInt(); left > 0; left--) {
            slices.add(new SavedSlice(
                    new Slice.Name(in.readLong(), in.readLong()),
                    in.readLong(),
                    new SliceSegments.Saved(
                            readLongs(in),
                            in.readLong(),
                            LongBuffer.wrap(readLongs(in).stream()
                                    .mapToLong(Long::longValue)
                                    .toArray()))));
        }
        return new Contents(offset, journalId, manifest, inFlight, slices);
    }

    private static void writeEntry(DataOutputStream out, long journalId, JournalEntry entry) throws IOException {
        byte[] key = Journal.key(journalId, entry);
        byte[] value = requireNonNull(Journal.value(key, entry));
        out.writeInt(key.length);
        out.write(key);
        out.writeInt(value.length);
        out.write(value);
    }

    private static JournalEntry readEntry(DataInputStream in) throws IOException {
        return Journal.decode(in.readNBytes(in.readInt()), in.readNBytes(in.readInt()));
    }

    private static List<Long> readLongs(DataInputStream in) throws IOException {
        var longs = new ArrayList<Long>();
        for (int left = in.readInt(); left > 0; left--) {
            longs.add(in.readLong());
        }
        return longs;
    }

    private static byte[] read(FileChannel channel, long position, int length) throws IOException {
        if (position < 0) {
            throw new IOException("it is cut short");
        }
        return Channels.newInputStream(channel.position(position)).readNBytes(length);
    }

    private void discard(Exception cause) {
        LOG.info("Restoring from the changelog instead of {}: {}", file, cause.getMessage());
        delete();
    }

    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}. Check that the state directory is writable.", path, e.getMessage());
        }
    }
}
