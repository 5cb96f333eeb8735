package io.bloomweir.app.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The server before a topology is attached, when a request that passes every guard gets 503.
class StatusServerTest {
    private static final String TOKEN = "0123456789abcdef";

    @AutoClose
    private final StatusServer server = StatusServer.bind("127.0.0.1", 0, null);

    private final Client client = new Client(server.port());

    @Test
    void isLiveButNotReadyWhileTheAppStarts() {
        assertThat(client.get("/health/live").status()).isEqualTo(200);
        assertThat(client.send("HEAD", "/health/live", null).status()).isEqualTo(200);
        assertThat(client.get("/health/ready").status()).isEqualTo(503);
        assertThat(client.get("/health/ready").json()).containsEntry("state", "starting");
        assertThat(client.contains("a").status()).isEqualTo(503);
        assertThat(client.contains("a").headers().get("Retry-After")).isEqualTo("1");
    }

    @Test
    void namesTheOptionThatCannotBeUsed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> StatusServer.bind("127.0.0.1", server.port(), null))
                .withMessageContainingAll("127.0.0.1:" + server.port(), "--http-port");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> StatusServer.bind("127.0.0.1", 65_536, null))
                .withMessageContaining("--http-port is 65536");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> StatusServer.bind("127.0.0.1", 0, "hunter2"))
                .withMessageContaining("--http-token")
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST:9000", "127.0.0.1:9000", "[::1]:9000"})
    void servesTheNamesOfThisMachineOnAnyForwardedPort(String host) {
        assertThat(client.with("Host", host).get("/").status()).isEqualTo(200);
        assertThat(client.with("Host", host)
                        .with("Origin", "http://" + host)
                        .contains("a")
                        .status())
                .isEqualTo(503);
    }

    @ParameterizedTest
    @ValueSource(strings = {"site.example", "localhost.example", "127.0.0.1.example:80", ""})
    void tellsAnyOtherHostNameNothingButHealth(String host) {
        Client rebound = client.with("Host", host);
        assertThat(rebound.contains("a").status()).isEqualTo(403);
        assertThat(rebound.get("/status.json").status()).isEqualTo(403);
        assertThat(rebound.get("/metrics").status()).isEqualTo(403);
        assertThat(rebound.get("/health/live").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://site.example", "http://127.0.0.1:1", "null"})
    void refusesPostsFromOtherSitesPages(String origin) {
        assertThat(client.with("Origin", origin).contains("a").status()).isEqualTo(403);
        assertThat(client.with("Origin", origin)
                        .send("POST", Question.PATH, form(""))
                        .status())
                .isEqualTo(403);
    }

    @Test
    void beyondLoopbackLookupsAreOffWithoutAToken() {
        try (var open = StatusServer.bind("0.0.0.0", 0, "")) {
            var anyone = new Client(open.port());
            assertThat(anyone.contains("a").status()).isEqualTo(403);
            assertThat(anyone.withToken("").contains("a").body()).contains("BLOOMWEIR_HTTP_TOKEN");
            assertThat(anyone.send("POST", Question.PATH, form("")).status()).isEqualTo(403);
            assertThat(anyone.with("Host", "pod.example").get("/").status()).isEqualTo(200);
            assertThat(open.advertisedAddress()).doesNotStartWith("0.0.0.0").endsWith(":" + open.port());
        }
    }

    @Test
    void aTokenIsNeededWhereverOneIsSet() {
        try (var guarded = StatusServer.bind("127.0.0.1", 0, TOKEN)) {
            var anyone = new Client(guarded.port());
            assertThat(anyone.contains("a").status()).isEqualTo(401);
            assertThat(anyone.send("POST", Question.PATH, form("")).status()).isEqualTo(401);
            for (String wrong : List.of("", TOKEN.substring(1), TOKEN + "0", TOKEN.replace('a', 'A'))) {
                assertThat(anyone.withToken(wrong).contains("a").status()).isEqualTo(401);
            }
            assertThat(anyone.withToken(TOKEN).contains("a").status()).isEqualTo(503);
            assertThat(anyone.get("/health/live").status()).isEqualTo(200);
        }
    }

    @Test
    void refusesWhatIsNotASmallPostedForm() {
        assertThat(client.get("/contains?item=a").status()).isEqualTo(405);
        assertThat(client.get("/contains").headers().get("Allow")).isEqualTo("POST");
        assertThat(client.get("/Routes.class").status()).isEqualTo(404);
        assertThat(client.send("POST", "/contains", RequestBody.create("{}", MediaType.get("application/json")))
                        .status())
                .isEqualTo(415);
        assertThat(client.contains("a".repeat(Form.MAX_BYTES - "item=".length()))
                        .status())
                .isEqualTo(503);
        assertThat(client.contains("a".repeat(Form.MAX_BYTES)).status()).isEqualTo(413);
    }

    @Test
    void healthIsAnsweredWhileSlowClientsHoldConnections() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 2 * Routes.MAX_LOOKUPS_AT_ONCE; i++) {
                stalled.add(stallAfter("GET /health/li"));
                stalled.add(stallAfter("POST /contains HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nitem"));
            }
            assertThat(client.get("/health/live").status()).isEqualTo(200);

            // The first is still being served, so health did not have to wait for it to be cut off.
            stalled.getFirst().getOutputStream().write("ve HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            assertThat(new String(stalled.getFirst().getInputStream().readAllBytes(), US_ASCII))
                    .startsWith("HTTP/1.1 200");
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void thePageMayLoadNothingFromElsewhere() {
        assertThat(client.get("/").headers().get("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "http", "*");
    }

    private Socket stallAfter(String start) throws IOException {
        var socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), server.port());
        socket.getOutputStream().write(start.getBytes(US_ASCII));
        return socket;
    }

    private static RequestBody form(String body) {
        return RequestBody.create(body, MediaType.get(Form.MEDIA_TYPE));
    }
}
