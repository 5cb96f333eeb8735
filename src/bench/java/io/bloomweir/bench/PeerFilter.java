package io.bloomweir.bench;

import com.google.common.hash.Funnels;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntToLongFunction;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Hasher;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.apache.commons.collections4.bloomfilter.SimpleBloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;

/// Another library's Bloom filter, sized by that library and called in its fastest way: its `add` need not tell
/// whether the item was new, as ours does.
///
/// @param <K> an item, as far as it can be hashed once for several filters
sealed interface PeerFilter<K> {
    K prepare(byte[] item);

    void add(K item);

    boolean mightContain(K item);

    /// Overwrites the bits, since really adding 200 million items would take minutes for each cell.
    void setWords(IntToLongFunction word);

    private static Object field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError(owner.getClass() + " no longer keeps its bits in " + name, changed);
        }
    }

    private static void setWords(Object words, IntToLongFunction word) {
        long[] array = (long[]) words;
        for (int i = 0; i < array.length; i++) {
            array[i] = word.applyAsLong(i);
        }
    }

    record Guava(com.google.common.hash.BloomFilter<byte[]> filter) implements PeerFilter<byte[]> {
        Guava(long items, double rate) {
            this(com.google.common.hash.BloomFilter.create(Funnels.byteArrayFunnel(), items, rate));
        }

        @Override
        public byte[] prepare(byte[] item) {
            return item;
        }

        @Override
        public void add(byte[] item) {
            filter.put(item);
        }

        @Override
        public boolean mightContain(byte[] item) {
            return filter.mightContain(item);
        }

        @Override
        public void setWords(IntToLongFunction word) {
            var words = (AtomicLongArray) field(field(filter, "bits"), "data");
            for (int i = 0; i < words.length(); i++) {
                words.setPlain(i, word.applyAsLong(i));
            }
        }
    }

    record Commons(SimpleBloomFilter filter) implements PeerFilter<Hasher> {
        Commons(long items, double rate) {
            this(new SimpleBloomFilter(Shape.fromNP(Math.toIntExact(items), rate)));
        }

        @Override
        public Hasher prepare(byte[] item) {
            long[] halves = MurmurHash3.hash128x64(item);
            return new EnhancedDoubleHasher(halves[0], halves[1]);
        }

        @Override
        public void add(Hasher item) {
            filter.merge(item);
        }

        @Override
        public boolean mightContain(Hasher item) {
            return filter.contains(item);
        }

        @Override
        public void setWords(IntToLongFunction word) {
            PeerFilter.setWords(field(filter, "bitMap"), word);
        }
    }

    record DataSketches(BloomFilter filter) implements PeerFilter<byte[]> {
        DataSketches(long items, double rate) {
            this(BloomFilterBuilder.createByAccuracy(items, rate, 1));
        }

        @Override
        public byte[] prepare(byte[] item) {
            return item;
        }

        @Override
        public void add(byte[] item) {
            filter.update(item);
        }

        @Override
        public boolean mightContain(byte[] item) {
            return filter.query(item);
        }

        @Override
        public void setWords(IntToLongFunction word) {
            PeerFilter.setWords(field(field(filter, "bitArray_"), "data_"), word);
        }
    }
}
