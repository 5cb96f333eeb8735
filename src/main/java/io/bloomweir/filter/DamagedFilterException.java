package io.bloomweir.filter;

/// Stored bytes are not a whole filter that this release can read.
public final class DamagedFilterException extends IllegalArgumentException {
    /// @param message what is wrong with the bytes, and the way out
    public DamagedFilterException(String message) {
        super(message);
    }
}
