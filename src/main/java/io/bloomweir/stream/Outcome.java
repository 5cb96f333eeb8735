package io.bloomweir.stream;

import java.util.Locale;

/// What a de-duplicator makes of a record.
public enum Outcome {
    /// Its item has not been seen. It is forwarded, and remembered.
    NEW,
    /// Its item has been seen, or, at the false-drop rate, looks as if it had.
    DUPLICATE,
    /// Its item is on the blocklist. It is not remembered.
    BLOCKED,
    /// Its identity, or a part of it, is null, missing, empty or unparseable. It is never a duplicate.
    UNIDENTIFIED;

    /// The name in lower case, as headers and metrics have it.
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
