package io.bloomweir.stream;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import io.bloomweir.identity.Identity;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;

/// Removes repeats from a stream, remembering each item in about six bytes.
///
/// ```java
/// KStream<String, Click> firstVisits =
///     Deduplicator.named("seen-urls", Identity.<String, Click>url((key, click) -> click.url()))
///         .withSerdes(Serdes.String(), clickSerde)
///         .withWindow(Duration.ofDays(7))
///         .deduplicate(clicks);
/// ```
///
/// With `processing.guarantee=exactly_once_v2`, no duplicate is forwarded through any crash. Under at-least-once, a
/// crash repeats what was in flight and loses nothing. It is a Bloom filter, so it can take a new item for a duplicate:
/// one in a billion, unless [#withFalseDropRate] says otherwise.
///
/// A de-duplicator is immutable: each `with` method returns a changed copy. The identity, window, partitions and seed
/// are stored with the state, and a start with others is refused. That check cannot see inside a function, so give
/// the de-duplicator a new name when its identity function changes.
public final class Deduplicator<K, V> {
    private static final int MOST_PARTITIONS = 100_000;

    private final Options<K, V> options;

    private Deduplicator(Options<K, V> options) {
        this.options = options;
    }

    /// A de-duplicator with default options.
    ///
    /// @param name names its store, internal topics and metrics; unique within the topology
    /// @param identity what is compared
    public static <K, V> Deduplicator<K, V> named(String name, Identity<K, V> identity) {
        if (!name.matches("[a-zA-Z0-9_-][a-zA-Z0-9._-]{0,99}")) {
            throw new IllegalArgumentException(
                    "The de-duplicator's name is '" + name
                            + "'; it becomes part of topic names, so give up to 100 letters, digits, dots, dashes and underscores");
        }
        return new Deduplicator<>(new Options<>(name, requireNonNull(identity, "identity")));
    }

    /// How keys and values cross the repartition topic. Default: the application's default serdes. A duplicate that
    /// is dropped is never deserialised again. Not needed [#withoutRepartition].
    public Deduplicator<K, V> withSerdes(Serde<K> keySerde, Serde<V> valueSerde) {
        return with(copy -> {
            copy.keySerde = requireNonNull(keySerde, "keySerde");
            copy.valueSerde = requireNonNull(valueSerde, "valueSerde");
        });
    }

    /// Distinct items, in all partitions, in one window. Default: 10 million, which takes 58 MB off the heap.
    ///
    /// Too low an estimate costs memory and some speed as the filter grows, and never the false-drop rate. It may
    /// change over stored state.
    public Deduplicator<K, V> withExpectedItems(long items) {
        return with(copy -> copy.sizing = new Sizing(items, copy.sizing.falseDropRate()));
    }

    /// The highest chance that a new item is taken for a duplicate. Default: 1e-9. Each factor of 1,000 costs about
    /// two bytes an item. It may change over stored state.
    public Deduplicator<K, V> withFalseDropRate(double rate) {
        return with(copy -> copy.sizing = new Sizing(copy.sizing.expectedItems(), rate));
    }

    /// Forgets items after this much event time, so that memory and changelog stay flat. Default: never forget.
    ///
    /// A copy within the window of the forwarded record is a duplicate, and one more than 1.125 windows away is
    /// new. Duplicates refresh nothing. A window costs about eight bytes for each item in it, rather than six.
    ///
    /// @param length at least one second
    public Deduplicator<K, V> withWindow(Duration length) {
        return with(copy -> copy.window = new Window(length.truncatedTo(ChronoUnit.MILLIS)));
    }

    /// Partitions of the repartition topic, and so the most threads that can share the work. Default: 12. It cannot
    /// change over stored state, while the input's count can.
    public Deduplicator<K, V> withPartitions(int partitions) {
        return withTopology(true, OptionalInt.of(partitions));
    }

    /// Leaves out the repartition topic, which about halves the cost and keeps each partition's order. Default: off.
    ///
    /// Only for input in which copies of an item always share a partition: copies on different ones all get
    /// through. The input's partition count then cannot change over stored state.
    public Deduplicator<K, V> withoutRepartition() {
        return withTopology(false, options.repartition ? OptionalInt.empty() : options.partitions);
    }

    /// As [#withoutRepartition], and sizes each partition for its share of the items. Without this, an instance
    /// assumes no more partitions than it has seen, which can cost memory.
    public Deduplicator<K, V> withInputPartitions(int partitions) {
        return withTopology(false, OptionalInt.of(partitions));
    }

    private Deduplicator<K, V> withTopology(boolean repartition, OptionalInt partitions) {
        if (partitions.orElse(1) < 1 || partitions.orElse(1) > MOST_PARTITIONS) {
            throw new IllegalArgumentException(
                    "The number of partitions is " + partitions.getAsInt() + "; give one from 1 to " + MOST_PARTITIONS);
        }
        return with(copy -> {
            copy.repartition = repartition;
            copy.partitions = partitions;
        });
    }

