package io.bloomweir.bench;

import io.bloomweir.bench.FilterTrial.Library;
import io.bloomweir.bench.FilterTrial.Operation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The filter beside Guava, Commons Collections and DataSketches, as a Markdown table of nanoseconds an item.
@Command(name = "FilterBenchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class FilterBenchmark implements Runnable {
    private static final List<Library> OURS = List.of(Library.BLOOMWEIR, Library.BATCHES);

    @Option(names = "--scenario", split = ",")
    List<FilterScenario> scenarios = List.of(FilterScenario.values());

    @Option(names = "--rate", split = ",")
    List<String> rates = List.of("1e-3", "1e-9");

    @Option(names = "--operation", split = ",")
    List<Operation> operations = List.of(Operation.values());

    @Option(names = "--library", split = ",")
    List<Library> libraries = List.of(Library.values());

    @Option(names = "--small-pages", description = "No side gets huge pages, as in a JVM started without options.")
    boolean smallPages;

    public static void main(String[] args) {
        System.exit(new CommandLine(new FilterBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public void run() {
        List<String> titles = new ArrayList<>(List.of("Items", "Rate", "Operation"));
        libraries.forEach(library -> titles.add(library.label));
        titles.addAll(List.of("Lead", "Lead in batches"));
        printRow(titles);
        printRow(titles.stream().map(_ -> "---").toList());
        for (FilterScenario scenario : scenarios) {
            for (String rate : rates) {
                operations.forEach(operation -> printRow(row(scenario, rate, operation)));
            }
        }
    }

    private List<String> row(FilterScenario scenario, String rate, Operation operation) {
        List<String> cells =
                new ArrayList<>(List.of(scenario.label, rate, operation.name().toLowerCase(Locale.ROOT)));
        Map<Library, Double> nanos = new EnumMap<>(Library.class);
        for (Library library : libraries) {
            if (takesPart(library, scenario)) {
                nanos.put(library, medianNanos(scenario, rate, operation, library));
            }
            cells.add(nanos.containsKey(library) ? "%,.0f".formatted(nanos.get(library)) : "n/a");
        }
        OptionalDouble fastestPeer = nanos.keySet().stream()
                .filter(library -> !OURS.contains(library))
                .mapToDouble(nanos::get)
                .min();
        for (Library ours : OURS) {
            boolean compared = fastestPeer.isPresent() && nanos.containsKey(ours);
            cells.add(compared ? "%.1fx".formatted(fastestPeer.getAsDouble() / nanos.get(ours)) : "n/a");
        }
        return cells;
    }

    /// Commons Collections stops at 2^31 bits, and a stream gives its window one record at a time.
    private static boolean takesPart(Library library, FilterScenario scenario) {
        return !(library == Library.COMMONS && scenario == FilterScenario.HUGE)
                && !(library == Library.BATCHES && scenario == FilterScenario.WINDOW);
    }

    private double medianNanos(FilterScenario scenario, String rate, Operation operation, Library library) {
        // Rounds are short, so -Xbatch makes the warm-up wait for the compiler instead of outrunning it.
        String always = "-Xbatch -XX:+UseParallelGC -Xms2g -Xmx2g -Xmn32m --sun-misc-unsafe-memory-access=allow";
        // The first option lets our filter ask for huge pages, and the second gives them to the peers' heap.
        String pages = smallPages ? "" : " --enable-native-access=ALL-UNNAMED -XX:+UseTransparentHugePages";
        var options = new OptionsBuilder()
                .include(FilterTrial.class.getName())
                .param("scenario", scenario.name())
                .param("rate", rate)
                .param("operation", operation.name())
                .param("library", library.name())
                .jvmArgs((always + pages).split(" ", -1))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        try {
            return new Runner(options.build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getPercentile(50);
        } catch (RunnerException failure) {
            throw new IllegalStateException(library.label + " failed at " + scenario.label + ", " + rate, failure);
        }
    }

    private static void printRow(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
