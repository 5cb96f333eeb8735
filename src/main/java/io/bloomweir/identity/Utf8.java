package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// UTF-8 without loss. The JDK replaces whatever it cannot convert, which would make different items equal.
final class Utf8 {
    private Utf8() {}

    /// Null if the text has half of a surrogate pair.
    static byte @Nullable [] encode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new String(bytes, UTF_8).equals(text) ? bytes : null;
    }

    /// Null if the bytes are not UTF-8.
    static @Nullable String decode(byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, UTF_8);
        byte[] again = text.getBytes(UTF_8);
        return Arrays.equals(again, 0, again.length, bytes, from, to) ? text : null;
    }
}
