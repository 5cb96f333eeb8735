package io.bloomweir.cli;

import io.bloomweir.files.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// One line on standard error that is redrawn while long work runs, and wiped when it ends.
final class ProgressBar implements Progress, AutoCloseable {
    private static final long QUIET_START = Duration.ofSeconds(1).toNanos();
    private static final long REDRAW = Duration.ofMillis(200).toNanos();
    private static final int WIDTH = 24;
    private static final String CLEAR_TO_LINE_END = "\u001b[K";

    /// Fewer rows than this are being typed, or trickle in, and a bar would be in the way.
    private static final int LEAST_ROWS = 1_000;

    private final PrintWriter err;
    private final BooleanSupplier wanted;
    private final LongSupplier nanoClock;
    private @Nullable Boolean shown;
    private long nextDraw;
    private String step = "";
    private long stepStart;

    /// @param wanted asked once, and only if the work turns out long, since asking takes as long as a short job
    ProgressBar(PrintWriter err, BooleanSupplier wanted, LongSupplier nanoClock) {
        this.err = err;
        this.wanted = wanted;
        this.nanoClock = nanoClock;
        nextDraw = nanoClock.getAsLong() + QUIET_START;
    }

    /// For a command that prints no data.
    static ProgressBar on(Invocation invocation) {
        return on(invocation, false);
    }

    /// Data on standard output rules a bar out unless it goes to a file: on a terminal, or through a pipe into a
    /// pager, the two would overwrite each other.
    static ProgressBar on(Invocation invocation, boolean printsData) {
        return new ProgressBar(
                invocation.err(),
                () -> !"dumb".equals(invocation.environment().get("TERM"))
                        && (!printsData || StandardStreams.outputIsFile())
                        && StandardStreams.errorIsTerminal(),
                System::nanoTime);
    }

    @Override
    public void advanced(String currentStep, long rows, OptionalDouble share) {
        long now = nanoClock.getAsLong();
        if (!currentStep.equals(step)) {
            step = currentStep;
            stepStart = now;
        }
        if (now - nextDraw < 0 || rows < LEAST_ROWS) {
            return;
        }
        nextDraw = now + REDRAW;
        if (shown == null) {
            shown = wanted.getAsBoolean();
        }
        if (shown) {
            draw(line(rows, share, (now - stepStart) / 1e9));
        }
    }

    private String line(long rows, OptionalDouble share, double seconds) {
        if (share.isEmpty() || share.getAsDouble() == 0) {
            return String.format(Locale.ROOT, "%s  %,d rows  %.0f s", step, rows, seconds);
        }
        double done = share.getAsDouble();
        int filled = (int) (done * WIDTH);
        return String.format(
                Locale.ROOT,
                "%s [%s%s] %3d%%  %,d rows  %.0f s left",
                step,
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                (int) (100 * done),
                rows,
                Math.ceil(seconds * (1 - done) / done));
    }

    private void draw(String line) {
        err.print("\r" + line + CLEAR_TO_LINE_END);
        err.flush();
    }

    @Override
    public void close() {
        if (Boolean.TRUE.equals(shown)) {
            draw("");
        }
    }
}
