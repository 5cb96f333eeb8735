package io.bloomweir.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;

/// Bounds of five standard deviations, which a sound filter breaks for about one seed in a million.
final class Theory {
    private Theory() {}

    static void assertBinomial(long observed, long trials, double probability) {
        assertThat((double) observed).isCloseTo(trials * probability, within(fiveSigma(trials, probability)));
    }

    static void assertAtMostBinomial(long observed, long trials, double probability) {
        assertThat((double) observed).isLessThanOrEqualTo(trials * probability + fiveSigma(trials, probability));
    }

    private static double fiveSigma(long trials, double probability) {
        return 5 * Math.sqrt(trials * probability * (1 - probability));
    }

    /// A chi-squared test, by Wilson and Hilferty's cube root, which is near to normal even for a few cells.
    static void assertEven(long[] counts) {
        double mean = Arrays.stream(counts).average().orElseThrow();
        double chiSquared = Arrays.stream(counts)
                .mapToDouble(count -> (count - mean) * (count - mean) / mean)
                .sum();
        int freedom = counts.length - 1;
        double variance = 2.0 / (9 * freedom);
        assertThat(Math.cbrt(chiSquared / freedom)).isCloseTo(1 - variance, within(5 * Math.sqrt(variance)));
    }
}
