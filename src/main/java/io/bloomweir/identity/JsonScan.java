package io.bloomweir.identity;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The quick path for JSON: checks a document's syntax and notes where the field lies, decoding nothing.
///
/// A parser makes a token of every name and value, which for a small event takes about twice as long as this scan. So
/// [JsonParse] is kept for decoding escapes in the field, and for what this scan is unsure of: an escaped or repeated
/// name, deep nesting, and anything malformed. The two must never disagree.
///
/// Each `skip` method takes the index of a first byte, and returns the index past the last, or [#UNSURE].
final class JsonScan {
    /// Past the end of any document, so that each step fails in turn with no test of its own.
    private static final int UNSURE = Integer.MAX_VALUE;

    private static final int MAX_DEPTH = 64;
    private static final int BYTE_ORDER_MARK_START = 0xEF;
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final boolean[] SPACE = Ascii.setOf(" \t\r\n");
    private static final boolean[] DIGIT = Ascii.setOf(Ascii.DIGITS);
    private static final boolean[] HEX = Ascii.setOf(Ascii.DIGITS, "abcdefABCDEF");
    private static final boolean[] ESCAPED = Ascii.setOf("\"\\/bfnrt");

    private final JsonStep[] steps;
    private final byte[] json;
    private final int to;
    private int fieldFrom;
    private int fieldTo;
    private boolean fieldHasEscape;
    private int lastEscape = -1;
    private int nonAsciiFrom = Integer.MAX_VALUE;
    private int nonAsciiTo;

    private JsonScan(JsonStep[] steps, byte[] json, int to) {
        this.steps = steps;
        this.json = json;
        this.to = to;
    }

    /// The field's text, which is empty if the document has none; or null if only [JsonParse] can tell.
    static byte @Nullable [] find(JsonStep[] steps, byte[] json, int from, int to) {
        var scan = new JsonScan(steps, json, to);
        int start = scan.skipSpace(from);
        int first = scan.peek(start);
        if (first != '{' && first != '[') {
            // A topic of plain text or Avro should not cost an exception a record.
            return first == BYTE_ORDER_MARK_START ? null : new byte[0];
        }
        return scan.skipSpace(scan.skipOnPath(start, 0)) == to && scan.isUtf8() ? scan.field() : null;
    }

    private boolean isUtf8() {
        return nonAsciiTo == 0 || Utf8.decode(json, nonAsciiFrom, nonAsciiTo) != null;
    }

    private byte @Nullable [] field() {
        return fieldHasEscape
                ? JsonParse.find(new JsonStep[0], json, fieldFrom - 1, fieldTo + 1)
                : Arrays.copyOfRange(json, fieldFrom, fieldTo);
    }

    /// Skips the value that the pointer's first `depth` steps lead to.
    private int skipOnPath(int from, int depth) {
        int first = peek(from);
        if (first == '{' || first == '[') {
            return skipContainer(from, depth, depth < steps.length ? steps[depth] : null);
        }
        int end = skipScalar(from);
        if (depth == steps.length && first != 'n') {
            int quote = first == '"' ? 1 : 0;
            fieldFrom = from + quote;
            fieldTo = end - quote;
            fieldHasEscape = lastEscape > from;
        }
        return end;
    }

    /// Skips an object or array, following `step` into it if there is one.
    private int skipContainer(int from, int depth, @Nullable JsonStep step) {
        if (depth == MAX_DEPTH) {
            return UNSURE;
        }
        boolean object = json[from] == '{';
        int closer = object ? '}' : ']';
        int at = skipSpace(from + 1);
        if (peek(at) == closer) {
            return at + 1;
        }
        boolean followed = false;
        for (int index = 0; ; index++) {
            boolean onPath;
            if (object) {
                int name = at;
                int nameEnd = peek(name) == '"' ? skipString(name) : UNSURE;
                at = skipSpace(nameEnd);
                if (peek(at) != ':' || lastEscape > name) {
                    return UNSURE;
                }
                onPath = step != null && step.hasName(json, name + 1, nameEnd - 1);
                at = skipSpace(at + 1);
            } else {
                onPath = step != null && step.index == index;
            }
            if (onPath) {
                at = followed ? UNSURE : skipOnPath(at, depth + 1);
                followed = true;
            } else {
                at = peek(at) == '{' || peek(at) == '[' ? skipContainer(at, depth + 1, null) : skipScalar(at);
            }
            at = skipSpace(at);
            if (peek(at) != ',') {
                return peek(at) == closer ? at + 1 : UNSURE;
            }
            at = skipSpace(at + 1);
        }
    }

    private int skipScalar(int from) {
        return switch (peek(from)) {
            case '"' -> skipString(from);
            case 't' -> skipWord(from, "true");
            case 'f' -> skipWord(from, "false");
            case 'n' -> skipWord(from, "null");
            default -> skipNumber(from);
        };
    }

    private int skipString(int from) {
        int at = skipPlainText(from + 1);
        return peek(at) == '"' ? at + 1 : skipRestOfString(at);
    }

    /// Skips, eight at a time, bytes that are not a quote, a backslash, a control character or beyond ASCII. It may
    /// stop early near the end.
    private int skipPlainText(int from) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(json, at);
            // Each subtraction sets the high bit of the first byte that it looks for, and of no ASCII byte before it.
            long quotes = (word ^ ('"' * EACH_BYTE)) - EACH_BYTE;
            long backslashes = (word ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
            long controls = word - ' ' * EACH_BYTE;
            long stops = (quotes | backslashes | controls | word) & HIGH_BITS;
            if (stops != 0) {
                return at + (Long.numberOfTrailingZeros(stops) >>> 3);
            }
        }
        return at;
    }

    private int skipRestOfString(int from) {
        int at = from;
        for (int next = peek(at); next != '"'; next = peek(at)) {
            if (next < ' ') {
                return UNSURE;
            }
            if (next >= 0x80) {
                nonAsciiFrom = Math.min(nonAsciiFrom, at);
                nonAsciiTo = at + 1;
            }
            at = skipPlainText(next == '\\' ? skipEscape(at) : at + 1);
        }
        return at + 1;
    }

    private int skipEscape(int from) {
        lastEscape = from;
        if (peek(from + 1) == 'u') {
            return Ascii.skip(HEX, json, from + 2, Math.min(to, from + 6)) == from + 6 ? from + 6 : UNSURE;
        }
        return ESCAPED[peek(from + 1)] ? from + 2 : UNSURE;
    }

    private int skipNumber(int from) {
        int at = peek(from) == '-' ? from + 1 : from;
        at = peek(at) == '0' ? at + 1 : skipDigits(at);
        if (peek(at) == '.') {
            at = skipDigits(at + 1);
        }
        if (peek(at) == 'e' || peek(at) == 'E') {
            at = skipDigits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
        }
        return at;
    }

    private int skipDigits(int from) {
        int end = Ascii.skip(DIGIT, json, from, to);
        return end == from ? UNSURE : end;
    }

    private int skipWord(int from, String word) {
        for (int i = 1; i < word.length(); i++) {
            if (peek(from + i) != word.charAt(i)) {
                return UNSURE;
            }
        }
        return from + word.length();
    }

    private int skipSpace(int from) {
        return peek(from) > ' ' ? from : Ascii.skip(SPACE, json, from, to);
    }

    /// Past the end there are only zeros, which JSON allows nowhere.
    private int peek(int at) {
        return at < to ? json[at] & 0xFF : 0;
    }
}
