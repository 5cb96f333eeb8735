package io.bloomweir.filter;

/// What a filter is built for. A wrong estimate costs memory and time, never the rate.
///
/// @param expectedItems how many distinct items are expected
/// @param falseDropRate the greatest probability that a new item is taken for a duplicate
public record Sizing(long expectedItems, double falseDropRate) {
    /// Far more than any machine holds, and few enough that sizes in bits fit a `long`.
    private static final long MAX_ITEMS = 1_000_000_000_000_000L;

    /// Checks both values. Whether one filter can hold that many at that rate is left to [#requireReachable()],
    /// since the items may yet be shared among partitions.
    public Sizing {
        if (expectedItems < 1 || expectedItems > MAX_ITEMS) {
            throw new IllegalArgumentException("expected items is " + expectedItems
                    + "; give the number of distinct items, at least 1 and at most 10^15");
        }
        if (!(falseDropRate > 0 && falseDropRate < 1)) { // also refuses NaN
            throw new IllegalArgumentException("false-drop rate is " + falseDropRate
                    + "; give a fraction above 0 and below 1, such as 0.001 for one new item in 1,000");
        }
        if (falseDropRate < Growth.lowestRate(1)) {
            throw new IllegalArgumentException("false-drop rate is " + falseDropRate
                    + ", which 64-bit fingerprints cannot reach; give a higher one, such as 1e-9");
        }
    }

    /// One partition's share of the items, plus five standard deviations for the luck of the routing.
    public Sizing perPartition(int partitions) {
        if (partitions < 1) {
            throw new IllegalArgumentException("partitions is " + partitions + "; give at least 1");
        }
        double share = (double) expectedItems / partitions;
        double margin = 5 * Math.sqrt(share * (1 - 1.0 / partitions));
        return new Sizing(Math.min(expectedItems, (long) Math.ceil(share + margin)), falseDropRate);
    }

    /// Refuses, with an [IllegalArgumentException], a rate that equal fingerprints alone would spoil in one filter.
    public void requireReachable() {
        double lowest = Growth.lowestRate(expectedItems);
        if (falseDropRate < lowest) {
            throw new IllegalArgumentException(
                    ("false-drop rate %.2g cannot be reached with %,d expected items in one filter, since some would"
                                    + " share a 64-bit fingerprint; give a rate of at least %.1g, fewer expected items"
                                    + " or more partitions")
                            .formatted(falseDropRate, expectedItems, 1.5 * lowest));
        }
    }

    /// The memory of a filter that holds exactly the expected items.
    ///
    /// @throws IllegalArgumentException if one filter cannot reach the rate with that many
    public long memoryBytes() {
        return new Growth(this, false).shape(0).bytes();
    }
}
