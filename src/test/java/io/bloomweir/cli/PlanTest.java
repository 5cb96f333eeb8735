package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.filter.ByteSizes;
import io.bloomweir.filter.MemoryBudget;
import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.SlicedFilter;
import io.bloomweir.filter.Window;
import java.time.Duration;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PlanTest {
    private static final int ITEMS = 240_000;
    private static final int PARTITIONS = 6;
    private static final Sizing SIZING = new Sizing(ITEMS, 1e-9);
    private static final String PLAN = "plan --expected-items 240k --partitions 6 --instances 3 --standbys 1";

    @Test
    void plansTheMemoryThatFiltersTake() {
        long fourFilters = 4 * peakMemoryOfOnePartition(null, 1);

        assertThat(Cli.run(Cli.words(PLAN)).out())
                .containsPattern("Memory per instance +" + ByteSizes.format(fourFilters) + " +4 filters")
                .contains("6 filters", "1 in 1 billion", "1 in 4,200");
    }

    @Test
    void plansThePeakOfAWindow() {
        var window = new Window(Duration.ofHours(1));
        long fourFilters = 4 * peakMemoryOfOnePartition(window, 5);

        assertThat(Cli.run(Cli.words(PLAN + " --window 1h")).out())
                .containsPattern("Memory per instance +" + ByteSizes.format(fourFilters));
    }

    @Test
    void refusesWhatCannotBeDeployed() {
        Cli.run(Cli.words("plan --expected-items 1M --standbys 1")).assertRefused("--instances 2");
        Cli.run(Cli.words("plan --expected-items 1M --partitions 0")).assertRefused("--partitions is 0");
        Cli.run(Cli.words("plan --expected-items 1T --partitions 1")).assertRefused("cannot be reached");
    }

    /// Runs even traffic through a real filter for some hours, and reads its budget.
    private static long peakMemoryOfOnePartition(Window window, int hours) {
        var budget = new MemoryBudget(Long.MAX_VALUE);
        var random = new SplittableRandom(41);
        int hourly = ITEMS / PARTITIONS;
        long peak = 0;
        try (var filter = new SlicedFilter(window, () -> SIZING.perPartition(PARTITIONS), budget)) {
            for (long item = 0; item < (long) hours * hourly; item++) {
                long time = item * Duration.ofHours(1).toMillis() / hourly;
                filter.before(filter.firstSliceKeptAt(time)).forEach(filter::free);
                var slice = filter.sliceAt(time);
                (slice == null ? filter.open(time, item) : slice).bits().put(random.nextLong());
                peak = Math.max(peak, budget.used());
            }
        }
        return peak;
    }
}
