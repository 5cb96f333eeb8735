package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Locale;
import java.util.StringJoiner;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/// The host names of URLs and e-mail addresses.
final class Hosts {
    static final int MAX_LENGTH = 255;

    private static final boolean[] LABEL = Ascii.setOf(Ascii.LOWER, Ascii.DIGITS, "-_");

    private Hosts() {}

    /// The index just past the normal host name that starts at `from`; `from` itself if none does.
    static int skipNormal(byte[] bytes, int from, int to) {
        int end = Ascii.skipDotted(LABEL, bytes, from, to);
        return end - from > MAX_LENGTH ? from : end;
    }

    /// The name in lower-case ASCII, or null if it is not a host name.
    static @Nullable String normalise(String name) {
        if (name.length() > MAX_LENGTH) {
            return null;
        }
        var labels = new StringJoiner(".");
        for (String label : name.split("\\.", -1)) {
            String ascii = toAscii(label);
            if (ascii == null) {
                return null;
            }
            labels.add(ascii);
        }
        String host = labels.toString();
        return !host.isEmpty() && skipNormal(host.getBytes(US_ASCII), 0, host.length()) == host.length() ? host : null;
    }

    /// OkHttp has the IDNA 2008 mappings that browsers use; `java.net.IDN` has those of 2003, under which `faß.de` is
    /// `fass.de`. It gets no ASCII label, since it would decode `xn--a-` to `a`.
    private static @Nullable String toAscii(String label) {
        boolean ascii = true;
        for (int i = 0; i < label.length(); i++) {
            char c = label.charAt(i);
            if (c >= 0x80) {
                ascii = false;
            } else if (!LABEL[Character.toLowerCase(c)]) {
                return null;
            }
        }
        if (ascii) {
            return label.toLowerCase(Locale.ROOT);
        }
        // The capital sharp s became "ss" until Unicode 15.1, and still does in OkHttp's table.
        HttpUrl url = HttpUrl.parse("http://" + label.replace('ẞ', 'ß'));
        return url == null ? null : url.host();
    }
}
