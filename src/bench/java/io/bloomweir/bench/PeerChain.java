package io.bloomweir.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;

/// As many of a peer's filters as a scenario needs, which is usually one. They share the rate equally.
final class PeerChain<K> implements FilterContender {
    /// A prime, so that the repeats of this many random words line up with nothing.
    private static final int TILE_WORDS = 65_537;

    private final List<PeerFilter<K>> oldestFirst = new ArrayList<>();
    private final List<Long> capacities;
    private long held;

    /// @param padding how many items [#pad] will get in all; their bits are set here, at random
    /// @param planted how many items [#plant] will get, spread evenly among those
    PeerChain(
            BiFunction<Long, Double, PeerFilter<K>> peer,
            FilterScenario scenario,
            double rate,
            long padding,
            long planted) {
        capacities = scenario.chainCapacities();
        long left = padding + planted;
        double paddingShare = (double) padding / Math.max(1, left);
        for (long capacity : capacities) {
            long items = Math.min(left, capacity);
            left -= items;
            // A filter with the best number of hashes has half of its bits set when it is full.
            long[] tile = randomWords(1 - Math.pow(0.5, paddingShare * items / capacity));
            PeerFilter<K> filter = peer.apply(capacity, rate / capacities.size());
            filter.setWords(word -> tile[word % TILE_WORDS]);
            oldestFirst.add(filter);
        }
    }

    /// Each binary digit of the density, the last one first, halves the share of set bits or of clear ones.
    private static long[] randomWords(double density) {
        var random = new SplittableRandom(1);
        long digits = Math.round(density * 256);
        var words = new long[TILE_WORDS];
        for (int digit = 0; digit < 8; digit++) {
            for (int i = 0; i < words.length; i++) {
                words[i] = (digits >> digit & 1) == 1 ? words[i] | random.nextLong() : words[i] & random.nextLong();
            }
        }
        return words;
    }

    @Override
    public void pad(long items) {
        held += items;
    }

    @Override
    public void plant(byte[][] page) {
        int stage = 0;
        for (long end = capacities.getFirst(); end <= held; end += capacities.get(stage)) {
            stage++;
        }
        PeerFilter<K> filter = oldestFirst.get(stage);
        for (byte[] item : page) {
            filter.add(filter.prepare(item));
        }
        held += page.length;
    }

    @Override
    public int add(byte[][] page) {
        PeerFilter<K> newest = oldestFirst.getLast();
        int added = 0;
        for (byte[] bytes : page) {
            K item = newest.prepare(bytes);
            if (!inFirst(oldestFirst.size() - 1, item)) {
                newest.add(item);
                added++;
            }
        }
        return added;
    }

    @Override
    public int find(byte[][] page) {
        PeerFilter<K> newest = oldestFirst.getLast();
        int found = 0;
        for (byte[] bytes : page) {
            K item = newest.prepare(bytes);
            found += newest.mightContain(item) || inFirst(oldestFirst.size() - 1, item) ? 1 : 0;
        }
        return found;
    }

    private boolean inFirst(int filters, K item) {
        for (int i = filters - 1; i >= 0; i--) {
            if (oldestFirst.get(i).mightContain(item)) {
                return true;
            }
        }
        return false;
    }
}
