package io.bloomweir.stream;

import static io.bloomweir.stream.Driver.NOW;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowedDeduplicatorTest {
    private static final Duration WINDOW = ofHours(1);
    private static final Deduplicator<String, String> HOURLY =
            Driver.BY_VALUE.withWindow(WINDOW).withPartitions(1);
    private static final Instant LONG_AGO = NOW.minus(ofDays(30));
    private static final Duration UNTIL_SETTLED = ofMinutes(5);

    @TempDir
    Path state;

    @ParameterizedTest
    @ValueSource(longs = {3_600_000, 1_007})
    void theEdgesHoldWhereverTheFirstCopyFellInItsSlice(long window) {
        long slice = window / 8;
        try (var driver = Driver.of(HOURLY.withWindow(Duration.ofMillis(window)), state)) {
            long sliceStart = LONG_AGO.toEpochMilli() / slice * slice;
            for (long intoSlice : List.of(0L, 1L, slice / 2, slice - 1)) {
                Instant first = Instant.ofEpochMilli(sliceStart + intoSlice);
                for (int direction : List.of(1, -1)) {
                    String id = intoSlice + "/" + direction;
                    assertThat(driver.forwards(id, first)).isTrue();

                    assertThat(driver.forwards(id, first.plusMillis(direction * (window - 1))))
                            .isFalse();
                    assertThat(driver.forwards(id, first.plusMillis(direction * window)))
                            .isFalse();
                    assertThat(driver.forwards(id, first.plusMillis(direction * (window + slice + 1))))
                            .isTrue();
                }
            }
        }
    }

    @Test
    void duplicatesRefreshNothing() {
        var forwardedAt = new ArrayList<Integer>();
        try (var driver = Driver.of(HOURLY, state)) {
            for (int minute = 0; minute < 600; minute++) {
                driver.streams.advanceWallClockTime(ofMinutes(1));
                if (driver.forwards("heartbeat", NOW.plus(ofMinutes(minute)))) {
                    forwardedAt.add(minute);
                }
            }
        }
        assertThat(forwardedAt).hasSize(9);
        for (int i = 1; i < forwardedAt.size(); i++) {
            assertThat(forwardedAt.get(i) - forwardedAt.get(i - 1)).isBetween(61, 68);
        }
    }

    @Test
    void wrongTimestampsExpireNothing() {
        try (var driver = Driver.of(HOURLY, state)) {
            driver.streams.advanceWallClockTime(UNTIL_SETTLED);
            for (int i = 0; i < 20; i++) {
                assertThat(driver.forwards("id" + i, LONG_AGO)).isTrue();
            }
            for (Instant wrong : List.of(
                    Instant.EPOCH, NOW, Instant.parse("2099-01-01T00:00:00Z"), Instant.ofEpochMilli(Long.MAX_VALUE))) {
                driver.streams.advanceWallClockTime(Duration.ofSeconds(2));
                assertThat(driver.forwards("stray", wrong)).isTrue();
                assertThat(driver.forwards("id0", LONG_AGO)).isFalse();
            }
            for (int i = 0; i < 20; i++) {
                driver.streams.advanceWallClockTime(Duration.ofSeconds(2));
                assertThat(driver.forwards("broken clock " + i, NOW.plus(ofDays(400))))
                        .isTrue();
            }
            assertThat(driver.forwards("id1", LONG_AGO)).isFalse();
        }
    }

    @Test
    void sourcesADayApartInABacklogLetNoDuplicateThrough() {
        int steps = 48 * 6;
        int dayInSteps = 24 * 6;
        try (var driver = Driver.of(HOURLY, state)) {
            for (int step = 0; step < steps + dayInSteps; step++) {
                driver.streams.advanceWallClockTime(Duration.ofSeconds(5));
                assertThat(driver.forwards("in", "id" + step, LONG_AGO.plus(ofMinutes(10L * step))))
                        .isTrue();
                // The slower source starts with items of its own, and then reaches those that the faster one sent.
                int behind = step - dayInSteps;
                assertThat(driver.forwards("in-2", "id" + behind, LONG_AGO.plus(ofMinutes(10L * behind))))
                        .isEqualTo(behind < 0);
            }
            assertThat(driver.metric(MetricNames.LATE_TOTAL)).isZero();
            assertThat(driver.metric(MetricNames.ITEMS)).isLessThan(dayInSteps + 20);
        }
    }

    @Test
    void aRecordWhoseWindowWasForgottenIsForwardedAndCountedAsLate() {
        try (var driver = Driver.of(HOURLY, state)) {
            assertThat(driver.forwards("old", LONG_AGO)).isTrue();
            sendCurrentTraffic(driver);
            assertThat(driver.forwards("old", LONG_AGO))
                    .as("nothing is freed at first")
                    .isFalse();

            driver.streams.advanceWallClockTime(UNTIL_SETTLED);
            sendCurrentTraffic(driver);

            assertThat(driver.forwards("old", LONG_AGO)).isTrue();
            assertThat(driver.metric(MetricNames.LATE_TOTAL)).isEqualTo(1);
        }
    }

    @Test
    void atTheCapItFreesWithoutWaiting() {
        var tight = HOURLY.withExpectedItems(8_000).withMaxMemory(100_000);
        try (var driver = Driver.of(tight, state)) {
            for (int slice = 0; slice < 14; slice++) {
                for (int item = 0; item < 600; item++) { // Enough to outgrow the first stage of a tiny slice.
                    assertThat(driver.forwards(slice + "/" + item, LONG_AGO.plus(WINDOW.multipliedBy(3L * slice))))
                            .isTrue();
                }
            }
            assertThat(driver.metric(MetricNames.SLICES)).isLessThan(14);
        }
    }

    @Test
    void strayFutureSlicesAreTinyAndFew() {
        try (var driver = Driver.of(HOURLY.withExpectedItems(10_000_000), state)) {
            assertThat(driver.forwards("a", NOW.minus(WINDOW))).isTrue();
            assertThat(driver.forwards("b", NOW)).isTrue();
            double before = driver.metric(MetricNames.MEMORY_BYTES);

            for (int day = 1; day <= 400; day++) {
                assertThat(driver.forwards("stray", NOW.plus(ofDays(day)))).isTrue();
            }

            assertThat(driver.metric(MetricNames.SLICES)).isLessThan(262);
            assertThat(driver.metric(MetricNames.MEMORY_BYTES) - before).isLessThan(2_000_000);
            assertThat(driver.forwards("b", NOW)).isFalse();
            assertThat(driver.forwards("stray", NOW.plus(ofDays(400)))).isFalse();
        }
    }

    private static void sendCurrentTraffic(Driver driver) {
        for (int i = 0; i < 10; i++) {
            driver.streams.advanceWallClockTime(Duration.ofSeconds(1));
            var _ = driver.forwards("current" + i, NOW);
        }
    }
}
