package io.bloomweir.store;

/// A record in one of a de-duplicator's internal topics is damaged, foreign, or of a later format.
public final class UnreadableStateException extends IllegalStateException {
    private UnreadableStateException(String message) {
        super(message);
    }

    /// For bytes that no release wrote.
    ///
    /// @param what the kind of record, and what is wrong with it
    public static UnreadableStateException damaged(String what) {
        return new UnreadableStateException("Cannot read " + what
                + ". Something else has written to the application's internal topics or deleted from them."
                + " Reset the application, and preload what it should remember.");
    }

    /// For bytes that a later release may have written.
    ///
    /// @param what the kind of record
    /// @param format the format number found in it
    public static UnreadableStateException unknownFormat(String what, int format) {
        return new UnreadableStateException("Cannot read " + what + " of format " + format
                + "; this release reads format 1. Run the later release that wrote it or, if none did, reset the"
                + " application.");
    }
}
