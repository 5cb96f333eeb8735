package io.bloomweir.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// If one of these fails, look for the cause before touching the seed or the bound.
class FalseDropRateTest {
    private final MemoryBudget budget = new MemoryBudget(1L << 30);
    private final SplittableRandom random = new SplittableRandom(41);

    @ParameterizedTest
    @CsvSource({"1e-2, 200000", "1e-3, 1000000", "1e-5, 20000000"})
    void aFullFilterHasTheRateThatTheoryGives(double rate, int probes) {
        try (var filter = new GrowingFilter(new Sizing(1_000_000, rate), budget)) {
            fill(filter, 1_000_000);
            assertThat(filter.stages()).isOne();
            assertThat(filter.estimatedFalseDropRate()).isBetween(0.8 * rate, rate);
            Theory.assertBinomial(falseDrops(filter, probes), probes, filter.estimatedFalseDropRate());
        }
    }

    @ParameterizedTest
    @CsvSource({"0.9, false", "0.5, false", "0.5, true", "0.1, false", "1e-2, false", "1e-3, false", "1e-3, true"})
    void theRateHoldsAtAHundredTimesTheExpectedSize(double rate, boolean startSmall) {
        int probes = 1_000_000;
        try (var filter = new GrowingFilter(new Growth(new Sizing(5000, rate), startSmall), budget)) {
            fill(filter, 500_000);
            assertThat(filter.stages()).isGreaterThanOrEqualTo(7);
            assertThat(filter.estimatedFalseDropRate()).isLessThanOrEqualTo(rate);
            Theory.assertAtMostBinomial(falseDrops(filter, probes), probes, rate);
        }
    }

    /// One tiny filter proves little, so this adds up many. Each gets so few probes that they are nearly independent.
    @ParameterizedTest
    @CsvSource({"1, 1", "10, 10", "100, 100", "1, 100", "10, 1000"})
    void theRateHoldsForAFewItems(int expected, int items) {
        int filters = 500;
        int probes = 1000;
        long falseDrops = 0;
        double predicted = 0;
        for (int i = 0; i < filters; i++) {
            try (var filter = new GrowingFilter(new Sizing(expected, 1e-3), budget)) {
                fill(filter, items);
                falseDrops += falseDrops(filter, probes);
                predicted = filter.estimatedFalseDropRate();
            }
        }
        assertThat(predicted).isLessThanOrEqualTo(1e-3);
        assertThat((double) falseDrops)
                .isCloseTo(predicted * filters * probes, within(1 + 5 * Math.sqrt(predicted * filters * probes)));
    }

    /// No test can count false drops at 1e-9. That rate is the product of the lanes' rates if they are independent,
    /// and then the number of lanes that a stranger matches is binomial. Overfilling makes every count measurable.
    @Test
    void theLanesOfTheDefaultRateAreIndependentEvenForFingerprintsThatCountUp() {
        Shape shape = Shape.holding(200_000, 1e-9);
        assertThat(shape.lanes()).isEqualTo(4);
        var stage = new Lanes(shape, Arena.ofAuto().allocate(shape.bytes()), null);
        int items = 400_000;
        int probes = 2_000_000;
        for (long fingerprint = 0; fingerprint < items; fingerprint++) {
            stage.put(fingerprint);
        }
        var byLanesMatched = new long[5];
        long matches = 0;
        for (long fingerprint = items; fingerprint < items + probes; fingerprint++) {
            int matched = 0;
            for (int lane = 0; lane < 4; lane++) {
                matched += stage.match(lane, Lanes.hash(fingerprint, lane));
            }
            byLanesMatched[matched]++;
            matches += matched;
        }
        double laneRate = matches / (4.0 * probes);
        // Blocks' rates spread by under half of their mean, and this averages over all of them.
        double predicted = new Shape(1, shape.blocksPerLane()).rate(items);
        assertThat(laneRate).isCloseTo(predicted, within(5 * 0.5 * predicted / Math.sqrt(4.0 * shape.blocksPerLane())));
        int[] ways = {1, 4, 6, 4, 1};
        for (int k = 0; k <= 4; k++) {
            Theory.assertBinomial(
                    byLanesMatched[k], probes, ways[k] * Math.pow(laneRate, k) * Math.pow(1 - laneRate, 4 - k));
        }
    }

    @Test
    void positionsStayEvenFarPast2To33Bits() {
        Shape shape = new Growth(new Sizing(4_000_000_000L, 1e-9), false).shape(0);
        assertThat(shape.bytes() * Byte.SIZE).isGreaterThan(1L << 37);
        var stage = new Lanes(shape, MemorySegment.NULL, null);
        var byRegion = new long[1024];
        var byLowBits = new long[1024];
        for (int i = 0; i < 500_000; i++) {
            long fingerprint = random.nextLong();
            for (int lane = 0; lane < shape.lanes(); lane++) {
                long offset = stage.blockOffset(lane, Lanes.hash(fingerprint, lane));
                byRegion[(int) (offset * 1024 / shape.bytes())]++;
                byLowBits[(int) (offset / Shape.BLOCK_BYTES % 1024)]++;
            }
        }
        Theory.assertEven(byRegion);
        Theory.assertEven(byLowBits);
    }

    /// In a lane of 2^32 blocks, the hashes that meet in one block share their top half. Their bits must not suffer.
    @Test
    void theBitsWithinABlockStayRandomWhenTheBlockTakesHalfOfTheHash() {
        var shape = new Shape(1, 1);
        var block = new Lanes(shape, Arena.ofAuto().allocate(shape.bytes()), null);
        int blocks = 20_000;
        int probes = 20;
        long matches = 0;
        for (int i = 0; i < blocks; i++) {
            long top = random.nextLong() << 32;
            block.bits().fill((byte) 0);
            for (int item = 0; item < 45; item++) {
                block.set(0, top | random.nextLong() >>> 32);
            }
            for (int probe = 0; probe < probes; probe++) {
                matches += block.match(0, top | random.nextLong() >>> 32);
            }
        }
        Theory.assertBinomial(matches, (long) blocks * probes, shape.rate(45));
    }

    /// Skips false drops as a de-duplicator does, so later stages get only what the earlier ones let through.
    private void fill(GrowingFilter filter, int items) {
        while (filter.count() < items) {
            filter.add(random.nextLong());
        }
    }

    private long falseDrops(GrowingFilter filter, int probes) {
        return random.longs(probes).filter(filter::mightContain).count();
    }
}
