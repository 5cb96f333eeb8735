package io.bloomweir.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlicedFilterTest {
    private static final Window WINDOW = new Window(Duration.ofDays(1));
    private static final long WINDOW_MILLIS = WINDOW.length().toMillis();

    private final SplittableRandom random = new SplittableRandom(41);
    private final MemoryBudget budget = new MemoryBudget(1L << 30);
    private long nextId;

    /// The worst case: the probe's time lies in the middle, so that it touches full slices on both sides.
    @ParameterizedTest
    @ValueSource(ints = {1, 30})
    void theRateHoldsAcrossAllTheSlicesOfALookUp(int timesExpected) {
        double rate = 1e-3;
        int probes = 400_000;
        try (var filter = new SlicedFilter(WINDOW, () -> new Sizing(8000, rate), budget)) {
            int perWindow = 8000 * timesExpected;
            for (long item = 0; item < 3L * perWindow; item++) {
                add(filter, item * WINDOW_MILLIS / perWindow);
            }
            long middle = 3 * WINDOW_MILLIS / 2 + 1;

            long falseDrops = random.longs(probes)
                    .filter(probe -> filter.mightContain(probe, middle))
                    .count();

            // The count is binomial: a sound filter is five standard deviations out for one seed in a million.
            double estimated = filter.usage().estimatedFalseDropRate();
            assertThat(estimated).isLessThan(rate);
            assertThat((double) falseDrops)
                    .isPositive()
                    .isLessThan(probes * estimated + 5 * Math.sqrt(probes * estimated));
        }
    }

    @Test
    void memoryIsFlatAndAsPlannedOverAHundredWindows() {
        var sizing = new Sizing(40_000, 1e-9);
        long most = 0;
        try (var filter = new SlicedFilter(WINDOW, () -> sizing, budget)) {
            for (long item = 0; item < 100 * sizing.expectedItems(); item++) {
                long timestamp = item * WINDOW_MILLIS / sizing.expectedItems();
                add(filter, timestamp);
                if (item % 1000 == 0) {
                    most = Math.max(most, budget.used());
                    filter.before(filter.firstSliceKeptAt(timestamp)).forEach(filter::free);
                }
            }
        }
        assertThat(most).isEqualTo(WINDOW.steadyMemoryBytes(sizing));
        assertThat(WINDOW.steadyMemoryBytes(new Sizing(1_000_000, 1e-9))).isLessThan(9_000_000);
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {400, 40_000_000})
    void slicesLearnTheirSizeFromTheTraffic(long wrongEstimate) {
        int perWindow = 40_000;
        try (var filter = new SlicedFilter(WINDOW, () -> new Sizing(wrongEstimate, 1e-9), budget)) {
            for (long item = 0; item < 3L * perWindow; item++) {
                add(filter, item * WINDOW_MILLIS / perWindow);
            }
            filter.before(filter.firstSliceKeptAt(3 * WINDOW_MILLIS)).forEach(filter::free);

            assertThat(filter.usage().stages()).isEqualTo(filter.usage().slices());
            assertThat(filter.usage().memoryBytes()).isLessThan(18L * perWindow);
        }
    }

    private void add(SlicedFilter filter, long timestamp) {
        Slice slice = filter.sliceAt(timestamp);
        (slice == null ? filter.open(timestamp, nextId++) : slice).bits().put(random.nextLong());
    }
}
