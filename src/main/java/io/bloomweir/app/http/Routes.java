package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.bloomweir.app.http.Status.Health;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Every path that is served, and the guard in front of each.
final class Routes implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    /// Each may hold a form in memory. Peers have their own allowance, or two busy instances could block each other.
    static final int MAX_LOOKUPS_AT_ONCE = 64;

    record Instance(Facts facts, Monitor monitor, Owners owners, Lookups lookups) {}

    /// What the status page draws.
    record PageData(
            String application,
            List<String> identityParts,
            int partitions,
            long maxMemoryBytes,
            double falseDropRate,
            Map<String, String> settings,
            String lookups,
            Status status,
            List<Owners.Owner> instances,
            List<Monitor.Point> history) {}

    private interface Action {
        Reply run() throws IOException;
    }

    private final Access access;
    private final Semaphore clientLookups = new Semaphore(MAX_LOOKUPS_AT_ONCE);
    private final Semaphore peerLookups = new Semaphore(MAX_LOOKUPS_AT_ONCE);
    private volatile @Nullable Instance instance;

    Routes(Access access) {
        this.access = access;
    }

    void serve(Instance started) {
        instance = started;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply;
            try {
                reply = route(exchange);
            } catch (Refusal refusal) {
                reply = Reply.of(refusal);
            } catch (RuntimeException e) {
                LOG.warn("An HTTP request failed", e);
                reply = Reply.of(new Refusal(HTTP_INTERNAL_ERROR, "the request failed; the instance's log says why"));
            }
            reply.send(exchange);
        }
    }

    private Reply route(HttpExchange exchange) throws IOException {
        return switch (exchange.getRequestURI().getPath()) {
            case "/health/live" -> health(exchange, health -> health != Health.STOPPED);
            case "/health/ready" -> health(exchange, health -> health == Health.READY);
            case "/metrics" ->
                read(
                        exchange,
                        () -> new Exposition(
                                        started().facts(), started().monitor().status())
                                .reply(exchange.getRequestHeaders().getFirst("Accept")));
            case "/contains" ->
                lookUp(exchange, clientLookups, () -> {
                    Form form = Form.read(exchange, "item", "at");
                    return Reply.json(started().lookups().contains(form));
                });
            case Question.PATH ->
                lookUp(
                        exchange,
                        peerLookups,
                        () -> Reply.json(started().lookups().seenHere(Question.read(exchange))));
            case "/" -> read(exchange, () -> Reply.resource("index.html", "text/html"));
            case "/status.css" -> read(exchange, () -> Reply.resource("status.css", "text/css"));
            case "/status.js" -> read(exchange, () -> Reply.resource("status.js", "text/javascript"));
            case "/chart.js" -> read(exchange, () -> Reply.resource("chart.js", "text/javascript"));
            case "/icon.svg" -> read(exchange, () -> Reply.resource("icon.svg", "image/svg+xml"));
            case "/status.json" -> read(exchange, () -> Reply.json(pageData()));
            default ->
                throw new Refusal(
                        HTTP_NOT_FOUND, "no such path; try /, /health/live, /health/ready, /metrics or /contains");
        };
    }

    /// Open to any host name, since probes use all sorts and learn one word.
    private Reply health(HttpExchange exchange, Predicate<Health> isGood) {
        requireMethod(exchange, "GET", "HEAD");
        Instance started = instance;
        Health health = started == null ? Health.STARTING : started.monitor().health();
        return Reply.json(
                isGood.test(health) ? HTTP_OK : HTTP_UNAVAILABLE,
                Map.of("state", health.name().toLowerCase(Locale.ROOT)));
    }

    private Reply read(HttpExchange exchange, Action action) throws IOException {
        requireMethod(exchange, "GET", "HEAD");
        access.checkReading(exchange.getRequestHeaders());
        return action.run();
    }

    private Reply lookUp(HttpExchange exchange, Semaphore allowance, Action action) throws IOException {
        requireMethod(exchange, "POST"); // An item in a URL would end up in proxies' logs.
        access.checkLookup(exchange.getRequestHeaders());
        try {
            if (!allowance.tryAcquire(2, TimeUnit.SECONDS)) {
                throw Refusal.unavailable("too many look-ups are in progress");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.unavailable("this instance is stopping");
        }
        try {
            return action.run();
        } finally {
            allowance.release();
        }
    }

    private static void requireMethod(HttpExchange exchange, String... allowed) {
        if (!List.of(allowed).contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", String.join(", ", allowed));
            throw new Refusal(HTTP_BAD_METHOD, "use " + allowed[0] + " for this path");
        }
    }

    private PageData pageData() {
        Instance started = started();
        Facts facts = started.facts();
        return new PageData(
                facts.applicationId(),
                facts.identityParts(),
                facts.partitions(),
                facts.maxMemoryBytes(),
                facts.falseDropRate(),
                facts.shownSettings(),
                access.name(),
                started.monitor().status(),
                started.owners().all(),
                started.monitor().history());
    }

    private Instance started() {
        Instance started = instance;
        if (started == null) {
            throw Refusal.unavailable("this instance is starting");
        }
        return started;
    }
}
