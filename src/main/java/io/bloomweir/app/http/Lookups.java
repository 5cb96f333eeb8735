package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.util.stream.Collectors.toSet;

import io.bloomweir.store.SeenQuery;
import io.bloomweir.stream.Deduplicator;
import io.bloomweir.stream.Locator;
import io.bloomweir.stream.Outcome;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.query.StateQueryRequest;
import org.jspecify.annotations.Nullable;

/// Says whether an item has been seen, wherever its partition runs.
///
/// One "yes" settles it. A "no" needs a "no" from the running, active task of every partition that could hold the
/// item: a standby, a restoring task or a former owner may be behind. Short of that, the request is refused.
final class Lookups {
    /// @param outcome what a record with this identity would be counted as
    /// @param partition null if the item is unidentified, or if without a repartition any partition could hold it
    record Answer(boolean seen, String outcome, @Nullable Integer partition) {
        static Answer of(boolean seen, Outcome outcome, OptionalInt partition) {
            return new Answer(
                    seen, outcome.name().toLowerCase(Locale.ROOT), partition.isPresent() ? partition.getAsInt() : null);
        }
    }

    private final KafkaStreams streams;
    private final Monitor monitor;
    private final Peers peers;
    private final Facts facts;
    private final Locator locator;
    private final Owners owners;
    private final String store;

    Lookups(
            KafkaStreams streams,
            Deduplicator<?, ?> deduplicator,
            Facts facts,
            Monitor monitor,
            Owners owners,
            Peers peers) {
        this.streams = streams;
        this.monitor = monitor;
        this.peers = peers;
        this.facts = facts;
        this.owners = owners;
        this.locator = deduplicator.locator(facts.applicationId());
        this.store = deduplicator.name();
    }

    Answer contains(Form form) {
        List<byte[]> parts = form.all("item");
        if (parts.size() != facts.identityParts().size()) {
            throw new Refusal(
                    HTTP_BAD_REQUEST,
                    "give the form field item once for each part of the identity, in this order: "
                            + String.join(", ", facts.identityParts()) + "; found " + parts.size());
        }
        long timestamp = form.first("at").map(Lookups::parseTime).orElseGet(System::currentTimeMillis);
        boolean blocked = locator.isBlocked(parts);
        return locator.locate(parts)
                .map(location -> {
                    IntStream candidates = location.partition().isPresent()
                            ? location.partition().stream()
                            : IntStream.range(0, facts.partitions());
                    boolean seen = seenAnywhere(new Question(
                            facts.applicationId(),
                            location.fingerprint(),
                            timestamp,
                            candidates.boxed().collect(toSet())));
                    return Answer.of(
                            seen,
                            blocked ? Outcome.BLOCKED : seen ? Outcome.DUPLICATE : Outcome.NEW,
                            location.partition());
                })
                .orElseGet(
                        () -> Answer.of(false, blocked ? Outcome.BLOCKED : Outcome.UNIDENTIFIED, OptionalInt.empty()));
    }

    /// Answers a peer from this instance's own partitions. It asks no further, so questions cannot go round in circles.
    boolean seenHere(Question question) {
        if (!question.application().equals(facts.applicationId())) {
            throw Refusal.unavailable("this instance belongs to another application");
        }
        Set<Integer> unanswered = new HashSet<>(question.partitions());
        return askOwnTasks(question, unanswered) || noUnless(unanswered);
    }

    private boolean seenAnywhere(Question question) {
        Set<Integer> unanswered = new HashSet<>(question.partitions());
        return askOwnTasks(question, unanswered) || askPeers(question, unanswered) || noUnless(unanswered);
    }

    /// True at the first "yes". Partitions that say "no" are taken out of `unanswered`.
    private boolean askOwnTasks(Question question, Set<Integer> unanswered) {
        Map<Integer, QueryResult<Boolean>> results;
        try {
            results = streams.query(StateQueryRequest.inStore(store)
                            .withQuery(new SeenQuery(question.fingerprint(), question.timestamp()))
                            .withPartitions(unanswered)
                            .requireActive())
                    .getPartitionResults();
        } catch (StreamsException _) {
            throw Refusal.unavailable("this instance is starting, stopping or giving up a partition");
        }
        if (!monitor.isInGroup()) { // Checked afterwards, since the process can be frozen at any point.
            throw Refusal.unavailable("this instance has lost touch with Kafka, and its partitions may have moved");
        }
        for (var result : results.entrySet()) {
            if (result.getValue().isSuccess()) {
                if (result.getValue().getResult()) {
                    return true;
                }
                unanswered.remove(result.getKey());
            }
        }
        return false;
    }

    private boolean askPeers(Question question, Set<Integer> unanswered) {
        if (unanswered.isEmpty()) {
            return false;
        }
        Refusal failure = null;
        for (Owners.Owner owner : owners.all()) {
            Set<Integer> theirs =
                    owner.active().stream().filter(unanswered::contains).collect(toSet());
            try {
                if (!owner.self() && !theirs.isEmpty()) {
                    if (peers.hasSeen(owner.address(), question.about(theirs))) {
                        return true;
                    }
                    unanswered.removeAll(theirs);
                }
            } catch (Refusal refusal) {
                failure = refusal; // Another peer may yet say yes.
            }
        }
        if (failure != null) {
            throw failure;
        }
        return false;
    }

    private static boolean noUnless(Set<Integer> unanswered) {
        if (!unanswered.isEmpty()) {
            throw Refusal.unavailable("partition " + unanswered.iterator().next()
                    + " is moving, restoring, or on an instance that serves no HTTP");
        }
        return false;
    }

    private static long parseTime(String text) {
        try {
            long millis = text.matches("\\d{1,18}")
                    ? Long.parseLong(text)
                    : Instant.parse(text).toEpochMilli();
            if (millis >= 0) {
                return millis;
            }
        } catch (DateTimeException | ArithmeticException _) {
            // Refused below, as a time before 1970 is.
        }
        throw new Refusal(
                HTTP_BAD_REQUEST,
                "at is not a time since 1970; give one such as 2026-03-01T12:00:00Z, or milliseconds");
    }
}
