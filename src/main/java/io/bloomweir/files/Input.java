package io.bloomweir.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/// Somewhere to read rows from. Either kind may be gzipped.
public sealed interface Input {
    /// What messages call it.
    String name();

    /// Its bytes as they are stored.
    InputStream open() throws IOException;

    /// How many bytes [#open] will give, where that is known beforehand.
    OptionalLong size() throws IOException;

    /// A file, or a named pipe. A missing one is refused here, so that a job fails before it has written anything.
    record File(Path path) implements Input {
        public File {
            if (Files.notExists(path)) {
                throw new IllegalArgumentException(path + ": no such file");
            }
            if (Files.isDirectory(path)) {
                throw new IllegalArgumentException(
                        path + " is a directory; name the files in it, as in " + path.resolve("*"));
            }
            if (!Files.isReadable(path)) {
                throw new IllegalArgumentException(path + ": permission denied");
            }
        }

        @Override
        public String name() {
            return path.toString();
        }

        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(path);
        }

        @Override
        public OptionalLong size() throws IOException {
            return Files.isRegularFile(path) ? OptionalLong.of(Files.size(path)) : OptionalLong.empty();
        }
    }

    /// A stream that is already open, such as standard input.
    record Stream(String name, InputStream open) implements Input {
        @Override
        public OptionalLong size() {
            return OptionalLong.empty();
        }
    }
}
