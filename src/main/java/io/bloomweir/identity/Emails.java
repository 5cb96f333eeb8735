package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The definition of the `email` normalisers: one mailbox of RFC 5322, with the non-ASCII text of RFC 6532 and without
/// comments or obsolete forms. [EmailScan] is their quick path.
final class Emails {
    private static final String QUOTED = "\"(?:[^\"\\\\\\p{Cntrl}]++|\\\\\\P{Cntrl})*+\"";
    private static final String ATOM = "[^\\p{Cntrl} \"(),.:;<>@\\[\\\\\\]]++";
    private static final Pattern ADDRESS = Pattern.compile(
            "(?<local>" + ATOM + "(?:\\." + ATOM + ")*+|" + QUOTED + ")@(?<domain>\\[[0-9A-Za-z:.]++]|[^@\\[]++)");

    /// An unquoted name holds no `@`, so that a list of addresses is not taken for its last.
    private static final Pattern NAME = Pattern.compile("(?:[^\"<>@]++|" + QUOTED + ")*+<");

    private Emails() {}

    /// The normal form, or null if the bytes are not one address.
    static byte @Nullable [] normalise(byte[] bytes, int from, int to, boolean foldCase) {
        String text = Utf8.decode(bytes, from, to);
        if (text == null) {
            return null;
        }
        Matcher address = ADDRESS.matcher(withoutName(text.trim()));
        if (!address.matches()) {
            return null;
        }
        String written = address.group("domain");
        String domain = written.startsWith("[") ? written.toLowerCase(Locale.ROOT) : Hosts.normalise(written);
        if (domain == null) {
            return null;
        }
        String local = address.group("local");
        byte[] normal = ((foldCase ? lowerCase(local) : local) + "@" + domain).getBytes(UTF_8);
        return normal.length <= EmailScan.MAX_ADDRESS_BYTES ? normal : null;
    }

    private static String withoutName(String mailbox) {
        if (!mailbox.endsWith(">")) {
            return mailbox;
        }
        Matcher name = NAME.matcher(mailbox);
        int start = name.lookingAt() ? name.end() : mailbox.indexOf('<') + 1;
        String address = mailbox.substring(start, mailbox.length() - 1).trim();
        // Mail programs also write the address as its own name, unquoted.
        boolean named = name.hasMatch()
                || (start > 0 && mailbox.substring(0, start - 1).trim().equalsIgnoreCase(address));
        return named ? address : mailbox;
    }

    /// Only letters that are each other's upper and lower case: the kelvin sign is not a `k`, nor `İ` an `i`.
    private static String lowerCase(String local) {
        var lowered = new StringBuilder(local.length());
        local.codePoints().forEach(letter -> {
            int lower = Character.toLowerCase(letter);
            lowered.appendCodePoint(Character.toUpperCase(lower) == letter ? lower : letter);
        });
        return lowered.toString();
    }
}
