package io.bloomweir.filter;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Austin Appleby's MurmurHash3 x64 128, with exactly the results of commons-codec's `hash128x64`.
///
/// That one reads its input a byte at a time, which for a URL takes three times as long as this, and longer than
/// all the rest of a lookup in a cached filter. This one reads words, and has no branch on the length of the tail.
final class Murmur3 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;
    private static final int BLOCK = 2 * Long.BYTES;

    private Murmur3() {}

    static Fingerprint hash(byte[] bytes, int offset, int length, int seed) {
        long h1 = Integer.toUnsignedLong(seed);
        long h2 = h1;
        int end = offset + length;
        int at = offset;
        // A long counter keeps the compiler from unrolling a loop that runs only a few times.
        for (long left = length; left >= BLOCK; left -= BLOCK, at += BLOCK) {
            h1 = (Long.rotateLeft(h1 ^ mixFirst(word(bytes, at)), 27) + h2) * 5 + 0x52dce729;
            h2 = (Long.rotateLeft(h2 ^ mixSecond(word(bytes, at + Long.BYTES)), 31) + h1) * 5 + 0x38495ab5;
        }
        if (length >= Long.BYTES) {
            int inFirst = Math.min(end - at, Long.BYTES);
            h1 ^= mixFirst(lastBytes(bytes, at + inFirst, inFirst));
            h2 ^= mixSecond(lastBytes(bytes, end, end - at - inFirst));
        } else {
            h1 ^= mixFirst(shortWord(bytes, offset, end));
        }
        h1 = (h1 ^ length) + (h2 ^ length);
        h2 = avalanche((h2 ^ length) + h1);
        h1 = avalanche(h1) + h2;
        return new Fingerprint(h1, h2 + h1);
    }

    private static long word(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }

    /// The 0 to 8 bytes before `end`, cut from the word that ends there. A single shift cannot move by 64.
    private static long lastBytes(byte[] bytes, int end, int count) {
        int halfShift = (Long.BYTES - count) * (Byte.SIZE / 2);
        return word(bytes, end - Long.BYTES) >>> halfShift >>> halfShift;
    }

    private static long shortWord(byte[] bytes, int from, int end) {
        long word = 0;
        for (int i = end - 1; i >= from; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
        }
        return word;
    }

    private static long mixFirst(long word) {
        return Long.rotateLeft(word * C1, 31) * C2;
    }

    private static long mixSecond(long word) {
        return Long.rotateLeft(word * C2, 33) * C1;
    }

    private static long avalanche(long hash) {
        long h = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        h = (h ^ (h >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return h ^ (h >>> 33);
    }
}
