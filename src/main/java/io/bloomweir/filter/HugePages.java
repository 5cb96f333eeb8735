package io.bloomweir.filter;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Set;

/// Memory that Linux is asked to back with 2 MiB pages.
///
/// A filter is read at random, so with 4 KiB pages nearly every cache miss is a page-table walk as well. Most
/// distributions give huge pages only on request, and the request must come before the memory is first touched,
/// which rules out an arena's own allocation.
@SuppressWarnings("restricted") // available() sees to it that the JVM has no cause to warn
final class HugePages {
    private static final int PROT_READ_WRITE = 0x1 | 0x2;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x02 | 0x20;
    private static final long MAP_FAILED = -1;
    private static final int MADV_HUGEPAGE = 14;

    private HugePages() {}

    /// True where the constants above hold, in a JVM that was started with native access for this code.
    static boolean available() {
        return HugePages.class.getModule().isNativeAccessEnabled()
                && "Linux".equals(System.getProperty("os.name"))
                && Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"));
    }

    /// Zeroed memory that lives as long as `arena`. It has ordinary pages if the kernel has no huge ones to give.
    static MemorySegment allocate(long bytes, Arena arena) {
        long address = call(Libc.MMAP, 0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1);
        if (address == MAP_FAILED) {
            throw new OutOfMemoryError("mmap of " + bytes + " bytes failed");
        }
        call(Libc.MADVISE, address, bytes, MADV_HUGEPAGE, 0, 0);
        return MemorySegment.ofAddress(address)
                .reinterpret(bytes, arena, _ -> call(Libc.MUNMAP, address, bytes, 0, 0, 0));
    }

    private static long call(MethodHandle function, long address, long bytes, int option, int flags, int file) {
        try {
            return (long) function.invokeExact(address, bytes, option, flags, file, 0L);
        } catch (Throwable impossible) {
            throw new LinkageError("a call to the C library threw", impossible);
        }
    }

    /// Linked at first use. Each distinct signature takes tens of milliseconds to link, so all three functions
    /// have that of `mmap`: both processors pass six arguments in registers, where spare ones are ignored.
    private static final class Libc {
        static final MethodHandle MMAP = link("mmap");
        static final MethodHandle MADVISE = link("madvise");
        static final MethodHandle MUNMAP = link("munmap");

        private static MethodHandle link(String name) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(
                    linker.defaultLookup().findOrThrow(name),
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
        }
    }
}
