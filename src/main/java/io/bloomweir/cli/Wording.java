package io.bloomweir.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/// Numbers in summaries, the same in every locale.
final class Wording {
    private static final List<String> SCALES = List.of("million", "billion", "trillion");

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

    /// A number of at least 1, to two digits.
    static String roughly(double number) {
        BigDecimal rounded = BigDecimal.valueOf(number).round(new MathContext(2));
        int scale = Math.min(SCALES.size() + 1, (rounded.precision() - rounded.scale() - 1) / 3);
        BigDecimal shown = scale < 2 ? rounded : rounded.movePointLeft(3 * scale);
        String digits = shown.compareTo(BigDecimal.TEN) < 0
                ? shown.stripTrailingZeros().toPlainString()
                : number(shown.longValue());
        return scale < 2 ? digits : digits + " " + SCALES.get(scale - 2);
    }
}
