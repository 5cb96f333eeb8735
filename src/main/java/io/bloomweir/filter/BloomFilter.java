package io.bloomweir.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/// A set that remembers items in a few bytes each. It never forgets one, and takes a new item for a duplicate with
/// at most the probability that it was made for, even after growing far past its expected size. It needs no Kafka.
///
/// ```
/// BloomFilter seen = BloomFilter.create(1_000_000, 1e-9);
/// if (seen.add(url)) {
///     crawl(url);
/// }
/// ```
///
/// An item is its bytes, and text is its UTF-8 bytes. The `All` methods give the answers of the single ones called
/// in order, and are much faster on a filter that is larger than the processor's cache.
///
/// **Threads.** Like a `HashSet`: any number of threads may look items up, but while one adds or closes, no other
/// may use the filter. A breach can lose items or throw; it cannot crash the JVM.
///
/// **Memory** lies outside the Java heap, so it needs no `-Xmx`. [#close()] frees it at once; otherwise it is
/// freed after the filter becomes unreachable.
public final class BloomFilter implements AutoCloseable {
    private final GrowingFilter filter;
    private final int seed;
    private final Cleaner.Cleanable cleanable;

    private BloomFilter(GrowingFilter filter, int seed) {
        this.filter = filter;
        this.seed = seed;
        this.cleanable = StandaloneBudget.CLEANER.register(this, filter::close);
    }

    /// An empty filter with a random seed. It takes about 2, 3.8 and 5.8 bytes an item at 1e-3, 1e-6 and 1e-9.
    ///
    /// @param expectedItems how many distinct items are expected; more cost memory and time, never the rate
    /// @param falseDropRate the greatest probability that a new item is taken for a duplicate
    /// @throws IllegalArgumentException if a value is out of range, or the filter would not fit in memory
    public static BloomFilter create(long expectedItems, double falseDropRate) {
        return create(new Sizing(expectedItems, falseDropRate), Fingerprint.randomSeed());
    }

    /// An empty filter with a chosen seed, for repeatable answers or fingerprints that are worked out elsewhere.
    /// Whoever knows the seed can craft an item that hides another.
    public static BloomFilter create(Sizing sizing, int seed) {
        StandaloneBudget.INSTANCE.requireRoomFor(sizing.memoryBytes());
        return new BloomFilter(new GrowingFilter(sizing, StandaloneBudget.INSTANCE), seed);
    }

    /// Remembers the item, and tells whether it was new.
    ///
    /// @throws MemoryCapException if the filter must grow and there is no memory for that
    /// @throws IllegalStateException if it is closed, or holds so many items that its rate could not be kept
    public boolean add(byte[] item) {
        return add(item, 0, item.length);
    }

    /// As [#add(byte\[\])], for text.
    public boolean add(CharSequence item) {
        return add(utf8(item));
    }

    /// As [#add(byte\[\])], for `length` bytes from `offset`.
    public boolean add(byte[] bytes, int offset, int length) {
        try {
            return filter.add(Fingerprint.of(bytes, offset, length, seed).value());
        } finally {
            Reference.reachabilityFence(this); // or the cleaner could free the bits in mid-call
        }
    }

    /// Adds the items in order, and tells for each whether it was new.
    public boolean[] addAll(byte[][] items) {
        return answers(fingerprints(items), true);
    }

    /// Adds the texts in order, and tells for each whether it was new.
    public boolean[] addAll(List<? extends CharSequence> items) {
        return answers(fingerprints(items), true);
    }

    /// Adds the first `count` fingerprints in order, and sets `wasNew` for each. They are the
    /// [values][Fingerprint#value()] of the items under this filter's [#seed()].
    public void addAll(long[] fingerprints, int count, boolean[] wasNew) {
        Objects.checkFromIndexSize(0, count, Math.min(fingerprints.length, wasNew.length));
        try {
            filter.addAll(fingerprints, count, wasNew);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /// False if the item was certainly never added.
    public boolean mightContain(byte[] item) {
        return mightContain(item, 0, item.length);
    }

    /// False if the text was certainly never added.
    public boolean mightContain(CharSequence item) {
        return mightContain(utf8(item));
    }

    /// False if these `length` bytes from `offset` were certainly never added.
    public boolean mightContain(byte[] bytes, int offset, int length) {
        try {
            return filter.mightContain(
                    Fingerprint.of(bytes, offset, length, seed).value());
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /// For each item, false if it was certainly never added.
    public boolean[] mightContainAll(byte[][] items) {
        return answers(fingerprints(items), false);
    }

    /// For each text, false if it was certainly never added.
    public boolean[] mightContainAll(List<? extends CharSequence> items) {
        return answers(fingerprints(items), false);
    }

    /// Sets `found` for each of the first `count` fingerprints: false if it was certainly never added.
    public void mightContainAll(long[] fingerprints, int count, boolean[] found) {
        Objects.checkFromIndexSize(0, count, Math.min(fingerprints.length, found.length));
        try {
            filter.mightContainAll(fingerprints, count, found);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private boolean[] answers(long[] fingerprints, boolean adding) {
        var answers = new boolean[fingerprints.length];
        if (adding) {
            addAll(fingerprints, fingerprints.length, answers);
        } else {
            mightContainAll(fingerprints, fingerprints.length, answers);
        }
        return answers;
    }

    private long[] fingerprints(byte[][] items) {
        var fingerprints = new long[items.length];
        for (int i = 0; i < items.length; i++) {
            fingerprints[i] = Fingerprint.of(items[i], seed).value();
        }
        return fingerprints;
    }

    private long[] fingerprints(List<? extends CharSequence> items) {
        var fingerprints = new long[items.size()];
        int i = 0;
        for (CharSequence item : items) {
            fingerprints[i++] = Fingerprint.of(utf8(item), seed).value();
        }
        return fingerprints;
    }

    static byte[] utf8(CharSequence text) {
        return text.toString().getBytes(UTF_8);
    }

    /// The seed of its fingerprints. Keep it from those who choose the items.
    public int seed() {
        return seed;
    }

    /// How many additions were new.
    public long count() {
        return filter.count();
    }

    /// The memory that it holds now: none before the first item.
    public long memoryBytes() {
        return filter.memoryBytes();
    }

    /// The probability that a new item would be taken for a duplicate now.
    public double estimatedFalseDropRate() {
        return filter.estimatedFalseDropRate();
    }

    /// Writes a [FilterFile] whose items are compared as exact bytes. The file appears whole or not at all.
    public void writeTo(Path file) throws IOException {
        writeTo(file, FilterFile.EXACT);
    }

    /// Writes a [FilterFile] of items that were normalised before they were added.
    ///
    /// @param descriptor the normaliser's `descriptor()`, so that readers treat their items likewise
    public void writeTo(Path file, String descriptor) throws IOException {
        filter.requireOpen();
        List<Lanes> stages = List.copyOf(filter.stagesByIndex().values());
        var header = new FilterFileHeader(
                seed,
                count(),
                filter.sizing().falseDropRate(),
                descriptor,
                stages.stream().map(Lanes::shape).toList());
        try {
            AtomicFile.write(file, channel -> FilterFile.write(header, stages, channel));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /// Frees the memory. Closing twice does no harm; lookups and additions throw [IllegalStateException] from now on.
    @Override
    public void close() {
        cleanable.clean();
    }
}
