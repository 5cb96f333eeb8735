package io.bloomweir.app;

import java.util.ArrayDeque;
import java.util.Deque;

/// Try-with-resources for what a constructor opens: closes all of it, newest first, even if some of it throws.
final class Closers {
    private final Deque<Runnable> open = new ArrayDeque<>();

    void add(Runnable closer) {
        open.push(closer);
    }

    void close() {
        if (!open.isEmpty()) {
            try {
                open.pop().run();
            } finally {
                close();
            }
        }
    }
}
