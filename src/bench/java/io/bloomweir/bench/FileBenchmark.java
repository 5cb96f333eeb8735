package io.bloomweir.bench;

import static io.bloomweir.bench.SampleFile.ADDRESSES;
import static io.bloomweir.bench.SampleFile.CSV;
import static io.bloomweir.bench.SampleFile.GZIPPED_URLS;
import static io.bloomweir.bench.SampleFile.JSON_LINES;
import static io.bloomweir.bench.SampleFile.UNTIDY_ADDRESSES;
import static io.bloomweir.bench.SampleFile.UNTIDY_URLS;
import static io.bloomweir.bench.SampleFile.URLS;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Times the file commands as users run them: through the launcher, start-up included, with inputs in the page cache
/// and output thrown away. Every `dedup` must also find the right number of items. Peak memory comes from GNU `time`.
@Command(name = "FileBenchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class FileBenchmark implements Callable<Integer> {
    private enum Part {
        PEERS,
        FORMATS,
        STARTUP
    }

    private record Format(String name, SampleFile sample, String options) {}

    private record Run(double seconds, long peakBytes, String messages) {}

    private static final List<Format> FORMATS = List.of(
            new Format("Lines", URLS, ""),
            new Format("Lines, `.gz`", GZIPPED_URLS, ""),
            new Format("CSV, 4 columns", CSV, "--column url"),
            new Format("CSV, composite of 2", CSV, "--column id --column url"),
            new Format("JSON Lines", JSON_LINES, "--identity json:/url"),
            new Format("`--as url`, already normal", URLS, "--as url"),
            new Format("`--as url`, all to rewrite", UNTIDY_URLS, "--as url"),
            new Format("`--as email`, already normal", ADDRESSES, "--as email"),
            new Format("`--as email`, all to rewrite", UNTIDY_ADDRESSES, "--as email"),
            new Format("`--as email-case-sensitive`", ADDRESSES, "--as email-case-sensitive"));

    private static final int FEW_ROWS = 100;
    private static final int SHORT_RUNS = 5;

    private static final Pattern NEW_ITEMS = Pattern.compile(": ([\\d,]+) new,");

    /// At the default rate, about one run in 35 on 50 million lines drops a new line. Hardly any drops more than this.
    private static final int FALSE_DROPS_BY_CHANCE = 2;

    @Parameters(description = "${COMPLETION-CANDIDATES}")
    private List<Part> parts = List.of(Part.values());

    @Option(names = "--lines", description = "Lines in the comparison with awk and sort.")
    private long lines = 50_000_000;

    @Option(names = "--rows", description = "Rows of each format.")
    private long rows = 10_000_000;

    @Option(names = "--runs", description = "Runs of each long bloomweir command; the median is shown.")
    private int runs = 3;

    @Option(names = "--folder", description = "Where inputs are written and kept; about 6 GB.")
    private Path folder = Path.of("target", "file-benchmark");

    @Option(names = "--prepare", description = "Only write the inputs.")
    private boolean prepare;

    public static void main(String[] args) {
        System.exit(new CommandLine(new FileBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Files.createDirectories(folder);
        run("bloomweir --version"); // so that no build is timed
        for (Part part : parts) {
            switch (part) {
                case PEERS -> peers();
                case FORMATS -> formats();
                case STARTUP -> startUp();
            }
        }
        return 0;
    }

    private void peers() throws IOException, InterruptedException {
        String file = nameOf(URLS, lines);
        if (prepare) {
            return;
        }
        Run awk = run("awk '!seen[$0]++' " + file);
        Run sort = run("LC_ALL=C sort -u -S 50% " + file);
        double quicker = Math.min(awk.seconds, sort.seconds);
        print("%n| %,d lines | Time | Speed against the quicker peer | Peak memory | Share of awk's |", lines);
        print("| --- | ---: | ---: | ---: | ---: |");
        compare("awk '!seen[$0]++'", awk, quicker, awk);
        compare("LC_ALL=C sort -u -S 50%", sort, quicker, awk);
        for (String command : List.of(
                "bloomweir dedup FILE",
                "bloomweir dedup FILE --expected-items " + SampleFile.distinctItems(lines),
                "cat FILE | bloomweir dedup")) {
            compare(command, median(runs, command.replace("FILE", file), newItems(lines)), quicker, awk);
        }
    }

    private static void compare(String command, Run run, double quicker, Run awk) {
        print(
                "| `%s` | %.1f s | %.1f× | %,d MB | %.1f%% |",
                command.replace("|", "\\|"),
                run.seconds,
                quicker / run.seconds,
                run.peakBytes / 1_000_000,
                100.0 * run.peakBytes / awk.peakBytes);
    }

    private void formats() throws IOException, InterruptedException {
        print("%n| `dedup` of | %d rows | %,d rows | Peak memory |%n| --- | ---: | ---: | ---: |", FEW_ROWS, rows);
        for (Format format : FORMATS) {
            String command = "bloomweir dedup " + format.options + " ";
            String few = command + nameOf(format.sample, FEW_ROWS);
            String many = command + nameOf(format.sample, rows);
            if (!prepare) {
                Run small = median(SHORT_RUNS, few, newItems(FEW_ROWS));
                Run large = median(runs, many, newItems(rows));
                print(
                        "| %s | %.2f s | %.1f s | %d MB |",
                        format.name, small.seconds, large.seconds, large.peakBytes / 1_000_000);
            }
        }
    }

    private void startUp() throws IOException, InterruptedException {
        String list = nameOf(ADDRESSES, FEW_ROWS);
        String item = SampleFile.address(0);
        print("%n| Command, on %d rows or one item | Time |%n| --- | ---: |", FEW_ROWS);
        for (String command : List.of(
                "dedup LIST",
                "build LIST --as email --output list.filter",
                "check list.filter ITEM",
                "classic build LIST --output list.bits",
                "classic check list.bits ITEM",
                "plan --expected-items 100M --window 7d",
                "--help")) {
            String typed = "bloomweir " + command.replace("LIST", list).replace("ITEM", item);
            print("| `%s` | %.2f s |", command, median(prepare ? 1 : SHORT_RUNS, typed, _ -> true).seconds);
        }
    }

    private String nameOf(SampleFile sample, long size) throws IOException {
        return sample.in(folder, size).getFileName().toString();
    }

    private static Predicate<String> newItems(long size) {
        long distinct = SampleFile.distinctItems(size);
        // Among fewer than a million items, a missing one is a fault and not chance.
        long allowed = Math.min(FALSE_DROPS_BY_CHANCE, distinct / 1_000_000);
        return summary -> NEW_ITEMS
                .matcher(summary)
                .results()
                .mapToLong(found -> distinct - Long.parseLong(found.group(1).replace(",", "")))
                .anyMatch(dropped -> dropped >= 0 && dropped <= allowed);
    }

    private Run median(int count, String command, Predicate<String> isRight) throws IOException, InterruptedException {
        var all = new ArrayList<Run>();
        for (int i = 0; i < count; i++) {
            Run run = run(command);
            if (!isRight.test(run.messages)) {
                throw new IllegalStateException(command + " miscounted: " + run.messages);
            }
            all.add(run);
        }
        all.sort(Comparator.comparingDouble(Run::seconds));
        return all.get(count / 2);
    }

    private Run run(String command) throws IOException, InterruptedException {
        warmPageCache(command);
        var builder = new ProcessBuilder("time", "--format=%M", "--output=peak", "sh", "-c", command)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().merge("PATH", Path.of("").toAbsolutePath().toString(), (old, here) -> here + ":" + old);
        long start = System.nanoTime();
        Process process = builder.start();
        String messages = new String(process.getErrorStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(command + " went wrong: " + messages);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Run(
                seconds,
                1024 * Long.parseLong(Files.readString(folder.resolve("peak")).strip()),
                messages);
    }

    private void warmPageCache(String command) throws IOException {
        for (String word : command.split(" ", -1)) {
            if (Files.isRegularFile(folder.resolve(word))) {
                Files.copy(folder.resolve(word), OutputStream.nullOutputStream());
            }
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
