package io.bloomweir.stream;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.FilterFile;
import io.bloomweir.identity.Normaliser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A filter file, read again whenever it is replaced. All of an instance's tasks share one.
///
/// The list in force is a verified private copy, so nothing that happens to the file can harm it. It is kept while no
/// task uses it, since the file may be damaged by the time a rebalance brings one back.
final class Blocklist {
    private static final Logger LOG = LoggerFactory.getLogger(Blocklist.class);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

    private final Path path;
    private final Object reading = new Object();
    private volatile @Nullable InForce inForce;
    private volatile @Nullable Thread watcher;
    private volatile int failures;
    private @Nullable Version lastTried;
    private int tasks;

    private record InForce(FilterFile items, Normaliser normaliser, FileTime written) {}

    private record Version(@Nullable Object file, long size, FileTime written) {
        static final Version MISSING = new Version(null, -1, FileTime.fromMillis(0));
    }

    Blocklist(Path path) {
        this.path = path;
        refresh();
    }

    /// A task starts to use the list.
    synchronized void retain() {
        refreshUnlessWatched();
        if (tasks++ == 0) {
            Thread thread = Thread.ofVirtual().name("bloomweir-blocklist").unstarted(this::watch);
            watcher = thread;
            thread.start();
        }
    }

    synchronized void release() {
        if (--tasks == 0) {
            watcher = null;
        }
    }

    void refreshUnlessWatched() {
        if (watcher == null) {
            refresh();
        }
    }

    /// Whether any of the parts is listed.
    boolean blocks(List<byte[]> rawParts) {
        while (true) {
            InForce list = requireNonNull(inForce);
            try {
                for (byte[] part : rawParts) {
                    byte[] item = list.normaliser().apply(part);
                    if (item != null && list.items().mightContain(item)) {
                        return true;
                    }
                }
                return false;
            } catch (IllegalStateException closed) {
                if (list.equals(inForce)) {
                    throw closed;
                }
                // It was replaced and freed under us. Asking again is cheaper than a lock around every record.
            }
        }
    }

    double ageSeconds() {
        return (System.currentTimeMillis() - requireNonNull(inForce).written().toMillis()) / 1000.0;
    }

    double failures() {
        return failures;
    }

    private void watch() {
        while (Thread.currentThread().equals(watcher)) {
            refresh();
            LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only ever counted under the lock.
    private void refresh() {
        synchronized (reading) {
            Version version = version();
            InForce old = inForce;
            if (old != null && version.equals(lastTried)) {
                return;
            }
            lastTried = version;
            try {
                inForce = read(version);
            } catch (IllegalArgumentException e) {
                if (old == null) {
                    throw e;
                }
                failures++;
                LOG.warn("The old blocklist stays in force. {}", e.getMessage());
                return;
            }
            if (old != null) {
                old.items().close();
                LOG.info("Reloaded the blocklist {}", path);
            }
        }
    }

    private InForce read(Version version) {
        try {
            FilterFile file = FilterFile.load(path);
            return new InForce(file, Normaliser.fromDescriptor(file.descriptor()), version.written());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private Version version() {
        try {
            var attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return new Version(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
        } catch (IOException _) {
            return Version.MISSING; // Reading it will say why.
        }
    }

    private IllegalArgumentException unreadable(IOException cause) {
        String reason = cause instanceof NoSuchFileException ? "there is no such file" : cause.toString();
        return new IllegalArgumentException(
                "Cannot read the blocklist " + path + ": " + reason + ". Name a file that 'bloomweir build' wrote.",
                cause);
    }
}
