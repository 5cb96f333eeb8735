package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/// The definition of the `url` normaliser. [UrlScan] is its quick path.
///
/// OkHttp resolves the path and escapes the query, but it is not given the whole URL, because it repairs more than is
/// safe here: it reads the port `+80` as 80 and the host `[::ffff:1.2.3.4]` as `1.2.3.4`, and drops form feeds.
final class Urls {
    private static final Pattern AUTHORITY = Pattern.compile(
            "(?<user>(?:[^/\\\\?#@]*+@)*+)(?<host>\\[[0-9A-Fa-f:.]{2,45}]|[^/\\\\?#:]++)(?::(?<port>[0-9]{0,9}))?"
                    + "(?=[/?#]|\\z)");
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*+):");
    private static final Pattern PORT = Pattern.compile("[0-9]*+(?:[/?#]|\\z)");

    /// A name with a dot, or an IPv4 address. `N/A` and `3.14` are neither.
    private static final Pattern BARE_HOST = Pattern.compile(".+\\.[a-z][^.]*+\\.?|[0-9]{1,3}(?:\\.[0-9]{1,3}){3}");

    private Urls() {}

    /// The normal form, or null if the bytes are not a URL.
    static byte @Nullable [] normalise(byte[] bytes, int from, int to) {
        String text = Utf8.decode(bytes, from, to);
        String url = text == null ? null : normalise(text.trim());
        byte[] normal = url == null ? null : url.getBytes(UTF_8);
        return normal != null && normal.length <= UrlScan.MAX_BYTES ? normal : null;
    }

    private static @Nullable String normalise(String url) {
        for (int i = 0; i < url.length(); i++) {
            if (url.charAt(i) < ' ') {
                return null;
            }
        }
        Matcher start = SCHEME.matcher(url);
        if (!start.lookingAt()) {
            return normalise(Scheme.NONE, url);
        }
        String scheme = start.group(1).toLowerCase(Locale.ROOT);
        String rest = url.substring(start.end());
        if (scheme.equals("http") || scheme.equals("https")) {
            return rest.startsWith("//")
                    ? normalise(scheme.equals("http") ? Scheme.HTTP : Scheme.HTTPS, rest.substring(2))
                    : null;
        }
        if (scheme.contains(".") && !rest.startsWith("//") && PORT.matcher(rest).lookingAt()) {
            return normalise(Scheme.NONE, url);
        }
        return rest.isEmpty() || rest.startsWith(" ") ? null : url;
    }

    private static @Nullable String normalise(Scheme scheme, String afterScheme) {
        String url = normaliseEscapes(afterScheme);
        Matcher authority = AUTHORITY.matcher(url);
        if (!authority.lookingAt()) {
            return null;
        }
        String user = authority.group("user");
        String host = host(authority.group("host"));
        String digits = authority.group("port");
        int port = digits == null || digits.isEmpty() ? scheme.defaultPort : Integer.parseInt(digits);
        if (host == null || port > UrlScan.MAX_PORT) {
            return null;
        }
        if (scheme == Scheme.NONE && !(user.isEmpty() && BARE_HOST.matcher(host).matches())) {
            return null;
        }
        return scheme.prefix
                + user
                + host
                + (port == scheme.defaultPort ? "" : ":" + port)
                + pathOnwards(url.substring(authority.end()));
    }

    private static @Nullable String host(String written) {
        if (written.startsWith("[")) {
            return written.contains(":") ? written.toLowerCase(Locale.ROOT) : null;
        }
        if (!written.endsWith(".")) {
            return Hosts.normalise(written);
        }
        String name = Hosts.normalise(written.substring(0, written.length() - 1));
        return name == null ? null : name + ".";
    }

    private static String pathOnwards(String written) {
        int hash = written.indexOf('#');
        String fragment = hash < 0 ? "" : written.substring(hash);
        // OkHttp would escape a bar in the path, which browsers keep apart from %7C. Every real escape is in upper
        // case by now, so a lower-case one can stand in for it. The # keeps OkHttp from trimming a final space.
        String target =
                written.substring(0, written.length() - fragment.length()).replace("|", "%7c");
        // The /. keeps a path that starts with two slashes from being read as a host.
        HttpUrl url = Objects.requireNonNull(AnySite.ROOT.resolve("/." + target + "#"));
        String query = url.encodedQuery();
        String resolved = (query == null ? url.encodedPath() : url.encodedPath() + "?" + query).replace("%7c", "|");
        return fragment.startsWith("#/") || fragment.startsWith("#!") ? resolved + fragment : resolved;
    }

    /// Decodes the escapes of unreserved characters, and writes the others in upper case.
    private static String normaliseEscapes(String url) {
        var normal = new StringBuilder(url.length());
        int done = 0;
        for (int at = url.indexOf('%'); at >= 0; at = url.indexOf('%', at + 1)) {
            if (at + 2 < url.length()
                    && HexFormat.isHexDigit(url.charAt(at + 1))
                    && HexFormat.isHexDigit(url.charAt(at + 2))) {
                int escaped = HexFormat.fromHexDigits(url, at + 1, at + 3);
                normal.append(url, done, at);
                done = at + 3;
                // Just after a stray percent sign, decoding could make a new escape: %2%35 is not %25.
                if (UrlScan.UNRESERVED[escaped] && !url.startsWith("%", at - 1) && !url.startsWith("%", at - 2)) {
                    normal.append((char) escaped);
                } else {
                    normal.append(url.substring(at, done).toUpperCase(Locale.ROOT));
                }
            }
        }
        return normal.append(url, done, url.length()).toString();
    }

    /// Resolving against this spares OkHttp the parsing of a host, which is a third of its work. It has a class of its
    /// own so that OkHttp is not loaded until a path needs it.
    private static final class AnySite {
        static final HttpUrl ROOT = HttpUrl.get("http://h");
    }

    private enum Scheme {
        HTTP("http://", 80),
        HTTPS("https://", 443),
        NONE("", -1);

        final String prefix;
        final int defaultPort;

        Scheme(String prefix, int defaultPort) {
            this.prefix = prefix;
            this.defaultPort = defaultPort;
        }
    }
}
