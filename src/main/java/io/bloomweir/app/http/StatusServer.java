package io.bloomweir.app.http;

import com.sun.net.httpserver.HttpServer;
import io.bloomweir.stream.Deduplicator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.state.HostInfo;
import org.jspecify.annotations.Nullable;

/// An instance's HTTP port. It is live from the moment it is bound, and ready once the attached topology runs.
public final class StatusServer implements AutoCloseable {
    private static final int BACKLOG = 1024;

    /// The JDK's server takes its settings only from system properties, once. Its times are in seconds.
    private static final Map<String, String> SERVER_DEFAULTS = Map.of(
            "sun.net.httpserver.nodelay", "true", // Else each reply on a kept connection waits 40 ms for an ACK.
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "30",
            "sun.net.httpserver.maxReqHeaderSize", "65536");

    private final HttpServer server;
    private final HostInfo advertised;
    private final Access access;
    private final Routes routes;
    // A thread for each request, so that slow clients cannot keep a health check waiting.
    private final ExecutorService requests = Executors.newVirtualThreadPerTaskExecutor();
    private @Nullable Monitor monitor;
    private @Nullable Peers peers;

    private StatusServer(HttpServer server, String advertisedHost, Access access) {
        this.server = server;
        this.advertised = new HostInfo(advertisedHost, server.getAddress().getPort());
        this.access = access;
        this.routes = new Routes(access);
        server.createContext("/", routes);
        server.setExecutor(requests);
        server.start();
    }

    /// Starts listening at once, so that a busy port stops the app before it has touched Kafka.
    ///
    /// @param port 0 for any free one
    /// @param token what look-ups must present; with none, they are served on loopback only
    public static StatusServer bind(String host, int port, @Nullable String token) {
        if (port < 0 || port > 0xFFFF) {
            throw new IllegalArgumentException("--http-port is " + port + "; give a port from 1 to 65535");
        }
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("--http-host is " + host
                    + ", which does not resolve; give an address of this machine, or 0.0.0.0 for all");
        }
        Access access = Access.of(address, token);
        String advertisedHost = addressForPeers(address.getAddress());
        SERVER_DEFAULTS.forEach(System.getProperties()::putIfAbsent);
        try {
            return new StatusServer(HttpServer.create(address, BACKLOG), advertisedHost, access);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot listen on " + Utils.formatAddress(host, port) + " (" + e.getMessage()
                            + "); choose another --http-port or --http-host",
                    e);
        }
    }

    private static String addressForPeers(InetAddress bound) {
        try {
            return (bound.isAnyLocalAddress() ? InetAddress.getLocalHost() : bound).getHostAddress();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(
                    "this machine's name does not resolve, so other instances could not find it; give its address as --http-host",
                    e);
        }
    }

    public int port() {
        return advertised.port();
    }

    /// Where other instances reach this one: the value for `application.server`.
    public String advertisedAddress() {
        return Utils.formatAddress(advertised.host(), advertised.port());
    }

    /// Call before `streams.start()`. Takes the global restore listener.
    public void attach(KafkaStreams streams, Deduplicator<byte[], byte[]> deduplicator, Facts facts) {
        monitor = new Monitor(streams, facts.sessionTimeout());
        peers = new Peers(access);
        var owners = new Owners(streams, deduplicator.repartitionTopic(facts.applicationId()), advertised);
        routes.serve(new Routes.Instance(
                facts, monitor, owners, new Lookups(streams, deduplicator, facts, monitor, owners, peers)));
    }

    @Override
    public void close() {
        server.stop(0);
        requests.shutdownNow();
        if (monitor != null) {
            monitor.close();
        }
        if (peers != null) {
            peers.close();
        }
    }
}
