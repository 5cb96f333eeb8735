package io.bloomweir.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomweir.filter.Sizing;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// One cell of [FilterBenchmark]'s table, in a JVM of its own.
///
/// Adding changes a filter, so rounds are of fixed work and not of fixed time. Each round has new items, so that
/// none finds its bits in the cache because an earlier round left them there. A large filter is timed as it takes
/// its last items, and a small one from empty to full.
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = FilterTrial.WARM_UP_ROUNDS)
@Measurement(iterations = FilterTrial.TIMED_ROUNDS)
public class FilterTrial {
    static final int WARM_UP_ROUNDS = 5;
    static final int TIMED_ROUNDS = 9;

    private static final int ROUNDS = WARM_UP_ROUNDS + TIMED_ROUNDS;
    private static final int PAGES = 100;
    private static final int PAGE_ITEMS = 1000;
    private static final int ROUND_ITEMS = PAGES * PAGE_ITEMS;
    private static final byte[] SITE = "https://example.org/".getBytes(US_ASCII);
    private static final int ID_DIGITS = 10;

    public enum Operation {
        ADD,
        HIT,
        MISS
    }

    public enum Library {
        BLOOMWEIR("Bloomweir"),
        BATCHES("Bloomweir, batches"),
        GUAVA("Guava"),
        COMMONS("Commons Collections"),
        DATASKETCHES("DataSketches");

        final String label;

        Library(String label) {
            this.label = label;
        }
    }

    @Param
    public FilterScenario scenario;

    @Param({"1e-3", "1e-9"})
    public double rate;

    @Param
    public Operation operation;

    @Param
    public Library library;

    private final byte[][][] pages = new byte[PAGES][PAGE_ITEMS][];
    private FilterContender filter;
    private int round;
    private int trueAnswers;

    @Setup(Level.Trial)
    public void fill() {
        var random = new SplittableRandom(1);
        for (byte[][] page : pages) {
            Arrays.setAll(page, _ -> url(random.nextInt(30, 91)));
        }
        System.gc(); // or a collection would move the items in the middle of a round
        long timedItems = Math.min(scenario.items, (long) ROUNDS * ROUND_ITEMS);
        long planted = operation == Operation.HIT ? timedItems : 0;
        long padding = scenario.items - (operation == Operation.MISS ? 0 : timedItems);
        filter = contender(padding, planted);
        // Items to be found are spread evenly through the filling, and each round's over all of it.
        long plantedPages = planted / PAGE_ITEMS;
        int plantedRounds = (int) (plantedPages / PAGES);
        for (int i = 0; i < plantedPages; i++) {
            filter.pad(padding / plantedPages);
            filter.plant(numbered(i % plantedRounds, i / plantedRounds));
        }
        filter.pad(planted == 0 ? padding : padding % plantedPages);
    }

    private static byte[] url(int length) {
        byte[] url = Arrays.copyOf(SITE, length);
        Arrays.fill(url, SITE.length, length, (byte) 'x');
        return url;
    }

    private byte[][] numbered(int round, int page) {
        int id = (round * PAGES + page) * PAGE_ITEMS;
        for (byte[] item : pages[page]) {
            for (int digit = 0, rest = id++; digit < ID_DIGITS; digit++, rest /= 10) {
                item[SITE.length + digit] = (byte) ('0' + rest % 10);
            }
        }
        return pages[page];
    }

    private FilterContender contender(long padding, long planted) {
        var sizing = new Sizing(scenario.expectedItems(), rate);
        return switch (library) {
            case BLOOMWEIR ->
                scenario == FilterScenario.WINDOW ? new OurFilters.Windowed(sizing) : new OurFilters.OneAtATime(sizing);
            case BATCHES -> new OurFilters.InBatches(sizing);
            case GUAVA -> new PeerChain<>(PeerFilter.Guava::new, scenario, rate, padding, planted);
            case COMMONS -> new PeerChain<>(PeerFilter.Commons::new, scenario, rate, padding, planted);
            case DATASKETCHES -> new PeerChain<>(PeerFilter.DataSketches::new, scenario, rate, padding, planted);
        };
    }

    @Setup(Level.Iteration)
    public void nextRound() {
        boolean oneRoundFillsIt = scenario.items == ROUND_ITEMS;
        if (oneRoundFillsIt && operation == Operation.ADD) {
            filter = contender(0, 0);
        }
        for (int page = 0; page < PAGES; page++) {
            numbered(oneRoundFillsIt && operation == Operation.HIT ? 0 : round, page);
        }
        round++;
        trueAnswers = 0;
    }

    @Benchmark
    @OperationsPerInvocation(ROUND_ITEMS)
    public void round() {
        for (byte[][] page : pages) {
            trueAnswers += operation == Operation.ADD ? filter.add(page) : filter.find(page);
        }
    }

    /// A filter that was filled wrongly could be quick for the wrong reason.
    @TearDown(Level.Iteration)
    public void checkAnswers() {
        int wrong = operation == Operation.MISS ? trueAnswers : ROUND_ITEMS - trueAnswers;
        if (wrong > (operation == Operation.HIT ? 0 : 2 * rate * ROUND_ITEMS + 1)) {
            throw new IllegalStateException(wrong + " wrong answers in " + ROUND_ITEMS);
        }
    }
}
