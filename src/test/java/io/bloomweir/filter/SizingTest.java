package io.bloomweir.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizingTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 1, 2, -0.1, Double.NaN, Double.POSITIVE_INFINITY, 1e-30, Double.MIN_VALUE})
    void refusesARateByName(double rate) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Sizing(1000, rate))
                .withMessageContainingAll("false-drop rate is " + rate, "give");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MAX_VALUE})
    void refusesASizeByName(long items) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Sizing(items, 1e-9))
                .withMessageContainingAll("expected items is " + items, "give");
    }

    @Test
    void refusesARateThatEqualFingerprintsWouldSpoilUnlessPartitionsShareTheItems() {
        var sizing = new Sizing(100_000_000_000L, 1e-9);
        assertThatIllegalArgumentException()
                .isThrownBy(sizing::memoryBytes)
                .withMessageContainingAll("cannot be reached", "at least 2e-08", "more partitions");
        assertThat(new Sizing(sizing.expectedItems(), 2e-8).memoryBytes()).isPositive();
        assertThat(sizing.perPartition(32).memoryBytes()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"20000000, 1e-6", "100000, 1e-9", "20000000, 1e-9", "200000000, 1e-9"})
    void takesAtMostATenthMoreThanTheTextbook(long items, double rate) {
        double textbookBytes = items * -Math.log(rate) / Math.pow(Math.log(2), 2) / Byte.SIZE;
        assertThat((double) new Sizing(items, rate).memoryBytes()).isBetween(textbookBytes, 1.1 * textbookBytes);
    }

    @Test
    void takesUnderSixBytesAnItemByDefaultAndUnderSevenInASliceOfAWindow() {
        long items = 10_000_000;
        assertThat(12 * new Sizing(items, 1e-9).perPartition(12).memoryBytes()).isLessThan(6 * items);
        assertThat(96 * new Sizing(items, 1e-9 / 17).perPartition(96).memoryBytes())
                .isLessThan(7 * items);
    }

    @Test
    void aPartitionHasRoomForBadLuckButNeverForMoreThanEverything() {
        assertThat(new Sizing(1_000_000, 1e-9).perPartition(1).expectedItems()).isEqualTo(1_000_000);
        assertThat(new Sizing(1_000_000, 1e-9).perPartition(4).expectedItems()).isBetween(252_000L, 253_000L);
        assertThat(new Sizing(1, 1e-9).perPartition(12).expectedItems()).isOne();
    }

    @Test
    void allStagesAndEqualFingerprintsTogetherStayWithinTheRate() {
        var random = new SplittableRandom(2);
        for (int trial = 0; trial < 300; trial++) {
            long items = (long) Math.pow(10, random.nextDouble(0, 15));
            double lowest = Growth.lowestRate(items);
            double rate = trial % 10 == 0 ? lowest : Math.pow(lowest, random.nextDouble(1e-4, 1));
            var growth = new Growth(new Sizing(items, rate), random.nextBoolean());
            double total = growth.maxItems() / 0x1p64;
            int stage = 0;
            for (; growth.start(stage) < growth.maxItems(); stage++) {
                Shape shape = growth.shape(stage);
                assertThat(shape.lanes()).isBetween(1, Shape.MAX_LANES);
                total += shape.rate(growth.offered(stage, growth.start(stage + 1) - growth.start(stage)));
            }
            assertThat(total).as("%s", growth.sizing()).isLessThanOrEqualTo(rate);
            assertThat(growth.maxItems()).isGreaterThanOrEqualTo(items);
            assertThat(stage).isLessThan(Long.SIZE);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 10_000_000, 4_000_000_000L})
    void holdsFourBillionItemsAtTheDefaultRateWhateverWasExpectedAndStopsWhenTheRateWouldBreak(long expected) {
        var growth = new Growth(new Sizing(expected, 1e-9), false);
        assertThat(growth.shape(growth.stageOf(3_999_999_999L)).bytes()).isPositive();
        assertThatIllegalStateException()
                .isThrownBy(() -> growth.stageOf((long) (1e-9 * 0x1p64)))
                .withMessageContainingAll("the filter is full", "false-drop rate", "raise the expected items");
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 30", "2, 3, 100", "4, 1000, 45000", "1, 50, 9000"})
    void theClosedFormOfTheRateEqualsTheSumOverBlockLoads(int lanes, long blocks, int items) {
        double laneRate = 0;
        double logChoose = 0;
        for (int load = 1; load <= items; load++) {
            logChoose += Math.log((items - load + 1.0) / load);
            double others = load == items ? 0 : (items - load) * Math.log1p(-1.0 / blocks);
            laneRate += Math.exp(logChoose - load * Math.log((double) blocks) + others)
                    * Math.pow(1 - Math.pow(63.0 / 64, load), 8);
        }
        assertThat(new Shape(lanes, blocks).rate(items)).isCloseTo(Math.pow(laneRate, lanes), withinPercentage(1e-4));
    }
}
