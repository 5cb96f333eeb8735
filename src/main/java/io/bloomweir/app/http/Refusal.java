package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

/// A request that gets an error status. The message goes to the client, and never repeats an item.
final class Refusal extends RuntimeException {
    private final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal unavailable(String why) {
        return new Refusal(HTTP_UNAVAILABLE, why + "; try again shortly");
    }

    int status() {
        return status;
    }
}
