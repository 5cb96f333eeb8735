package io.bloomweir.filter;

/// A filter must grow and cannot have the memory. It is unchanged, and keeps its false-drop rate.
public final class MemoryCapException extends RuntimeException {
    MemoryCapException(String message) {
        super(message);
    }

    MemoryCapException(String message, Throwable cause) {
        super(message, cause);
    }
}
