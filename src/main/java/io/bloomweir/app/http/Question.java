package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.FormBody;

/// What one instance asks another: has any of these partitions seen this fingerprint? The item itself does not travel.
///
/// @param application guards against an address that has since passed to another application
record Question(String application, long fingerprint, long timestamp, Set<Integer> partitions) {
    static final String PATH = "/peer/seen";

    static Question read(HttpExchange exchange) throws IOException {
        Form form = Form.read(exchange, "application", "fingerprint", "timestamp", "partitions");
        try {
            return new Question(
                    form.first("application").orElseThrow(),
                    Long.parseLong(form.first("fingerprint").orElseThrow()),
                    Long.parseLong(form.first("timestamp").orElseThrow()),
                    Stream.of(form.first("partitions").orElseThrow().split(",", -1))
                            .map(Integer::valueOf)
                            .collect(toSet()));
        } catch (NoSuchElementException | NumberFormatException _) {
            throw new Refusal(HTTP_BAD_REQUEST, PATH + " is for Bloomweir's instances; use /contains");
        }
    }

    FormBody toForm() {
        return new FormBody.Builder()
                .add("application", application)
                .add("fingerprint", String.valueOf(fingerprint))
                .add("timestamp", String.valueOf(timestamp))
                .add("partitions", partitions.stream().map(String::valueOf).collect(joining(",")))
                .build();
    }

    Question about(Set<Integer> otherPartitions) {
        return new Question(application, fingerprint, timestamp, otherPartitions);
    }
}
