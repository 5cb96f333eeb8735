package io.bloomweir.app;

import static java.util.Map.entry;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/// A real Kafka broker inside this process: one KRaft node that listens on loopback only.
///
/// Clients connect to the listener named `CLIENT`. The broker talks to itself on `BROKER` and `CONTROLLER`, so
/// `CLIENT` can be secured alone.
public final class LocalBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int NODE_ID = 1;

    private static final Map<String, String> SINGLE_NODE = Map.ofEntries(
            entry("process.roles", "broker,controller"),
            entry("node.id", String.valueOf(NODE_ID)),
            entry("controller.listener.names", "CONTROLLER"),
            entry("inter.broker.listener.name", "BROKER"),
            entry("listener.security.protocol.map", "CLIENT:PLAINTEXT,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT"),
            entry("auto.create.topics.enable", "false"),
            entry("offsets.topic.replication.factor", "1"),
            entry("offsets.topic.num.partitions", "1"),
            entry("transaction.state.log.replication.factor", "1"),
            entry("transaction.state.log.min.isr", "1"),
            entry("transaction.state.log.num.partitions", "1"),
            // There is no other member to wait for.
            entry("group.initial.rebalance.delay.ms", "0"),
            entry("group.streams.initial.rebalance.delay.ms", "0"),
            entry("group.min.session.timeout.ms", "500"),
            entry("group.streams.min.heartbeat.interval.ms", "200"),
            entry("group.streams.heartbeat.interval.ms", "200"),
            entry("group.streams.min.session.timeout.ms", "1000"),
            entry("group.streams.session.timeout.ms", "10000"),
            // A new broker is let in at its second heartbeat, so this is most of the time it takes to start.
            entry("broker.heartbeat.interval.ms", "100"),
            entry("broker.session.timeout.ms", "60000"),
            entry("num.network.threads", "1"),
            entry("num.io.threads", "4"),
            entry("background.threads", "2"),
            entry("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20)));

    private final KafkaConfig config;
    private final String bootstrapServers;
    private @Nullable KafkaRaftServer server;

    private LocalBroker(KafkaConfig config, String bootstrapServers) {
        this.config = config;
        this.bootstrapServers = bootstrapServers;
    }

    /// Starts a new cluster that keeps its data in the empty folder `dir`. `overrides` are broker settings.
    public static LocalBroker start(Path dir, Map<String, String> overrides) {
        var settings = new Properties();
        settings.putAll(SINGLE_NODE);
        settings.put("log.dirs", dir.toString());
        String clientAddress;
        try (var client = freePort();
                var broker = freePort();
                var controller = freePort()) {
            clientAddress = address(client);
            String advertised = "CLIENT://" + clientAddress + ",BROKER://" + address(broker);
            settings.put("advertised.listeners", advertised);
            settings.put("listeners", advertised + ",CONTROLLER://" + address(controller));
            settings.put("controller.quorum.voters", NODE_ID + "@" + address(controller));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot listen on " + HOST + ": " + e.getMessage(), e);
        }
        settings.putAll(overrides);
        format(dir);
        var broker = new LocalBroker(KafkaConfig.fromProps(settings, false), clientAddress);
        broker.restart();
        return broker;
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    /// Stops the broker if it runs, and starts it on the same port with the same data.
    public synchronized void restart() {
        stop();
        server = new KafkaRaftServer(config, Time.SYSTEM);
        server.startup();
    }

    /// Stops the broker and leaves its data where it is.
    public synchronized void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    @Override
    public void close() {
        stop();
    }

    private static void format(Path dir) {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
                    .setReleaseVersion(MetadataVersion.latestProduction())
                    .setNodeId(NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .addDirectory(dir.toString())
                    .setMetadataLogDirectory(dir.toString())
                    .run();
        } catch (Exception e) {
            throw new IllegalStateException("cannot prepare a broker in " + dir + ": " + e.getMessage(), e);
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.ofLiteral(HOST));
    }

    private static String address(ServerSocket socket) {
        return HOST + ":" + socket.getLocalPort();
    }
}
