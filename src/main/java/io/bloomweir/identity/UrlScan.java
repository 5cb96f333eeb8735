package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The quick path for URLs: recognises, in one pass and without allocating, those that [Urls] would leave as they are
/// or only cut short at the fragment. It may be unsure of any URL, but must never disagree with [Urls].
final class UrlScan {
    static final int MAX_BYTES = 2 << 20;
    static final int MAX_PORT = 65_535;

    static final boolean[] UNRESERVED = Ascii.setOf(Ascii.LOWER, Ascii.UPPER, Ascii.DIGITS, "-._~");

    private static final String PLAIN = "-_~!$&()*+,/:;=@[]|";
    private static final boolean[] PATH = Ascii.setOf(Ascii.LOWER, Ascii.UPPER, Ascii.DIGITS, PLAIN, "'");
    private static final boolean[] QUERY = Ascii.setOf(Ascii.LOWER, Ascii.UPPER, Ascii.DIGITS, PLAIN, ".?\\^`{}");
    private static final boolean[] FRAGMENT =
            Ascii.setOf(Ascii.LOWER, Ascii.UPPER, Ascii.DIGITS, PLAIN, ".?\\^`{}'\"<>#");
    private static final boolean[] UPPER_HEX = Ascii.setOf(Ascii.DIGITS, "ABCDEF");
    private static final byte[] HTTP = "http".getBytes(US_ASCII);

    private UrlScan() {}

    /// See [Rule#scan].
    static int scan(byte[] url, int from, int to) {
        if (to - from > MAX_BYTES) {
            return Rule.REFUSED;
        }
        int host = skipScheme(url, from, to);
        int path = Hosts.skipNormal(url, host, to);
        if (host > from && path > host && path < to && url[path] == ':') {
            path = skipPort(url, path, to);
        }
        if (path == host || path == to || url[path] != '/') {
            return host == from && isAddress(url, path, to) ? Rule.REFUSED : Rule.UNSURE;
        }
        if (host == from && !endsInNamedDomain(url, from, path)) {
            return Rule.UNSURE;
        }
        int end = skipPath(url, path, to);
        if (end < to && url[end] == '?') {
            end = skipEscaped(QUERY, url, end, to);
        }
        if (end == to) {
            return to - from;
        }
        if (url[end] != '#' || skipEscaped(FRAGMENT, url, end, to) < to) {
            return Rule.UNSURE;
        }
        boolean route = end + 1 < to && (url[end + 1] == '/' || url[end + 1] == '!');
        return (route ? to : end) - from;
    }

    /// See [Rule#rewrite]. By far the commonest flaw is a host with no slash after it, which needs no parser.
    static byte @Nullable [] rewrite(byte[] url, int from, int to) {
        if (Hosts.skipNormal(url, skipScheme(url, from, to), to) == to && url[to - 1] != '/') {
            byte[] rooted = Arrays.copyOfRange(url, from, to + 1);
            rooted[to - from] = '/';
            if (scan(rooted, 0, rooted.length) == rooted.length) {
                return rooted;
            }
        }
        return Urls.normalise(url, from, to);
    }

    private static int skipScheme(byte[] url, int from, int to) {
        if (to - from < "https://".length() || Arrays.mismatch(url, from, from + 4, HTTP, 0, 4) >= 0) {
            return from;
        }
        int colon = url[from + 4] == 's' ? from + 5 : from + 4;
        return url[colon] == ':' && url[colon + 1] == '/' && url[colon + 2] == '/' ? colon + 3 : from;
    }

    /// Skips a colon and a port that is nobody's default and has no leading zero, or else nothing.
    private static int skipPort(byte[] url, int colon, int to) {
        int port = 0;
        int at = colon + 1;
        for (; at < to && url[at] >= '0' && url[at] <= '9' && port <= MAX_PORT; at++) {
            port = port * 10 + url[at] - '0';
        }
        return port > 0 && port <= MAX_PORT && port != 80 && port != 443 && url[colon + 1] != '0' ? at : colon;
    }

    /// A URL with no scheme has no user name, so an early `@` means an e-mail address in a mixed topic.
    private static boolean isAddress(byte[] item, int from, int to) {
        int at = from;
        while (at < to && item[at] != '@' && item[at] != ':' && item[at] != '/' && item[at] != '?' && item[at] != '#') {
            at++;
        }
        return at < to && item[at] == '@';
    }

    private static boolean endsInNamedDomain(byte[] host, int from, int to) {
        int dot = to - 1;
        while (dot > from && host[dot] != '.') {
            dot--;
        }
        return dot > from && host[dot + 1] >= 'a';
    }

    /// Stops at a segment that is `.` or `..`, or might be.
    private static int skipPath(byte[] url, int from, int to) {
        int at = skipEscaped(PATH, url, from, to);
        while (at < to && url[at] == '.') {
            if (url[at - 1] == '/' && (at + 1 == to || url[at + 1] == '/' || !PATH[url[at + 1] & 0xFF])) {
                break;
            }
            at = skipEscaped(PATH, url, at + 1, to);
        }
        return at;
    }

    /// Skips the set's characters, and escapes that are both needed and in upper case.
    private static int skipEscaped(boolean[] set, byte[] url, int from, int to) {
        int at = Ascii.skip(set, url, from, to);
        while (at + 2 < to && url[at] == '%' && isNormalEscape(url[at + 1] & 0xFF, url[at + 2] & 0xFF)) {
            at = Ascii.skip(set, url, at + 3, to);
        }
        return at;
    }

    private static boolean isNormalEscape(int high, int low) {
        return UPPER_HEX[high]
                && UPPER_HEX[low]
                && !UNRESERVED[Character.digit(high, 16) << 4 | Character.digit(low, 16)];
    }
}
