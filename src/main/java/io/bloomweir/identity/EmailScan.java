package io.bloomweir.identity;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The quick path for e-mail addresses: recognises plain ASCII ones in one pass. It may be unsure of any address, but
/// must never disagree with [Emails].
final class EmailScan {
    /// With the display name and any spaces.
    static final int MAX_BYTES = 4096;

    /// The address alone. SMTP allows 254.
    static final int MAX_ADDRESS_BYTES = 320;

    private static final String SYMBOLS = "!#$%&'*+/=?^_`{|}~-";
    private static final boolean[] LOWER_ATOM = Ascii.setOf(Ascii.LOWER, Ascii.DIGITS, SYMBOLS);
    private static final boolean[] ATOM = Ascii.setOf(Ascii.LOWER, Ascii.UPPER, Ascii.DIGITS, SYMBOLS);

    private EmailScan() {}

    /// See [Rule#scan].
    static int scan(byte[] address, int from, int to, boolean foldCase) {
        if (to - from > MAX_ADDRESS_BYTES) {
            return to - from > MAX_BYTES ? Rule.REFUSED : Rule.UNSURE;
        }
        int at = Ascii.skipDotted(foldCase ? LOWER_ATOM : ATOM, address, from, to);
        if (at == from || at + 1 >= to) {
            return Rule.UNSURE;
        }
        if (address[at] != '@') {
            // A URL, in a mixed topic. Only a display name could hold that colon.
            return address[at] == ':' && address[to - 1] > ' ' && address[to - 1] != '>' ? Rule.REFUSED : Rule.UNSURE;
        }
        return Hosts.skipNormal(address, at + 1, to) == to ? to - from : Rule.UNSURE;
    }

    /// See [Rule#rewrite]. By far the commonest flaw is a capital letter, which needs no parser.
    static byte @Nullable [] rewrite(byte[] address, int from, int to, boolean foldCase) {
        byte[] lowered = Arrays.copyOfRange(address, from, to);
        for (int i = lowered.length - 1; i >= 0 && (foldCase || lowered[i] != '@'); i--) {
            if (lowered[i] >= 'A' && lowered[i] <= 'Z') {
                lowered[i] = (byte) Character.toLowerCase(lowered[i]);
            }
        }
        return scan(lowered, 0, lowered.length, foldCase) > 0 ? lowered : Emails.normalise(address, from, to, foldCase);
    }
}
