package io.bloomweir.filter;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A read-only filter from a file that [BloomFilter#writeTo(Path)] or `bloomweir build` wrote.
///
/// It is thread-safe. [#close()] frees it at once; otherwise it is freed after it becomes unreachable. It compares
/// bytes, so pass items through the normaliser that [#descriptor()] names first. No answer ever rests on damaged
/// bytes: those throw [DamagedFilterException].
///
/// ```
/// | header, 4,096 bytes | each stage's bits, oldest first | each stage's checksums, oldest first |
/// ```
public final class FilterFile implements AutoCloseable {
    /// The descriptor of items that are compared as they stand.
    static final String EXACT = "exact/1";

    /// A file up to this size takes only milliseconds to verify whole, so damage is reported sooner.
    private static final long VERIFIED_AT_ONCE = 32L << 20;

    private final FilterFileHeader header;
    private final @Nullable Lanes newest;
    private final List<ChunkChecksums> checksums = new ArrayList<>();
    private final Cleaner.Cleanable cleanable;

    /// Unsynchronised, like `closed`: a thread that sees it late verifies again what is known to be sound.
    private boolean wholeIsVerified;

    private boolean closed;

    /// @param body all that follows the header
    private FilterFile(Path file, FilterFileHeader header, MemorySegment body, Runnable free) {
        this.header = header;
        Lanes stage = null;
        long bitsAt = 0;
        long tableAt = header.bitsBytes();
        for (Shape shape : header.stages()) {
            MemorySegment table = body.asSlice(tableAt, ChunkChecksums.tableBytes(shape));
            stage = new Lanes(shape, body.asSlice(bitsAt, shape.bytes()), stage);
            checksums.add(new ChunkChecksums(stage, table, header.seed(), file));
            bitsAt += shape.bytes();
            tableAt += table.byteSize();
        }
        this.newest = stage;
        this.cleanable = StandaloneBudget.CLEANER.register(this, free);
    }

    /// Maps the file into memory, which is quick whatever its size: the parts of a large one are verified as
    /// lookups first reach them. While it is open, the file may be replaced by a rename but not written over.
    ///
    /// @throws DamagedFilterException if it is not a whole filter file
    @SuppressWarnings("MustBeClosedChecker") // the arena is closed with the filter
    public static FilterFile open(Path file) throws IOException {
        try (FileChannel channel = openRegular(file)) {
            FilterFileHeader header = readHeader(channel, file);
            long bytes = bodyBytes(header);
            Arena arena = Arena.ofShared();
            MemorySegment body = channel.map(FileChannel.MapMode.READ_ONLY, FilterFileHeader.BYTES, bytes, arena);
            var filter = new FilterFile(file, header, body, arena::close);
            return bytes <= VERIFIED_AT_ONCE ? filter.verifiedOrClosed() : filter;
        }
    }

    /// Copies the file into memory outside the heap and verifies all of it. Nothing that happens to the file
    /// afterwards affects the filter.
    ///
    /// @throws DamagedFilterException if it is not a whole filter file
    /// @throws MemoryCapException if it does not fit in memory
    public static FilterFile load(Path file) throws IOException {
        try (FileChannel channel = openRegular(file)) {
            FilterFileHeader header = readHeader(channel, file);
            var body = new OffHeap(bodyBytes(header), StandaloneBudget.INSTANCE);
            var filter = new FilterFile(file, header, body.segment(), body::close);
            try {
                Chunks.read(channel, body.segment());
            } catch (DamagedFilterException shrunk) {
                filter.close();
                throw FilterFileHeader.damaged(file, "it was cut short while being read");
            }
            return filter.verifiedOrClosed();
        }
    }

    private static FileChannel openRegular(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) { // a pipe would block, and cannot be mapped
            throw new DamagedFilterException(
                    file + " is a folder, pipe or device; name a file that `bloomweir build` wrote");
        }
        return FileChannel.open(file);
    }

    private static FilterFileHeader readHeader(FileChannel channel, Path file) throws IOException {
        long length = channel.size();
        ByteBuffer start = ByteBuffer.allocate((int) Math.min(length, FilterFileHeader.BYTES));
        Chunks.read(channel, MemorySegment.ofBuffer(start));
        FilterFileHeader header = FilterFileHeader.decode(start, file);
        long expected = FilterFileHeader.BYTES + bodyBytes(header);
        if (length != expected) {
            throw FilterFileHeader.damaged(
                    file,
                    (length < expected ? "it is cut short, at " : "it is too long, at ") + length + " bytes instead of "
                            + expected);
        }
        return header;
    }

    private static long bodyBytes(FilterFileHeader header) {
        return header.bitsBytes()
                + header.stages().stream().mapToLong(ChunkChecksums::tableBytes).sum();
    }

    static void write(FilterFileHeader header, List<Lanes> stages, FileChannel channel) throws IOException {
        Chunks.write(MemorySegment.ofArray(header.encode()), channel);
        for (Lanes stage : stages) {
            Chunks.write(stage.bits(), channel);
        }
        for (Lanes stage : stages) {
            Chunks.write(ChunkChecksums.tableOf(stage, header.seed()), channel);
        }
    }

    private FilterFile verifiedOrClosed() {
        try {
            verify();
            return this;
        } catch (DamagedFilterException damaged) {
            close();
            throw damaged;
        }
    }

    /// Verifies the whole file now.
    ///
    /// @throws DamagedFilterException if any byte of it is damaged
    public void verify() {
        checksums.forEach(ChunkChecksums::verifyAll);
        wholeIsVerified = true;
    }

    /// False if the item is certainly not in the filter.
    public boolean mightContain(byte[] item) {
        return mightContain(item, 0, item.length);
    }

    /// False if the text's UTF-8 bytes are certainly not in the filter.
    public boolean mightContain(CharSequence item) {
        return mightContain(BloomFilter.utf8(item));
    }

    /// False if these `length` bytes from `offset` are certainly not in the filter.
    public boolean mightContain(byte[] bytes, int offset, int length) {
        long fingerprint = Fingerprint.of(bytes, offset, length, seed()).value();
        try {
            prepareFor(fingerprint);
            return Lanes.inAny(newest, fingerprint, Lanes.hash(fingerprint, 0));
        } finally {
            Reference.reachabilityFence(this); // or the cleaner could free the bits in mid-call
        }
    }

    /// Sets `found` for each of the first `count` fingerprints, which are the [values][Fingerprint#value()] of
    /// the items under this file's [#seed()]. On a large filter this is much faster than asking one at a time.
    public void mightContainAll(long[] fingerprints, int count, boolean[] found) {
        Objects.checkFromIndexSize(0, count, Math.min(fingerprints.length, found.length));
        try {
            for (int i = 0; i < count; i++) {
                prepareFor(fingerprints[i]);
            }
            Batch.findAll(newest, fingerprints, count, found);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private void prepareFor(long fingerprint) {
        if (closed) {
            throw new IllegalStateException("the filter file is closed");
        }
        if (!wholeIsVerified) {
            for (ChunkChecksums stage : checksums) {
                stage.verify(fingerprint);
            }
        }
    }

    /// How the items were normalised, for `Normaliser.fromDescriptor`.
    public String descriptor() {
        return header.descriptor();
    }

    /// The seed of its fingerprints. Keep it, and so the file, from those who choose the items.
    public int seed() {
        return header.seed();
    }

    /// How many distinct items it was built from, less any that were taken for duplicates.
    public long items() {
        return header.items();
    }

    /// The greatest probability that an item which is not on the list is taken to be on it.
    public double falseDropRate() {
        return header.falseDropRate();
    }

    /// The size of its bits.
    public long memoryBytes() {
        return header.bitsBytes();
    }

    /// Frees the memory. Closing twice does no harm; lookups throw [IllegalStateException] from now on, and so may
    /// those that other threads are in the middle of.
    @Override
    public void close() {
        closed = true;
        cleanable.clean();
    }
}
