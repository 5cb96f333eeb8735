package io.bloomweir.bench;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.zip.GZIPOutputStream;

/// Inputs for [FileBenchmark]. Three rows in ten repeat an earlier item, drawn evenly from all that came before.
enum SampleFile {
    URLS(".txt", "", SampleFile::url),
    GZIPPED_URLS(".txt.gz", "", SampleFile::url),
    UNTIDY_URLS(
            ".txt", "", item -> url(item).replace("https://www", "HTTPS://WWW").replace(".com/", ".com:443/x/../")),
    ADDRESSES(".txt", "", SampleFile::address),
    UNTIDY_ADDRESSES(".txt", "", item -> "A Name <" + address(item).toUpperCase(Locale.ROOT) + ">"),
    CSV(".csv", "id,name,url,score\n", item -> item + ",\"Doe, J.\"," + url(item) + "," + item % 97),
    JSON_LINES(".jsonl", "", item -> "{\"id\":" + item + ",\"name\":\"J. Doe\",\"url\":\"" + url(item) + "\"}");

    private final String suffix;
    private final String header;

    @SuppressWarnings("ImmutableEnumChecker") // pure functions
    private final LongFunction<String> row;

    SampleFile(String suffix, String header, LongFunction<String> row) {
        this.suffix = suffix;
        this.header = header;
        this.row = row;
    }

    static long distinctItems(long rows) {
        return rows / 10 * 7;
    }

    /// The file with this many rows, a multiple of ten. It is written unless an earlier run has left it.
    Path in(Path folder, long rows) throws IOException {
        Path file = folder.resolve(name().toLowerCase(Locale.ROOT) + "-" + rows + suffix);
        if (Files.notExists(file)) {
            Path partial = folder.resolve("partial");
            try (OutputStream plain = Files.newOutputStream(partial);
                    var out = new BufferedWriter(
                            new OutputStreamWriter(
                                    suffix.endsWith(".gz") ? new GZIPOutputStream(plain, 1 << 16) : plain,
                                    StandardCharsets.UTF_8),
                            1 << 16)) {
                out.write(header);
                var random = new SplittableRandom(41);
                long distinct = 0;
                for (long written = 0; written < rows; written++) {
                    boolean repeat = written % 10 % 3 == 2;
                    out.append(row.apply(repeat ? random.nextLong(distinct) : distinct++))
                            .append('\n');
                }
            }
            Files.move(partial, file);
        }
        return file;
    }

    private static String url(long item) {
        long mixed = item * 0x9E3779B97F4A7C15L;
        return "https://www.site" + (mixed >>> 48) + ".com/articles/" + Long.toUnsignedString(mixed, 36) + "?page="
                + item % 50;
    }

    static String address(long item) {
        long mixed = item * 0x9E3779B97F4A7C15L;
        return Long.toUnsignedString(mixed, 36) + "@mail" + (mixed >>> 54) + ".example";
    }
}
