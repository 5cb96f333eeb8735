package io.bloomweir.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.streams.state.HostInfo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeersTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final Question QUESTION = new Question("app", 42, 0, Set.of(0));

    @AutoClose
    private final Peers peers = new Peers(new Access.Token("0123456789abcdef"));

    @ParameterizedTest
    @CsvSource({
        "200, <html>, not serving",
        "503, false, not serving",
        "302, false, not serving",
        "401, no, the same token"
    })
    void onlyAPlainAnswerCountsAndNoRedirectIsFollowed(int status, String body, String message) throws IOException {
        var requests = new AtomicInteger();
        HttpServer other = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0, "/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                exchange.getResponseHeaders().set("Location", "/elsewhere");
                new Reply(status, "text/plain", body).send(exchange);
            }
        });
        other.start();
        try {
            assertUnavailable(other.getAddress().getPort(), message);
            assertThat(requests).hasValue(1);
        } finally {
            other.stop(0);
        }
    }

    @Test
    void givesUpOnAPeerThatSaysNothing() throws IOException {
        try (var silent = new ServerSocket(0, 1, LOOPBACK)) {
            assertUnavailable(silent.getLocalPort(), "did not answer");
        }
    }

    private void assertUnavailable(int port, String message) {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> peers.hasSeen(new HostInfo("127.0.0.1", port), QUESTION))
                .withMessageContaining(message)
                .extracting(Refusal::status)
                .isEqualTo(503);
    }
}
