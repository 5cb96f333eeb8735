package io.bloomweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.streams.StreamsConfig;

/// A state directory that this process alone uses, for as long as it is open.
///
/// Kafka's default lies in `/tmp`, where any user can plant a checkpoint and a cleaner can delete one. Ours lies in the
/// user's own state folder, with a numbered folder for each instance of the application that runs on the machine.
public final class StateDirectory implements AutoCloseable {
    private static final String LOCK_FILE = "bloomweir-instance";
    private static final int ID_LENGTH = 36;

    private final Path path;
    private final FileChannel lock;
    private final String id;

    private StateDirectory(Path path, FileChannel lock, String id) {
        this.path = path;
        this.lock = lock;
        this.id = id;
    }

    /// Where state goes when `state.dir` is not set, by the XDG base directory convention.
    public static Path defaultRoot(Map<String, String> environment) {
        String stateHome = environment.getOrDefault("XDG_STATE_HOME", "");
        Path base =
                stateHome.isEmpty() ? Path.of(System.getProperty("user.home"), ".local", "state") : Path.of(stateHome);
        return base.resolve("bloomweir");
    }

    static StateDirectory claim(KafkaSettings settings, Path defaultRoot) {
        Optional<Path> named = settings.given(StreamsConfig.STATE_DIR_CONFIG).map(Path::of);
        if (named.isPresent()) {
            return tryClaim(named.get(), settings.applicationId())
                    .orElseThrow(() -> new IllegalArgumentException("state.dir " + named.get()
                            + " is in use by another instance of " + settings.applicationId()
                            + "; give each instance its own"));
        }
        for (int slot = 1; ; slot++) {
            var claimed = tryClaim(defaultRoot.resolve(String.valueOf(slot)), settings.applicationId());
            if (claimed.isPresent()) {
                return claimed.get();
            }
        }
    }

    Path path() {
        return path;
    }

    /// The same for every process that claims this directory, and for no other. A copy elsewhere has its own.
    String id() {
        return id;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /// Empty if another instance holds it.
    private static Optional<StateDirectory> tryClaim(Path path, String applicationId) {
        try {
            Path folder = Files.createDirectories(path.resolve(applicationId)).toRealPath();
            FileChannel lock = FileChannel.open(folder.resolve(LOCK_FILE), CREATE, READ, WRITE);
            try {
                if (lock.tryLock() != null) {
                    return Optional.of(new StateDirectory(path.toAbsolutePath(), lock, readOrDrawId(lock) + folder));
                }
            } catch (OverlappingFileLockException _) {
                // Another instance in this process holds it.
            } catch (IOException failure) {
                lock.close();
                throw failure;
            }
            lock.close();
            return Optional.empty();
        } catch (IOException failure) {
            String reason = switch (failure) {
                case AccessDeniedException _ -> "permission denied";
                case FileAlreadyExistsException _ -> "a file is in the way";
                default -> failure.getMessage();
            };
            throw new IllegalArgumentException(
                    "cannot write the state directory " + path + ": " + reason
                            + "; mend that, or name another with -X state.dir=FOLDER",
                    failure);
        }
    }

    private static String readOrDrawId(FileChannel file) throws IOException {
        byte[] stored = Channels.newInputStream(file).readNBytes(ID_LENGTH);
        if (stored.length == ID_LENGTH) {
            return new String(stored, UTF_8);
        }
        String drawn = UUID.randomUUID().toString();
        file.write(ByteBuffer.wrap(drawn.getBytes(UTF_8)), 0);
        return drawn;
    }
}
