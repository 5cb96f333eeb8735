package io.bloomweir.identity;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Finds one value in JSON documents, by a JSON Pointer (RFC 6901). Immutable, and safe to share between threads.
///
/// A string gives its text with escapes decoded. A number, `true` or `false` gives its characters as written, so `7`
/// equals `"7"` but not `7.0`, and no digit is ever rounded away.
public final class JsonField {
    static final int MAX_BYTES = 64 << 20;
    static final int MAX_DEPTH = 1000;

    private final String pointer;
    private final JsonStep[] steps;

    private JsonField(String pointer, JsonStep[] steps) {
        this.pointer = pointer;
        this.steps = steps;
    }

    /// The field that a pointer such as `/id` or `/items/0/sku` names.
    ///
    /// @throws IllegalArgumentException if the pointer is malformed
    public static JsonField of(String pointer) {
        if (!pointer.startsWith("/")) {
            throw new IllegalArgumentException("JSON pointer '" + pointer
                    + "' does not start with a slash; write each step after one, as in /id or /user/emails/0");
        }
        if (pointer.replace("~0", "/").replace("~1", "/").contains("~")) {
            throw new IllegalArgumentException(
                    "JSON pointer '" + pointer + "' has a stray ~; in a name, write ~0 for a tilde and ~1 for a slash");
        }
        String[] names = pointer.substring(1).split("/", -1);
        var steps = new JsonStep[names.length];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = new JsonStep(names[i].replace("~1", "/").replace("~0", "~"));
        }
        return new JsonField(pointer, steps);
    }

    /// The field's text as UTF-8, or null if the document has none.
    ///
    /// It has none if the field is absent, `null`, empty, an object or an array; if a name on the way to it occurs
    /// twice in its object; if the bytes are not exactly one whole JSON document in UTF-8; or if the document is
    /// over 64 MiB or nested more than 1,000 deep.
    public byte @Nullable [] find(byte[] json, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, json.length);
        if (length > MAX_BYTES) {
            return null;
        }
        byte[] text = JsonScan.find(steps, json, offset, offset + length);
        if (text == null) {
            text = JsonParse.find(steps, json, offset, offset + length);
        }
        return text == null || text.length == 0 ? null : text;
    }

    /// The pointer.
    @Override
    public String toString() {
        return pointer;
    }
}
