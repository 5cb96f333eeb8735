package io.bloomweir.filter;

/// The dimensions of one stage of a filter, and the false-drop rate that follows from them. See [Lanes].
record Shape(int lanes, long blocksPerLane) {
    static final int BLOCK_BYTES = 64;
    static final int MAX_LANES = 16;

    static final int WORDS = BLOCK_BYTES / Long.BYTES;

    /// Each lane costs a cache miss, so one more must save more than this share of the memory.
    private static final double WORTH_A_LANE = 0.02;

    /// More than the rounding error of the alternating sum in [#rate(long)].
    private static final double ROUNDING = 1e-12;

    /// The smallest shape that holds `items` at `rate`.
    static Shape holding(long items, double rate) {
        // The formula gives the mean over all seeds, and one filter strays from it as if by about √items items.
        long withMargin = items + (long) (4 * Math.sqrt((double) items));
        // The best number of bits for an item is log2(1 / rate), and a lane sets one in each word.
        int fewest = Math.max(1, (int) (-Math.log(rate) / Math.log(2) / WORDS) - 1);
        Shape best = withLanes(fewest, withMargin, rate);
        while (best.lanes < MAX_LANES) {
            Shape wider = withLanes(best.lanes + 1, withMargin, rate);
            if (wider.bytes() > best.bytes() * (1 - WORTH_A_LANE)) {
                break;
            }
            best = wider;
        }
        return best;
    }

    private static Shape withLanes(int lanes, long items, double rate) {
        long tooFew = 0;
        long enough = items;
        while (enough - tooFew > 1) {
            long blocks = (tooFew + enough) / 2;
            if (new Shape(lanes, blocks).rate(items) <= rate) {
                enough = blocks;
            } else {
                tooFew = blocks;
            }
        }
        return new Shape(lanes, enough);
    }

    long laneBytes() {
        return blocksPerLane * BLOCK_BYTES;
    }

    long bytes() {
        return lanes * laneBytes();
    }

    /// The probability that a new fingerprint finds all its bits set, once `items` others are in.
    ///
    /// Lanes share no bits, so their rates multiply. In one lane, an item covers at least one of `j` given bits
    /// of a block with probability `(1 - (63/64)^j) / blocks`, and inclusion-exclusion over the 8 bits gives the
    /// chance that none is clear. This is exact at any size, where the usual Poisson model needs many blocks.
    double rate(long items) {
        double laneRate = ROUNDING;
        double signedBinomial = 1;
        double missesAll = 1;
        for (int j = 0; j <= WORDS; j++) {
            laneRate += signedBinomial * StrictMath.exp(items * StrictMath.log1p((missesAll - 1) / blocksPerLane));
            signedBinomial = -signedBinomial * (WORDS - j) / (j + 1);
            missesAll *= 63.0 / 64;
        }
        return StrictMath.pow(laneRate, lanes);
    }
}