    /// Caps the off-heap memory of this de-duplicator's filters in one instance, standbys included. At the cap the
    /// application stops with a [io.bloomweir.filter.MemoryCapException], and resumes whole when given more.
    ///
    /// Default: the JVM's de-duplicators share [io.bloomweir.filter.MemoryBudget#defaultCap].
    public Deduplicator<K, V> withMaxMemory(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("Max memory is " + bytes + " bytes; give a positive size");
        }
        return with(copy -> copy.maxMemoryBytes = OptionalLong.of(bytes));
    }

    /// Seeds the hash from a secret. Default: from the application id and the name, which others can guess.
    ///
    /// It costs nothing. Set it if outsiders choose the items: with a known seed they can craft one that hides
    /// another.
    public Deduplicator<K, V> withSecret(String secret) {
        if (secret.isBlank()) {
            throw new IllegalArgumentException("The secret is blank; give a random text, and keep it for every start");
        }
        return withSeed(Options.digest(secret));
    }

    /// As [#withSecret], for a seed that was drawn at random and stored.
    public Deduplicator<K, V> withSeed(int seed) {
        return with(copy -> copy.seed = OptionalInt.of(seed));
    }

    /// Blocks records that have a part of their identity in this filter file, under the file's own normaliser and
    /// at its own false-drop rate. Default: none.
    ///
    /// The file is read into memory beside the cap of [#withMaxMemory]. Replacing it takes effect within seconds; a
    /// replacement that cannot be read leaves the old list in force.
    ///
    /// @throws IllegalArgumentException if the file is missing, damaged or no filter file
    public Deduplicator<K, V> withBlocklist(Path filterFile) {
        return with(copy -> copy.blocklist = new Blocklist(filterFile));
    }

    /// The stream without its duplicates and blocked records. Unidentified records and tombstones stay in it.
    public KStream<K, V> deduplicate(KStream<K, V> stream) {
        return split(stream, Set.of()).forwarded();
    }

    /// One stream for each outcome.
    public Outcomes<K, V> split(KStream<K, V> stream) {
        return split(stream, Set.of(Outcome.DUPLICATE, Outcome.BLOCKED, Outcome.UNIDENTIFIED));
    }

    /// As [#deduplicate], with a stream of their own for some outcomes.
    public Outcomes<K, V> split(KStream<K, V> stream, Set<Outcome> setAside) {
        if (setAside.contains(Outcome.NEW)) {
            throw new IllegalArgumentException("New records cannot be set aside; they are in Outcomes.forwarded()");
        }
        return new Wiring<>(options, setAside).addTo(stream);
    }

    /// The filter as one step of the Processor API. It declares its own stores.
    ///
    /// @throws IllegalStateException unless [#withoutRepartition] has confirmed that copies share a partition
    public ProcessorSupplier<K, V, K, V> processorSupplier() {
        if (options.repartition) {
            throw new IllegalStateException("One processor cannot repartition. If copies of an item always share a"
                    + " partition, say so with withoutRepartition(); otherwise use deduplicate(stream)");
        }
        return new Wiring<>(options, Set.of()).processorSupplier();
    }

    /// Finds items from outside the topology, to look them up or preload them.
    public Locator locator(String applicationId) {
        return new Locator(options, applicationId);
    }

    /// The name, which is also that of the store.
    public String name() {
        return options.name;
    }

    /// The repartition topic's name, whether or not there is one.
    public String repartitionTopic(String applicationId) {
        return options.repartitionTopic(applicationId);
    }

    /// The name of the topic that holds the journal.
    public String changelogTopic(String applicationId) {
        return applicationId + "-" + options.name + "-changelog";
    }

    /// Refuses a size that would run into the memory cap. Building a topology checks only that one partition fits.
    ///
    /// @param instances how many instances share the partitions
    /// @throws IllegalArgumentException if an instance's share of the expected items does not fit
    public void checkMemory(int instances) {
        Wiring.checkMemory(options, Math.ceilDiv(options.partitions.orElse(1), instances));
    }

    /// Refuses Kafka Streams settings under which a record could be remembered and lost. Each task checks this as
    /// it starts; call it to find out sooner.
    ///
    /// @throws IllegalArgumentException naming the setting
    public static void checkConfig(Map<String, ?> streamsConfig) {
        ConfigCheck.run(streamsConfig);
    }

    private Deduplicator<K, V> with(Consumer<Options<K, V>> change) {
        Options<K, V> copy = options.copy();
        change.accept(copy);
        return new Deduplicator<>(copy);
    }
}
