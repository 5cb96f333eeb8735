package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.kafka.streams.state.HostInfo;

/// Puts questions to other instances. The token goes along, so it follows no redirect and uses no proxy.
final class Peers implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int LONGEST_ANSWER_BYTES = 16;

    private final Access access;
    private final OkHttpClient client = new OkHttpClient.Builder()
            .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
            .connectionPool(new ConnectionPool(64, 20, SECONDS)) // The server drops idle ones after 30 seconds.
            .proxy(Proxy.NO_PROXY)
            .followRedirects(false)
            .callTimeout(TIMEOUT)
            .build();

    Peers(Access access) {
        this.access = access;
    }

    /// @throws Refusal unless the peer gives a plain yes or no
    boolean hasSeen(HostInfo peer, Question question) {
        var request = new Request.Builder()
                .url(new HttpUrl.Builder()
                        .scheme("http")
                        .host(peer.host())
                        .port(peer.port())
                        .encodedPath(Question.PATH)
                        .build())
                .post(question.toForm());
        access.authorization().ifPresent(value -> request.header("Authorization", value));
        String owner = "the instance at " + peer.host() + ":" + peer.port();
        try (Response response = client.newCall(request.build()).execute()) {
            String answer = response.peekBody(LONGEST_ANSWER_BYTES).string().strip();
            if (response.code() == HTTP_OK && (answer.equals("true") || answer.equals("false"))) {
                return answer.equals("true");
            }
            if (response.code() == HTTP_UNAUTHORIZED || response.code() == HTTP_FORBIDDEN) {
                throw Refusal.unavailable(owner + " refused this one: give every instance the same token");
            }
            throw Refusal.unavailable(owner + " is not serving the item's partition now");
        } catch (IOException _) {
            throw Refusal.unavailable(owner + ", which holds the item's partition, did not answer");
        }
    }

    @Override
    public void close() {
        client.connectionPool().evictAll();
    }
}
