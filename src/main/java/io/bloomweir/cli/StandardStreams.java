package io.bloomweir.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// What this process's standard streams lead to. Where the system cannot say, they lead to nothing special.
final class StandardStreams {
    static final Path INPUT = Path.of("/dev/stdin");
    static final Path OUTPUT = Path.of("/dev/stdout");

    private static final int ERROR_DESCRIPTOR = 2;

    private StandardStreams() {}

    static boolean outputIsFile() {
        return Files.isRegularFile(OUTPUT);
    }

    /// `System.console()` speaks only for standard input and output, so ask the C library.
    @SuppressWarnings("restricted")
    static boolean errorIsTerminal() {
        Linker linker = Linker.nativeLinker();
        Optional<MemorySegment> isatty = linker.defaultLookup().find("isatty");
        try {
            return isatty.isPresent()
                    && (int) linker.downcallHandle(isatty.get(), FunctionDescriptor.of(JAVA_INT, JAVA_INT))
                                    .invokeExact(ERROR_DESCRIPTOR)
                            == 1;
        } catch (Throwable failure) {
            throw new IllegalStateException("cannot tell whether standard error is a terminal", failure);
        }
    }
}
