package io.bloomweir.cli;

import io.bloomweir.identity.Normaliser;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// Option values as people type them. picocli puts the option's name before each message.
final class Converters {
    /// Bounded, so that no input makes a number too large to compute with. A comma only ever separates thousands.
    private static final String NUMBER =
            "((?:[1-9]\\d{0,2}(?:[,_]\\d{3}){1,9}|\\d{1,30})(?:\\.\\d{1,30})?(?:e\\+?\\d{1,2})?)";

    private static final Pattern QUANTITY = Pattern.compile(NUMBER + " ?([a-z]*) ?");

    private Converters() {}

    /// A number of items, at least 1: `2500`, `2,500`, `10k`, `1.5M`, `2B`, `1e9`. Units are powers of 1,000.
    static final class Count implements ITypeConverter<Long> {
        private static final Map<String, Long> UNITS = Map.of(
                "", 1L,
                "k", 1_000L,
                "m", 1_000_000L,
                "g", 1_000_000_000L,
                "b", 1_000_000_000L,
                "t", 1_000_000_000_000L);

        @Override
        public Long convert(String text) {
            String advice = "give a whole number of at least 1, such as 2500, 10k, 100M or 2B";
            BigDecimal count = quantity(text, UNITS, advice);
            if (count.stripTrailingZeros().scale() > 0) {
                throw refusal(text, advice);
            }
            return positiveLong(count, text, advice);
        }
    }

    /// A number of bytes, at least 1: `512M`, `1.5G`, `2GiB`. Units are powers of 1,024, as in Java's `-Xmx`.
    static final class ByteSize implements ITypeConverter<Long> {
        private static final Map<String, Long> UNITS = new Units()
                .add(1, "", "b")
                .add(1L << 10, "k", "kb", "ki", "kib")
                .add(1L << 20, "m", "mb", "mi", "mib")
                .add(1L << 30, "g", "gb", "gi", "gib")
                .add(1L << 40, "t", "tb", "ti", "tib")
                .bySpelling();

        @Override
        public Long convert(String text) {
            String advice = "give a size above 0, such as 512M or 2G";
            return positiveLong(quantity(text, UNITS, advice), text, advice);
        }
    }

    /// A length of time, at least 1 ms: `90s`, `15m`, `1h30m`, `7d`, `2 weeks`, or ISO 8601 as in `P7D`.
    static final class Span implements ITypeConverter<Duration> {
        private static final Map<String, Long> UNITS = new Units()
                .add(1, "ms", "millisecond", "milliseconds")
                .add(1_000, "s", "sec", "secs", "second", "seconds")
                .add(60_000, "m", "min", "mins", "minute", "minutes")
                .add(3_600_000, "h", "hr", "hrs", "hour", "hours")
                .add(86_400_000, "d", "day", "days")
                .add(604_800_000, "w", "week", "weeks")
                .bySpelling();
        private static final String ADVICE =
                "give a time above 0 with its unit (ms, s, m, h, d or w), such as 90s, 1h30m or 7d";

        @Override
        public Duration convert(String text) {
            BigDecimal millis = tidy(text).startsWith("p") ? iso(text) : sumOfParts(text);
            return Duration.ofMillis(positiveLong(millis, text, ADVICE));
        }

        private static BigDecimal iso(String text) {
            try {
                return BigDecimal.valueOf(Duration.parse(text.strip()).toMillis());
            } catch (DateTimeParseException | ArithmeticException _) {
                throw refusal(text, ADVICE);
            }
        }

        private static BigDecimal sumOfParts(String text) {
            // Read as minutes, a window of 6M meant as months would let nearly every duplicate through.
            if (Pattern.compile("\\d ?M(?![A-Za-z])").matcher(text).find()) {
                throw refusal(text, "M could be minutes or months, so write 6m for minutes or 180d for days");
            }
            Matcher part = QUANTITY.matcher(tidy(text));
            BigDecimal millis = BigDecimal.ZERO;
            while (part.regionStart() < part.regionEnd()) {
                if (!part.lookingAt()) {
                    throw refusal(text, ADVICE);
                }
                millis = millis.add(value(part, UNITS, text, ADVICE));
                part.region(part.end(), part.regionEnd());
            }
            return millis;
        }
    }

    /// A probability above 0 and below 1: `1e-9`, `0.001`, `0.1%`.
    static final class Rate implements ITypeConverter<Double> {
        private static final Pattern RATE = Pattern.compile("(\\d{0,30}\\.?\\d{1,30}(?:e[-+]?\\d{1,3})?) ?(%?)");

        @Override
        public Double convert(String text) {
            Matcher typed = RATE.matcher(tidy(text));
            if (typed.matches()) {
                double rate = new BigDecimal(typed.group(1))
                        .movePointLeft(typed.group(2).isEmpty() ? 0 : 2)
                        .doubleValue();
                if (rate > 0 && rate < 1) {
                    return rate;
                }
            }
            throw refusal(text, "give a fraction above 0 and below 1, such as 1e-9, or 0.001 for one item in 1,000");
        }
    }

    /// A normaliser, or several with commas between them.
    static final class NormaliserNames implements ITypeConverter<Normaliser> {
        @Override
        public Normaliser convert(String text) {
            try {
                return Normaliser.parse(text);
            } catch (IllegalArgumentException unknown) {
                throw new TypeConversionException(unknown.getMessage());
            }
        }
    }

    private record Units(Map<String, Long> bySpelling) {
        Units() {
            this(new HashMap<>());
        }

        Units add(long size, String... spellings) {
            for (String spelling : spellings) {
                bySpelling.put(spelling, size);
            }
            return this;
        }
    }

    private static BigDecimal quantity(String text, Map<String, Long> units, String advice) {
        Matcher quantity = QUANTITY.matcher(tidy(text));
        if (!quantity.matches()) {
            throw refusal(text, advice);
        }
        return value(quantity, units, text, advice);
    }

    private static BigDecimal value(Matcher quantity, Map<String, Long> units, String text, String advice) {
        Long unit = units.get(quantity.group(2));
        if (unit == null) {
            throw refusal(text, advice);
        }
        return new BigDecimal(quantity.group(1).replace(",", "").replace("_", "")).multiply(BigDecimal.valueOf(unit));
    }

    private static long positiveLong(BigDecimal value, String text, String advice) {
        BigDecimal whole = value.setScale(0, RoundingMode.DOWN);
        if (whole.signum() <= 0) {
            throw refusal(text, advice);
        }
        if (whole.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw refusal(text, "it is too large; " + advice);
        }
        return whole.longValue();
    }

    private static String tidy(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private static TypeConversionException refusal(String text, String advice) {
        return new TypeConversionException("'" + text + "'; " + advice);
    }
}
