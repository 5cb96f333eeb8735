package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    @Test
    void longWorkOnATerminalDrawsABarAndWipesIt() {
        assertThat(drawn(true, Duration.ofSeconds(2)))
                .contains("[######------------------]  25%  5,000 rows  6 s left")
                .endsWith("\r\u001b[K");
    }

    @Test
    void shortWorkAndPipesGetNone() {
        assertThat(drawn(true, Duration.ofMillis(500))).isEmpty();
        assertThat(drawn(false, Duration.ofSeconds(2))).isEmpty();
    }

    private static String drawn(boolean terminal, Duration elapsed) {
        var err = new StringWriter();
        var clock = new AtomicLong();
        try (var bar = new ProgressBar(new PrintWriter(err), () -> terminal, clock::get)) {
            bar.advanced("reading", 0, OptionalDouble.of(0));
            clock.set(elapsed.toNanos());
            bar.advanced("reading", 5000, OptionalDouble.of(0.25));
        }
        return err.toString();
    }
}
