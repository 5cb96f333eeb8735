package io.bloomweir.filter;

/// The stages that a filter opens as it fills, and how they share the promised rate.
///
/// A new item is falsely dropped if its fingerprint equals one of the n remembered, with probability n / 2^64,
/// or if some stage has all its bits set. The first cause gets a reserve, which fixes the most items that the
/// filter may ever hold. Most filters never grow, so nearly all the rest goes to the stage that is sized for the
/// expected items. The other stages get a geometric series that adds up to less than what is left.
final class Growth {
    private static final double FINGERPRINTS = 0x1p64;

    /// No reserve is kept for growth beyond this many items, which would take terabytes.
    private static final double PLENTY = 0x1p38;

    /// Low enough that a full filter is measurably within its rate, not merely on average.
    private static final double MAIN_SHARE = 0.92;
    private static final double SHARE_RATIO = 0.8;

    /// Each stage before the main one is 2^4 times smaller than the next.
    private static final int SMALL_STEP_BITS = 4;

    private static final long SMALLEST_STAGE = 32;

    private final Sizing sizing;
    private final boolean startsSmall;
    private final int mainStage;
    private final long maxItems;

    Growth(Sizing sizing, boolean startsSmall) {
        sizing.requireReachable();
        this.sizing = sizing;
        this.startsSmall = startsSmall;
        int small = 0;
        while (startsSmall && sizing.expectedItems() >> (SMALL_STEP_BITS * (small + 1)) >= SMALLEST_STAGE) {
            small++;
        }
        this.mainStage = small;
        double spoilsTheRate = sizing.falseDropRate() * FINGERPRINTS;
        double forAnyEstimate = Math.min(spoilsTheRate / 4, PLENTY);
        double forThisEstimate = Math.min(spoilsTheRate * 3 / 4, 4.0 * sizing.expectedItems());
        this.maxItems = (long) Math.max(forAnyEstimate, forThisEstimate);
    }

    /// The lowest rate offered for this many items: the one of which equal fingerprints take half.
    static double lowestRate(long items) {
        return 2 * equalFingerprintRate(items);
    }

    static double equalFingerprintRate(long items) {
        return items / FINGERPRINTS;
    }

    Sizing sizing() {
        return sizing;
    }

    boolean startsSmall() {
        return startsSmall;
    }

    /// Past this many items the rate could not be kept.
    long maxItems() {
        return maxItems;
    }

    /// The ordinal of the first item of `stage`, or [#maxItems()] for a stage that is never reached.
    long start(int stage) {
        long start = 0;
        for (int earlier = 0; earlier < stage && start < maxItems; earlier++) {
            start += earlier < mainStage
                    ? sizing.expectedItems() >> (SMALL_STEP_BITS * (mainStage - earlier))
                    : sizing.expectedItems() << (earlier - mainStage);
        }
        return Math.min(start, maxItems);
    }

    /// The stage that holds the item with this ordinal.
    ///
    /// @throws IllegalStateException if the rate could not be kept with that many items
    int stageOf(long ordinal) {
        if (ordinal >= maxItems) {
            throw new IllegalStateException(
                    ("the filter is full at %,d items: with more, equal 64-bit fingerprints would break its false-drop"
                                    + " rate of %.2g; raise the expected items, allow a higher rate or use more"
                                    + " partitions")
                            .formatted(maxItems, sizing.falseDropRate()));
        }
        int stage = 0;
        while (start(stage + 1) <= ordinal) {
            stage++;
        }
        return stage;
    }

    Shape shape(int stage) {
        return Shape.holding(offered(stage, start(stage + 1) - start(stage)), rate(stage));
    }

    /// How many distinct items reach a stage, at most, by the time that it has taken `taken` as new.
    ///
    /// A false drop is not counted, yet leaves the bits as if it had been added. Ignoring that would break rates
    /// above a few percent. The rate climbs so steeply as a stage fills that the cube root leaves room to spare.
    long offered(int stage, long taken) {
        return (long) (taken / StrictMath.cbrt(1 - rate(stage)));
    }

    private double rate(int stage) {
        double forStages = sizing.falseDropRate() - equalFingerprintRate(maxItems);
        int rank = stage < mainStage ? stage : stage - 1;
        return forStages
                * (stage == mainStage
                        ? MAIN_SHARE
                        : (1 - MAIN_SHARE) * (1 - SHARE_RATIO) * StrictMath.pow(SHARE_RATIO, rank));
    }
}
