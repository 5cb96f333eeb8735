package io.bloomweir.bench;

import io.bloomweir.filter.BloomFilter;
import io.bloomweir.filter.Fingerprint;
import io.bloomweir.filter.GrowingFilter;
import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Slice;
import io.bloomweir.filter.SlicedFilter;
import io.bloomweir.filter.Window;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;

/// Bloomweir's filters as contenders. They are padded with random fingerprints, through their public methods.
final class OurFilters {
    private static final int SEED = 0x5eed;
    private static final int PADDING_BATCH = 4096;

    private OurFilters() {}

    private static void pad(long items, SplittableRandom random, ObjIntConsumer<long[]> filter) {
        var fingerprints = new long[PADDING_BATCH];
        for (long left = items; left > 0; left -= PADDING_BATCH) {
            int count = (int) Math.min(left, PADDING_BATCH);
            for (int i = 0; i < count; i++) {
                fingerprints[i] = random.nextLong();
            }
            filter.accept(fingerprints, count);
        }
    }

    static class OneAtATime implements FilterContender {
        final BloomFilter filter;
        private final SplittableRandom random = new SplittableRandom(SEED);
        private final boolean[] ignored = new boolean[PADDING_BATCH];

        OneAtATime(Sizing sizing) {
            filter = BloomFilter.create(sizing, SEED);
            filter.add("allocates the first stage, as a peer's constructor does");
        }

        @Override
        public void pad(long items) {
            OurFilters.pad(items, random, (fingerprints, count) -> filter.addAll(fingerprints, count, ignored));
        }

        @Override
        public int add(byte[][] page) {
            int added = 0;
            for (byte[] item : page) {
                added += filter.add(item) ? 1 : 0;
            }
            return added;
        }

        @Override
        public int find(byte[][] page) {
            int found = 0;
            for (byte[] item : page) {
                found += filter.mightContain(item) ? 1 : 0;
            }
            return found;
        }
    }

    static final class InBatches extends OneAtATime {
        InBatches(Sizing sizing) {
            super(sizing);
        }

        @Override
        public int add(byte[][] page) {
            return countTrue(filter.addAll(page));
        }

        @Override
        public int find(byte[][] page) {
            return countTrue(filter.mightContainAll(page));
        }

        private static int countTrue(boolean[] answers) {
            int count = 0;
            for (boolean answer : answers) {
                count += answer ? 1 : 0;
            }
            return count;
        }
    }

    /// The filter of a windowed stream, called as its processor calls it. Time moves on whenever a slice is full.
    static final class Windowed implements FilterContender {
        private static final Duration SLICE = Duration.ofHours(1);

        private final SlicedFilter filter;
        private final SplittableRandom random = new SplittableRandom(SEED);
        private final long itemsPerSlice;
        private long now;
        private GrowingFilter newest;

        Windowed(Sizing sizing) {
            var window = new Window(SLICE.multipliedBy(Window.SLICES));
            filter = new SlicedFilter(window, () -> sizing, new MemoryBudget(Long.MAX_VALUE));
            itemsPerSlice = sizing.expectedItems() / Window.SLICES;
            newest = filter.open(now, now).bits();
        }

        @Override
        public void pad(long items) {
            OurFilters.pad(items, random, (fingerprints, count) -> {
                makeRoomFor(count);
                newest.replay(newest.count(), fingerprints, count);
            });
        }

        @Override
        public void plant(byte[][] page) {
            makeRoomFor(page.length);
            add(page);
        }

        private void makeRoomFor(int count) {
            if (newest.count() + count > itemsPerSlice && filter.slices().size() <= Window.SLICES) {
                now += SLICE.toMillis();
                newest = filter.open(now, now).bits();
            }
        }

        @Override
        public int add(byte[][] page) {
            int added = 0;
            for (byte[] item : page) {
                long fingerprint = Fingerprint.of(item, SEED).value();
                if (!filter.mightContain(fingerprint, now)) {
                    Slice slice = filter.sliceAt(now);
                    slice.bits().put(fingerprint);
                    added++;
                }
            }
            return added;
        }

        @Override
        public int find(byte[][] page) {
            int found = 0;
            for (byte[] item : page) {
                found += filter.mightContain(Fingerprint.of(item, SEED).value(), now) ? 1 : 0;
            }
            return found;
        }
    }
}
