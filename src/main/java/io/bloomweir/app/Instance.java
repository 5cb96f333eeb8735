package io.bloomweir.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.app.http.Facts;
import io.bloomweir.app.http.StatusServer;
import io.bloomweir.filter.ByteSizes;
import io.bloomweir.stream.MetricNames;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One running instance of an application, from its start-up checks to its clean stop.
public final class Instance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);

    /// Within the 30 seconds that Kubernetes gives a pod to stop.
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(25);

    private final KafkaSettings kafka;
    private final Topics topics;
    private final Closers closers = new Closers();
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final KafkaStreams streams;
    private final Optional<StatusServer> server;

    /// Makes the application ready and starts processing.
    ///
    /// @param stateRoot where state goes unless `state.dir` is set
    /// @throws IllegalArgumentException if a setting is refused; nothing has been stored then
    public Instance(
            KafkaSettings kafka, DedupSettings dedup, Topics topics, Optional<HttpSettings> http, Path stateRoot) {
        this.kafka = kafka;
        this.topics = topics;
        try {
            server = http.map(HttpSettings::bind);
            server.ifPresent(bound -> closers.add(bound::close));
            var state = StateDirectory.claim(kafka, stateRoot);
            closers.add(state::close);
            var cluster = Cluster.connect(kafka);
            closers.add(cluster::close);
            var deployment = new Deployment(cluster, dedup, topics);

            streams = new KafkaStreams(deployment.topology(), streamsConfig(deployment, state));
            closers.add(this::stopStreams);
            streams.setUncaughtExceptionHandler(this::onFailure);
            streams.setStateListener((now, _) -> onState(now));
            Facts facts = facts(dedup, deployment.partitions());
            server.ifPresent(bound -> bound.attach(streams, deployment.deduplicator(), facts));
            LOG.info(
                    "Starting {} with {}; local state is in {}",
                    kafka.applicationId(),
                    facts.shownSettings(),
                    state.path());
            statusPage().ifPresent(page -> LOG.info("The status page is at {}", page));
            streams.start();
            closers.add(new OutageWatch(cluster)::close);
        } catch (RuntimeException refused) {
            close();
            throw refused instanceof KafkaException ? KafkaFailures.explain(refused, kafka, topics.inputs()) : refused;
        }
    }

    /// Returns when `stop` completes. If the instance fails first, throws what the user should be told.
    public void runUntil(CompletableFuture<?> stop) {
        CompletableFuture.anyOf(stop, failure).join();
        throwIfFailed();
    }

    void throwIfFailed() {
        if (failure.isDone()) {
            throw failure.join();
        }
    }

    Optional<String> statusPage() {
        return server.map(bound -> "http://" + bound.advertisedAddress() + "/");
    }

    /// The sum, over this instance's tasks, of one of the de-duplicator's metrics.
    long total(String metricName) {
        return streams.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals(MetricNames.GROUP)
                        && metric.metricName().name().equals(metricName))
                .mapToLong(metric -> ((Number) metric.metricValue()).longValue())
                .sum();
    }

    /// Commits, saves the local checkpoint and leaves the group.
    @Override
    public void close() {
        closers.close();
    }

    private StreamsConfig streamsConfig(Deployment deployment, StateDirectory state) {
        Map<String, Object> settings = deployment.streamsSettings();
        settings.put(StreamsConfig.STATE_DIR_CONFIG, state.path().toString());
        server.ifPresent(
                bound -> settings.putIfAbsent(StreamsConfig.APPLICATION_SERVER_CONFIG, bound.advertisedAddress()));
        // As a static member, a process that was killed takes its own place at once when it restarts, and does not wait
        // out the session time-out. It is handed its old assignment unchecked, so the id changes with the inputs. The
        // streams protocol would refuse the id until the time-out.
        if (kafka.classicGroupProtocol()) {
            byte[] place = (state.id() + deployment.inputPartitions()).getBytes(UTF_8);
            settings.putIfAbsent(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "bloomweir-" + UUID.nameUUIDFromBytes(place));
        }
        return new StreamsConfig(settings);
    }

    private Facts facts(DedupSettings dedup, int partitions) {
        Comparison comparison = dedup.comparison();
        Map<String, String> shown = new LinkedHashMap<>();
        shown.put("input", String.join(",", topics.inputs()));
        topics.destinations().forEach((option, topic) -> shown.put(option.substring("--".length()), topic));
        shown.put("identity", comparison.identity().sources());
        shown.put("as", comparison.normaliser().names());
        shown.put("window", comparison.windowText());
        shown.put(
                "expected-items",
                String.format(Locale.ROOT, "%,d", dedup.sizing().expectedItems()));
        shown.put(
                "false-drop-rate",
                Double.toString(dedup.sizing().falseDropRate())
                        .replace(".0E", "e")
                        .replace('E', 'e'));
        dedup.blocklist().ifPresent(file -> shown.put("blocklist", String.valueOf(file.getFileName())));
        shown.put("partitions", partitions + (topics.repartition() ? "" : " (no repartition)"));
        shown.put("max-memory", ByteSizes.format(dedup.maxMemory()));
        shown.put("guarantee", kafka.guarantee());
        return new Facts(
                kafka.applicationId(),
                comparison.identityParts(),
                partitions,
                dedup.maxMemory(),
                dedup.sizing().falseDropRate(),
                kafka.sessionTimeout(),
                shown);
    }

    private StreamThreadExceptionResponse onFailure(Throwable thrown) {
        if (KafkaFailures.isPassing(thrown)) {
            LOG.warn(
                    "Going back to the last commit, since Kafka reported: {}",
                    KafkaFailures.rootOf(thrown).getMessage());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        failure.complete(KafkaFailures.explain(thrown, kafka, topics.inputs()));
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    private void onState(KafkaStreams.State now) {
        switch (now) {
            case RUNNING -> LOG.info("{} is running", kafka.applicationId());
            case ERROR -> failure.complete(new IllegalStateException("Kafka Streams stopped; --verbose shows why"));
            default -> {}
        }
    }

    /// Leaves the group, so that another instance takes over now and not after the session time-out.
    private void stopStreams() {
        var options = CloseOptions.groupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP);
        if (!streams.close(options.withTimeout(STOP_TIMEOUT))) {
            LOG.warn(
                    "Kafka did not answer within {} s; the next start goes back to the last commit",
                    STOP_TIMEOUT.toSeconds());
        } else if (!failure.isDone()) {
            LOG.info("{} has stopped", kafka.applicationId());
        }
    }
}
