package io.bloomweir.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/// Numbers in summaries, the same in every locale.
final class Wording {
    private static final List<String> SCALES = List.of("million", "billion", "trillion");
    private static final List<TimeUnit> TIME_UNITS = List.of(
            new TimeUnit("years", 365.25 * 86_400),
            new TimeUnit("days", 86_400),
            new TimeUnit("hours", 3_600),
            new TimeUnit("minutes", 60));

    private record TimeUnit(String plural, double seconds) {}

    private Wording() {}

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /// As in `1 row` or `2,500 rows`.
    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /// A probability to two digits, as in `1 in 1,200` or `1 in 3.4 billion`.
    static String odds(double probability) {
        if (probability < 1e-15) {
            return "less than 1 in 1,000 trillion";
        }
        return probability > 0.5 ? Math.round(100 * probability) + " in 100" : "1 in " + roughly(1 / probability);
    }

    /// A length of time of at least a second, roughly, in the largest unit of which it has two or more.
    static String time(double seconds) {
        for (TimeUnit unit : TIME_UNITS) {
            if (seconds >= 2 * unit.seconds) {
                return roughly(seconds / unit.seconds) + " " + unit.plural;
            }
        }
        return seconds < 1.05 ? "1 second" : roughly(seconds) + " seconds";
    }

    /// A number of at least 1, to two digits, or whole if it is in the hundreds.
    static String roughly(double number) {
        BigDecimal rounded = BigDecimal.valueOf(number).round(new MathContext(number >= 100 && number < 1_000 ? 3 : 2));
        int scale = Math.min(SCALES.size() + 1, (rounded.precision() - rounded.scale() - 1) / 3);
        BigDecimal shown = scale < 2 ? rounded : rounded.movePointLeft(3 * scale);
        String digits = shown.compareTo(BigDecimal.TEN) < 0
                ? shown.stripTrailingZeros().toPlainString()
                : number(shown.longValue());
        return scale < 2 ? digits : digits + " " + SCALES.get(scale - 2);
    }
}
