package io.bloomweir.app;

import io.bloomweir.filter.MemoryCapException;
import io.bloomweir.store.UnreadableStateException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.jspecify.annotations.Nullable;

/// Turns Kafka's nested exceptions into one message that names the cause and the way out. What the user must correct
/// in the settings becomes an [IllegalArgumentException].
final class KafkaFailures {
    private static final int DEEPEST_CAUSE = 20;
    private static final String NOTHING_LOST = ". Nothing is lost: it resumes where it stopped";

    private KafkaFailures() {}

    /// `inputs` are the topics that were being read.
    static RuntimeException explain(Throwable failure, KafkaSettings settings, List<String> inputs) {
        return causes(failure)
                .map(cause -> recognise(cause, failure, settings, inputs))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(() -> new IllegalStateException(
                        "stopped by " + rootOf(failure) + "; --verbose shows where", failure));
    }

    /// Whether the failure comes of a broker being away, so that starting over from the last commit will mend it.
    static boolean isPassing(Throwable failure) {
        return causes(failure)
                .anyMatch(cause -> cause instanceof RetriableException
                        || cause instanceof TransactionAbortableException
                        || cause instanceof InvalidTxnStateException
                        || isConsumerRace(cause));
    }

    /// Under the streams protocol, Kafka 4.4's consumer can race with its own background thread, when a leader changes
    /// or it rejoins its group. Only where the exception was thrown tells that apart.
    private static boolean isConsumerRace(Throwable cause) {
        return cause instanceof IllegalStateException
                && Stream.of(cause.getStackTrace())
                        .limit(1)
                        .anyMatch(frame -> frame.getClassName().startsWith("org.apache.kafka.clients.consumer."));
    }

    static RuntimeException unreachable(KafkaSettings settings, Throwable cause) {
        return new IllegalStateException(
                "no Kafka broker answers at " + settings.bootstrapServers() + "; check --bootstrap-servers, the"
                        + " broker's advertised.listeners, and -X security.protocol if it needs TLS or a login",
                cause);
    }

    /// A client could not be made: its address does not resolve, or its security settings are incomplete.
    static RuntimeException ofNewClient(KafkaException failure, KafkaSettings settings) {
        Throwable root = rootOf(failure);
        if (String.valueOf(root.getMessage()).contains("No resolvable bootstrap")) {
            return unreachable(settings, failure);
        }
        String cause = root instanceof NoSuchFileException ? root.getMessage() + ": no such file" : root.getMessage();
        return new IllegalArgumentException(
                "the Kafka client cannot start: " + cause + "; check its security.protocol, ssl and sasl settings",
                failure);
    }

    private static @Nullable RuntimeException recognise(
            Throwable cause, Throwable failure, KafkaSettings settings, List<String> inputs) {
        return switch (cause) {
            case IllegalArgumentException refusal -> refusal;
            case UnreadableStateException unreadable -> unreadable;
            case MemoryCapException cap ->
                new IllegalStateException(cap.getMessage() + NOTHING_LOST + " when given more --max-memory", failure);
            case SslAuthenticationException _ ->
                new IllegalArgumentException(
                        "TLS with " + settings.bootstrapServers() + " failed: "
                                + rootOf(cause).getMessage()
                                + "; check -X ssl.truststore.location and ssl.keystore.location",
                        failure);
            case AuthenticationException _ ->
                new IllegalArgumentException(
                        "the broker at " + settings.bootstrapServers() + " refused the login (" + cause.getMessage()
                                + "); check -X sasl.jaas.config and sasl.mechanism",
                        failure);
            case TopicAuthorizationException denied ->
                denied.unauthorizedTopics().stream()
                        .sorted()
                        .findFirst()
                        .map(topic -> Acl.topic(operationsOn(topic, settings, inputs), topic))
                        .orElseGet(
                                () -> new Acl("Read, Write and Create", "topics that begin with", ownPrefix(settings)))
                        .missing();
            case GroupAuthorizationException _ ->
                Acl.group("Read", settings.applicationId()).missing();
            case TransactionalIdAuthorizationException _ ->
                Acl.transactions(settings.applicationId()).missing();
            case ClusterAuthorizationException _ ->
                new Acl("Write", "topics that begin with", ownPrefix(settings)).missing();
            case FencedInstanceIdException _ ->
                new IllegalStateException(
                        "another instance has taken this one's place in the group; give each instance a state"
                                + " directory of its own, not a copy, and if you set group.instance.id, its own id",
                        failure);
            case MissingSourceTopicException _ ->
                new IllegalStateException(
                        "an input topic was deleted (" + String.join(", ", inputs) + "); create it again", failure);
            case RecordTooLargeException _ -> refusedRecord(failure, "raise that topic's max.message.bytes");
            case InvalidTimestampException _, InvalidRecordException _ ->
                refusedRecord(failure, "if the topic's settings were changed, start again so that they are read anew");
            case IOException disk ->
                new IllegalStateException(
                        "cannot write the state directory: " + disk.getMessage()
                                + "; make room there, or name another with -X state.dir" + NOTHING_LOST,
                        failure);
            default -> null;
        };
    }

    /// Only the text of Kafka Streams' outer exception names the topic.
    private static RuntimeException refusedRecord(Throwable failure, String wayOut) {
        String topic = causes(failure)
                .map(cause -> String.valueOf(cause.getMessage()))
                .filter(message -> message.startsWith("Error encountered sending record to topic "))
                .map(message -> "topic " + message.split(" ", -1)[6])
                .findFirst()
                .orElse("a topic");
        return new IllegalStateException(
                topic + " refused a record (" + rootOf(failure).getMessage() + "); " + wayOut + NOTHING_LOST, failure);
    }

    private static String operationsOn(String topic, KafkaSettings settings, List<String> inputs) {
        if (inputs.contains(topic)) {
            return "Read";
        }
        return OwnTopics.of(settings.applicationId()).all().contains(topic) ? "Read and Write" : "Write";
    }

    private static String ownPrefix(KafkaSettings settings) {
        return settings.applicationId() + "-";
    }

    static Throwable rootOf(Throwable failure) {
        Optional<Throwable> deepest = causes(failure).reduce((_, deeper) -> deeper);
        return deepest.orElse(failure);
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
    }
}
