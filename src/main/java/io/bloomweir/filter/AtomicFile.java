package io.bloomweir.filter;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// A file that appears whole or not at all: it is written under a temporary name beside its target, flushed to
/// disk and renamed. Closing it without [#commit()] leaves the target as it was.
///
/// A replaced file keeps its permissions, and a symbolic link keeps pointing at it. A target that is a device or
/// a pipe, such as `/dev/null`, cannot be replaced and is simply written to.
public final class AtomicFile implements Closeable {
    private static final String SUFFIX = ".tmp";

    /// Temporary names repeat within a process, which keeps the JVM's list of files to delete on exit short.
    private static final String PROCESS =
            Long.toHexString(ThreadLocalRandom.current().nextLong());

    private final Path target;
    private final @Nullable Path temporary;
    private final FileChannel channel;

    private AtomicFile(Path target, @Nullable Path temporary, FileChannel channel) {
        this.target = target;
        this.temporary = temporary;
        this.channel = channel;
    }

    /// What goes into a file.
    @FunctionalInterface
    public interface Content {
        /// Writes it all, and leaves the channel open.
        void writeTo(FileChannel channel) throws IOException;
    }

    /// Replaces `target` with `content`, or leaves it as it was.
    public static void write(Path target, Content content) throws IOException {
        try (AtomicFile file = create(target)) {
            content.writeTo(file.channel());
            file.commit();
        }
    }

    /// Starts a replacement for `target`, which need not exist.
    public static AtomicFile create(Path target) throws IOException {
        boolean exists = Files.exists(target);
        if (exists && !Files.isRegularFile(target)) {
            return new AtomicFile(target, null, FileChannel.open(target, WRITE));
        }
        Path real = exists ? target.toRealPath() : target.toAbsolutePath();
        Path temporary = real.resolveSibling(
                prefix(real) + PROCESS + "-" + Thread.currentThread().threadId() + SUFFIX);
        temporary.toFile().deleteOnExit();
        var file = new AtomicFile(real, temporary, openInPlaceOf(target, temporary));
        try {
            var permissions = Files.getFileAttributeView(real, PosixFileAttributeView.class);
            if (exists && permissions != null) {
                Files.setPosixFilePermissions(
                        temporary, permissions.readAttributes().permissions());
            }
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
        return file;
    }

    /// Failures name the file that the user asked for, not the temporary one.
    private static FileChannel openInPlaceOf(Path target, Path temporary) throws IOException {
        try {
            return FileChannel.open(temporary, CREATE_NEW, WRITE);
        } catch (NoSuchFileException noFolder) {
            throw new NoSuchFileException(target.toString(), null, "its folder does not exist");
        } catch (AccessDeniedException denied) {
            throw new AccessDeniedException(target.toString(), null, "its folder is not writable");
        }
    }

    /// Deletes the temporary files that killed processes left beside `target`. Nobody may be writing it now.
    public static void deleteLeftovers(Path target) throws IOException {
        try (var siblings = Files.newDirectoryStream(folderOf(target.toAbsolutePath()))) {
            for (Path sibling : siblings) {
                String name = String.valueOf(sibling.getFileName());
                if (name.startsWith(prefix(target)) && name.endsWith(SUFFIX)) {
                    Files.deleteIfExists(sibling);
                }
            }
        }
    }

    private static String prefix(Path target) {
        return "." + target.getFileName() + ".";
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.getParent());
    }

    /// Where the content goes. Leave it open for [#commit()].
    public FileChannel channel() {
        return channel;
    }

    /// Puts what was written in the target's place.
    public void commit() throws IOException {
        if (temporary != null) {
            channel.force(true);
            channel.close();
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            try (var folder = FileChannel.open(folderOf(target), READ)) {
                folder.force(true);
            } catch (IOException _) {
                // Not every system can flush a folder. A power cut then leaves the old file or the new, whole.
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (temporary != null) {
                Files.deleteIfExists(temporary);
            }
        }
    }
}
