package io.bloomweir.app.http;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import okhttp3.FormBody;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.jr.ob.JSON;

/// Calls an instance that a test started on loopback.
record Client(int port, Headers headers) {
    private static final OkHttpClient HTTP = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .readTimeout(PATIENCE)
            .build();

    record Response(int status, Headers headers, String body) {
        Map<String, Object> json() {
            return JSON.std.mapFrom(body);
        }
    }

    Client(int port) {
        this(port, Headers.of());
    }

    /// For an app in another process, which cannot say which port it took.
    static Client onFreePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Client(socket.getLocalPort());
        }
    }

    Client with(String header, String value) {
        return new Client(port, headers.newBuilder().set(header, value).build());
    }

    Client withToken(String token) {
        return with("Authorization", "Bearer " + token);
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    Response get(String path) {
        return send("GET", path, null);
    }

    Response contains(String... items) {
        var form = new FormBody.Builder();
        for (String item : items) {
            form.add("item", item);
        }
        return send("POST", "/contains", form.build());
    }

    /// Asks until there is an answer, as callers are told to.
    Map<String, Object> answerFor(String... items) {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> contains(items), response -> response.status() != 503)
                .json();
    }

    Response send(String method, String path, RequestBody body) {
        Request request = new Request.Builder()
                .url(url(path))
                .headers(headers)
                .method(method, body)
                .build();
        try (var response = HTTP.newCall(request).execute()) {
            return new Response(
                    response.code(), response.headers(), response.body().string());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Client awaitReady() {
        await("readiness")
                .atMost(PATIENCE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> get("/health/ready").status() == 200);
        return this;
    }

    /// Each sample of `/metrics`, by its name and labels.
    Map<String, Double> metrics() {
        return get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("bloomweir_"))
                .collect(toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }

    /// The sum of a metric's samples whose labels hold the given text.
    double sum(String metric, String labels) {
        return metrics().entrySet().stream()
                .filter(sample -> sample.getKey().startsWith(metric + "{")
                        && sample.getKey().contains(labels))
                .mapToDouble(Map.Entry::getValue)
                .sum();
    }
}
