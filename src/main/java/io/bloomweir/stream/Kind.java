package io.bloomweir.stream;

/// What can be said of a record before the filter is asked.
enum Kind {
    /// It has a fingerprint.
    ITEM(0),
    UNIDENTIFIED(1),
    BLOCKED(2),
    /// It has a fingerprint to remember, and nothing to forward.
    PRELOADED(3);

    /// Stored in envelopes.
    final int code;

    Kind(int code) {
        this.code = code;
    }

    static Kind of(int code) {
        return switch (code) {
            case 0 -> ITEM;
            case 1 -> UNIDENTIFIED;
            case 2 -> BLOCKED;
            default -> PRELOADED;
        };
    }

    boolean hasFingerprint() {
        return this == ITEM || this == PRELOADED;
    }
}
