package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/// Who may ask. A look-up tells whether an address has been seen, so it is for this machine or the token's holders.
sealed interface Access {
    int MIN_TOKEN_LENGTH = 16;

    static Access of(InetSocketAddress address, @Nullable String token) {
        if (token != null && !token.isEmpty()) {
            return new Token(token);
        }
        return address.getAddress().isLoopbackAddress() ? new Local(address.getHostString()) : new Closed();
    }

    /// How the status page is told of this rule.
    String name();

    /// Guards the page and the metrics.
    default void checkReading(Headers request) {}

    void checkLookup(Headers request);

    /// What this instance shows to its peers.
    default Optional<String> authorization() {
        return Optional.empty();
    }

    /// Only programs on this machine can connect, but one of them is a browser that runs any site's scripts.
    record Local(String boundHost) implements Access {
        @Override
        public String name() {
            return "open";
        }

        /// A site that points its own name at 127.0.0.1 (DNS rebinding) still sends that name as the host.
        @Override
        public void checkReading(Headers request) {
            HttpUrl url = HttpUrl.parse("http://" + request.getFirst("Host"));
            if (url == null || !namesThisMachine(url.host())) {
                throw new Refusal(
                        HTTP_FORBIDDEN,
                        "the Host header does not name this machine; use localhost, or set --http-token to serve other names");
            }
        }

        @Override
        public void checkLookup(Headers request) {
            checkReading(request);
            String origin = request.getFirst("Origin");
            if (origin != null && !origin.equalsIgnoreCase("http://" + request.getFirst("Host"))) {
                throw new Refusal(HTTP_FORBIDDEN, "pages of other sites may not look up items");
            }
        }

        private boolean namesThisMachine(String host) {
            if (host.equals("localhost") || host.equalsIgnoreCase(boundHost)) {
                return true;
            }
            try {
                return InetAddress.ofLiteral(host).isLoopbackAddress();
            } catch (IllegalArgumentException _) {
                return false;
            }
        }
    }

    /// Reachable from elsewhere, with no token set.
    record Closed() implements Access {
        @Override
        public String name() {
            return "off";
        }

        @Override
        public void checkLookup(Headers request) {
            throw new Refusal(
                    HTTP_FORBIDDEN,
                    "look-ups are off, because this instance listens beyond loopback and has no token; "
                            + "set BLOOMWEIR_HTTP_TOKEN, the same on every instance");
        }
    }

    /// Not a record, whose `toString` would print the token.
    final class Token implements Access {
        private static final String SCHEME = "Bearer ";

        private final String token;

        Token(String token) {
            if (token.length() < MIN_TOKEN_LENGTH || !token.matches("\\p{Graph}+")) {
                throw new IllegalArgumentException("--http-token must be at least " + MIN_TOKEN_LENGTH
                        + " ASCII characters, with no spaces; make one with: openssl rand -hex 16");
            }
            this.token = token;
        }

        @Override
        public String name() {
            return "token";
        }

        @Override
        public void checkLookup(Headers request) {
            String given = request.getFirst("Authorization");
            // The time that isEqual takes depends only on the length of its first argument.
            if (given == null
                    || !given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                    || !MessageDigest.isEqual(
                            given.substring(SCHEME.length()).getBytes(UTF_8), token.getBytes(UTF_8))) {
                throw new Refusal(
                        HTTP_UNAUTHORIZED,
                        "the token is missing or wrong; send the header Authorization: Bearer TOKEN");
            }
        }

        @Override
        public Optional<String> authorization() {
            return Optional.of(SCHEME + token);
        }
    }
}
