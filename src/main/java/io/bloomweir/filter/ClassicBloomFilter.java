package io.bloomweir.filter;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.codec.digest.MurmurHash3;

/// The textbook Bloom filter that Python programs build from `mmh3` and `bitarray`, bit for bit.
///
/// An item sets the bits `mmh3.hash(item, seed) % bits` for the seeds 41 to 47, and a file holds what
/// `bitarray.tofile` writes: no header, and the first bit in the top of the first byte. The size is fixed, so the
/// false-drop rate climbs as it fills. Use it to share files with such programs, and [BloomFilter] otherwise.
///
/// Any number of threads may look items up, but while one adds, no other may use the filter.
public final class ClassicBloomFilter {
    /// The size that those programs commonly have.
    public static final long DEFAULT_BITS = 5_000_000;

    private static final int FIRST_SEED = 41;
    private static final int HASHES = 7;
    private static final long HASH_VALUES = 1L << 32;

    private final long bits;
    private final byte[] bytes;

    private ClassicBloomFilter(long bits, byte[] bytes) {
        this.bits = bits;
        this.bytes = bytes;
    }

    /// An empty filter of `bits` bits, from 1 to 2^32.
    public static ClassicBloomFilter create(long bits) {
        return new ClassicBloomFilter(bits, new byte[bytesFor(bits)]);
    }

    /// Reads a file whose number of bits is 8 times its length.
    public static ClassicBloomFilter readFrom(Path file) throws IOException {
        long length = Files.size(file);
        if (length == 0 || length > HASH_VALUES / Byte.SIZE) {
            throw new DamagedFilterException(
                    file + " has " + length + " bytes, so it is no classic filter; name a file of 1 byte to 512 MiB");
        }
        return readFrom(file, length * Byte.SIZE);
    }

    /// Reads a file of `bits` bits. The file does not record that number, and every position depends on it.
    ///
    /// @throws DamagedFilterException if the file does not fit that number
    public static ClassicBloomFilter readFrom(Path file, long bits) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return fromBytes(in.readNBytes(bytesFor(bits) + 1), bits, file.toString());
        }
    }

    /// A filter of `bits` bits that works directly on `bytes`, the contents of a file.
    ///
    /// @param source what to call the bytes in messages
    /// @throws DamagedFilterException if the bytes do not fit that number
    public static ClassicBloomFilter fromBytes(byte[] bytes, long bits, String source) {
        int expected = bytesFor(bits);
        if (FilterFileHeader.startsWithMagic(ByteBuffer.wrap(bytes))) {
            throw new DamagedFilterException(
                    source + " is a Bloomweir filter file, not a classic one; use `bloomweir check` or FilterFile");
        }
        var filter = new ClassicBloomFilter(bits, bytes);
        if (bytes.length != expected || filter.setBetween(bits, (long) expected * Byte.SIZE) > 0) {
            throw new DamagedFilterException(source + " is not a classic filter of " + bits + " bits (" + expected
                    + " bytes); give the number of bits that it was built with, or copy it again");
        }
        return filter;
    }

    private static int bytesFor(long bits) {
        if (bits < 1 || bits > HASH_VALUES) {
            throw new IllegalArgumentException(
                    "bits is " + bits + "; give 1 to " + HASH_VALUES + ", which is all that a 32-bit hash can reach");
        }
        return (int) Math.ceilDiv(bits, Byte.SIZE);
    }

    /// Sets the item's bits, and tells whether any was clear.
    public boolean add(byte[] item) {
        return add(item, 0, item.length);
    }

    /// As [#add(byte\[\])], for the text's UTF-8 bytes.
    public boolean add(CharSequence item) {
        return add(BloomFilter.utf8(item));
    }

    /// As [#add(byte\[\])], for `length` bytes from `offset`.
    public boolean add(byte[] item, int offset, int length) {
        boolean isNew = false;
        for (int hash = 0; hash < HASHES; hash++) {
            long position = position(item, offset, length, hash);
            isNew |= !isSet(position);
            bytes[(int) (position >>> 3)] |= (byte) (0x80 >>> (position & 7));
        }
        return isNew;
    }

    /// False if the item was certainly never added.
    public boolean mightContain(byte[] item) {
        return mightContain(item, 0, item.length);
    }

    /// False if the text was certainly never added.
    public boolean mightContain(CharSequence item) {
        return mightContain(BloomFilter.utf8(item));
    }

    /// False if these `length` bytes from `offset` were certainly never added.
    public boolean mightContain(byte[] item, int offset, int length) {
        for (int hash = 0; hash < HASHES; hash++) {
            if (!isSet(position(item, offset, length, hash))) {
                return false;
            }
        }
        return true;
    }

    /// The hash is signed, and Python's `%` is a floor modulo.
    long position(byte[] item, int offset, int length, int hash) {
        Objects.checkFromIndexSize(offset, length, item.length);
        return Math.floorMod(MurmurHash3.hash32x86(item, offset, length, FIRST_SEED + hash), bits);
    }

    private boolean isSet(long position) {
        return (bytes[(int) (position >>> 3)] & (0x80 >>> (position & 7))) != 0;
    }

    /// Its size.
    public long bits() {
        return bits;
    }

    /// How many of its bits are set.
    public long setBits() {
        return setBetween(0, bits);
    }

    /// The probability that a new item would be taken for a duplicate now, from the bits that are really set.
    public double estimatedFalseDropRate() {
        // 2^32 hash values do not spread evenly over the bits: a run of positions, which may wrap, gets one more.
        long runStart = Math.floorMod(Integer.MIN_VALUE, bits);
        long runEnd = runStart + HASH_VALUES % bits;
        long valuesOnSetBits = HASH_VALUES / bits * setBits()
                + setBetween(runStart, Math.min(runEnd, bits))
                + setBetween(0, runEnd - bits);
        return Math.pow((double) valuesOnSetBits / HASH_VALUES, HASHES);
    }

    private long setBetween(long from, long to) {
        long count = 0;
        long position = from;
        while (position < to) {
            if (position % Byte.SIZE == 0 && position + Byte.SIZE <= to) {
                count += Integer.bitCount(bytes[(int) (position >>> 3)] & 0xff);
                position += Byte.SIZE;
            } else {
                count += isSet(position++) ? 1 : 0;
            }
        }
        return count;
    }

    /// Writes the bits as `bitarray.tofile` does. The file appears whole or not at all.
    public void writeTo(Path file) throws IOException {
        AtomicFile.write(file, channel -> Chunks.write(MemorySegment.ofArray(bytes), channel));
    }
}
