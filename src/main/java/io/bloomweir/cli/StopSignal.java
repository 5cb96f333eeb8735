package io.bloomweir.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ExitCode;

/// Turns SIGTERM and Ctrl-C into a request to stop, and holds the process until this is closed.
final class StopSignal implements AutoCloseable {
    private static final long LONGEST_WAIT_SECONDS = 60;

    private final CompletableFuture<Void> requested = new CompletableFuture<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private final Thread hook = new Thread(this::onSignal, "bloomweir-stop");
    private boolean expected;

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    CompletableFuture<Void> requested() {
        return requested;
    }

    /// Says that the signal was the normal way to end, so that the exit status is 0 and not 128 plus its number.
    void endedAsExpected() {
        expected = true;
    }

    @Override
    public void close() {
        finished.complete(expected);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The hook is running.
        }
    }

    private void onSignal() {
        requested.complete(null);
        if (finished.completeOnTimeout(false, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
                .join()) {
            // Once shutdown has begun, this is the only way to choose the status.
            Runtime.getRuntime().halt(ExitCode.OK);
        }
    }
}
