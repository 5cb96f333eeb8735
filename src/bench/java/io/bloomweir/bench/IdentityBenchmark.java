package io.bloomweir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.identity.Identity;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import okhttp3.HttpUrl;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/// Nanoseconds from a record's value to the hash of its identity, beside the plain use of the libraries beneath.
///
/// It takes JMH's options. `-p urlFile=FILE.gz` times the URLs of a gzipped file in place of made-up ones.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 12, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 7, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class IdentityBenchmark {
    private static final Headers NO_HEADERS = new RecordHeaders();
    private static final Identity<byte[], byte[]> VALUE = Identity.value();
    private static final Identity<byte[], byte[]> URL = VALUE.as(Normaliser.URL);
    private static final Identity<byte[], byte[]> EMAIL = VALUE.as(Normaliser.EMAIL);
    private static final Identity<byte[], byte[]> MIXED = VALUE.as(Normaliser.parse("url,email"));
    private static final Identity<byte[], byte[]> JSON = Identity.json("/id");
    private static final Identity<byte[], byte[]> JSON_PAIR = Identity.parse(List.of("json:/id", "json:/user/id"));

    /// Enough values that the processor cannot learn their branches.
    public abstract static class Values {
        private static final List<String> WORDS = List.of(
                "a", "api", "blog", "docs", "events", "issues", "news", "products", "reference", "search", "weather");

        final SplittableRandom random = new SplittableRandom(7);
        private byte[][] values;
        private int next;

        void use(Stream<String> texts) {
            values = texts.map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        }

        void generate(Supplier<String> texts) {
            use(Stream.generate(texts).limit(50_000));
        }

        String word() {
            return WORDS.get(random.nextInt(WORDS.size()));
        }

        byte[] next() {
            next = next + 1 == values.length ? 0 : next + 1;
            return values[next];
        }
    }

    @State(Scope.Thread)
    public static class Urls extends Values {
        @Param("none")
        public String urlFile;

        @Setup
        public void load() throws IOException {
            if (urlFile.equals("none")) {
                generate(() -> "https://www.%s.example/%s/%s/%d%s"
                        .formatted(word(), word(), word(), random.nextInt(1 << 24), ending()));
                return;
            }
            try (var in = new GZIPInputStream(Files.newInputStream(Path.of(urlFile)))) {
                use(new String(in.readAllBytes(), UTF_8).lines());
            }
        }

        private String ending() {
            return switch (random.nextInt(10)) {
                case 0 -> "#" + word();
                case 1 -> "?q=" + word() + "%20" + word();
                case 2 -> ".html";
                default -> "";
            };
        }
    }

    @State(Scope.Thread)
    public static class Addresses extends Values {
        @Setup
        public void load() {
            generate(() -> spell("%s.%s%d@%s.example".formatted(word(), word(), random.nextInt(10_000), word())));
        }

        /// One in ten has capitals, and one in fifty a display name.
        private String spell(String address) {
            int chance = random.nextInt(50);
            if (chance == 0) {
                return "Some One <" + address + ">";
            }
            return chance <= 5 ? address.toUpperCase(Locale.ROOT) : address;
        }
    }

    /// About 200 bytes each.
    @State(Scope.Thread)
    public static class Events extends Values {
        @Setup
        public void load() {
            generate(() -> """
                    {"type":"%s","time":%d,"id":"%s","user":{"id":%d,"member":%b},\
                    "page":"https://www.example.com/%s/%s","price":%d.99,"tags":["%s"]}""".formatted(
                            word(),
                            1_800_000_000_000L + random.nextInt(),
                            new UUID(random.nextLong(), random.nextLong()),
                            random.nextInt(1_000_000),
                            random.nextBoolean(),
                            word(),
                            word(),
                            random.nextInt(200),
                            word()));
        }
    }

    @Benchmark
    public long urlExact(Urls urls) {
        return hash(VALUE, urls);
    }

    @Benchmark
    public long url(Urls urls) {
        return hash(URL, urls);
    }

    @Benchmark
    public long urlWithOkHttpAlone(Urls urls) {
        HttpUrl url = HttpUrl.parse(new String(urls.next(), UTF_8));
        return url == null ? 0 : hash(url.toString().getBytes(UTF_8));
    }

    @Benchmark
    public long emailExact(Addresses addresses) {
        return hash(VALUE, addresses);
    }

    @Benchmark
    public long email(Addresses addresses) {
        return hash(EMAIL, addresses);
    }

    @Benchmark
    public long emailAfterTryingUrl(Addresses addresses) {
        return hash(MIXED, addresses);
    }

    @Benchmark
    public long jsonExact(Events events) {
        return hash(VALUE, events);
    }

    @Benchmark
    public long json(Events events) {
        return hash(JSON, events);
    }

    @Benchmark
    public long jsonTwoFields(Events events) {
        return hash(JSON_PAIR, events);
    }

    private static final JsonFactory JACKSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .build();

    /// Like ours, it reads to the end of the document, and so notices one that was cut short.
    @Benchmark
    public long jsonWithJacksonAlone(Events events) {
        String id = "";
        try (JsonParser parser = JACKSON.createParser(ObjectReadContext.empty(), events.next())) {
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (parser.nextToken() == JsonToken.VALUE_STRING && name.equals("id")) {
                    id = parser.getString();
                }
                parser.skipChildren();
            }
        }
        return hash(id.getBytes(UTF_8));
    }

    private static long hash(Identity<byte[], byte[]> identity, Values values) {
        byte[] bytes = identity.bytesOf(null, values.next(), NO_HEADERS);
        return bytes == null ? 0 : hash(bytes);
    }

    private static long hash(byte[] bytes) {
        return MurmurHash3.hash128x64(bytes)[0];
    }

    public static void main(String[] args) throws CommandLineOptionException, RunnerException {
        var given = new CommandLineOptions(args);
        var options = new OptionsBuilder().parent(given);
        if (given.getIncludes().isEmpty()) {
            options.include(IdentityBenchmark.class.getName());
        }
        new Runner(options.build()).run();
    }
}
