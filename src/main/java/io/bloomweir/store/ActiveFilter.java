package io.bloomweir.store;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.MemoryCapException;
import io.bloomweir.filter.Slice;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/// A processor's handle on its partition's filter, from the processor's `init` to its `close`.
///
/// For each record: [#begin], [#mightContain], and for a new item [#makeRoom], forward it, [#remember]. Only the last
/// step remembers anything, so an item whose forwarding throws is not held back when it comes again.
public final class ActiveFilter implements AutoCloseable {
    /// The Kafka Streams setting for how long, in milliseconds, an input partition that delivers nothing keeps a
    /// window's old slices from being freed. Five minutes by default.
    public static final String SOURCE_SILENCE_CONFIG = "bloomweir.source.silence.ms";

    private static final byte[] CLAPPER = {0};

    private final ProcessingContext context;
    private final FilterStore store;
    private final KeyValueStore<Bytes, byte[]> bellCache;
    private final Bell bell;
    private final @Nullable Restored restored;

    /// @param inFlight null under exactly-once
    /// @param forgetting null without a window
    private record Restored(
            FilterState state,
            JournalWriter journal,
            @Nullable InFlightInput inFlight,
            @Nullable Forgetting forgetting) {}

    private boolean bellIsSet;

    ActiveFilter(
            ProcessingContext context,
            KeyValueStore<Bytes, byte[]> changelog,
            KeyValueStore<Bytes, byte[]> bellCache,
            FilterSettings settings) {
        this.context = context;
        this.store = HollowStore.inside(changelog, FilterStore.class);
        this.bellCache = bellCache;
        this.bell = HollowStore.inside(bellCache, Bell.class);
        FilterState state = store.attach(this);
        if (state == null) {
            restored = null;
            // Thrown from init, this would be fatal. From here or from the first record, Streams restores
            // the task anew.
            context.schedule(Duration.ofMillis(100), PunctuationType.WALL_CLOCK_TIME, _ -> restored());
            return;
        }
        Map<String, Object> config = context.appConfigs();
        boolean exactlyOnce =
                StreamsConfig.EXACTLY_ONCE_V2.equals(config.get(StreamsConfig.PROCESSING_GUARANTEE_CONFIG));
        InFlightInput inFlight = exactlyOnce && state.inFlight().ranges().isEmpty()
                ? null
                : new InFlightInput(state.inFlight(), exactlyOnce);
        var journal = new JournalWriter(
                state,
                settings.descriptor().apply(context.applicationId()),
                inFlight,
                (key, value) -> changelog.put(Bytes.wrap(key), value));
        Forgetting forgetting = settings.window() == null
                ? null
                : new Forgetting(state.filter(), journal, settings.budget(), config, context.currentSystemTimeMs());
        restored = new Restored(state, journal, inFlight, forgetting);
        bell.hook(() -> {
            bellIsSet = false;
            journal.flush();
        });
    }

    /// Refuses a malformed [#SOURCE_SILENCE_CONFIG].
    public static void checkConfig(Map<String, ?> config) {
        Forgetting.silence(config);
    }

    /// Starts on the record in hand.
    ///
    /// @return whether it must be forwarded even if the filter holds its item: under at-least-once, it was in
    ///     flight at a crash
    public boolean begin() {
        InFlightInput inFlight = restored().inFlight();
        if (inFlight == null) {
            return false;
        }
        RecordMetadata position = context.recordMetadata().orElse(null);
        return position != null && position.topic() != null && inFlight.read(position.topic(), position.offset());
    }

    /// Tells the window's clock how far one partition of the input has come.
    public void heard(int source, long timestamp) {
        Forgetting forgetting = restored().forgetting();
        if (forgetting != null) {
            forgetting.heard(source, timestamp, context.currentSystemTimeMs());
        }
    }

    /// Whether the item has probably been remembered, within the window of this time.
    public boolean mightContain(long fingerprint, long timestamp) {
        return restored().state().filter().mightContain(fingerprint, timestamp);
    }

    /// Whether some of the window around this time has been forgotten, so that a copy may have been missed.
    public boolean isLate(long timestamp) {
        FilterState state = restored().state();
        JournalEntry.Manifest manifest = state.manifest();
        return manifest != null && state.filter().firstSliceNear(timestamp) < manifest.forgottenBefore();
    }

    /// Makes sure that one more item of this time fits.
    ///
    /// @return the slice to remember it in
    /// @throws MemoryCapException if it does not, even with all that has expired freed
    public Slice makeRoom(long timestamp) {
        Slice slice = restored().state().filter().sliceAt(timestamp);
        if (slice != null && slice.bits().hasRoom()) {
            return slice;
        }
        try {
            return allocate(timestamp, false);
        } catch (MemoryCapException _) {
            return allocate(timestamp, true);
        }
    }

    private Slice allocate(long timestamp, boolean atCap) {
        FilterState state = restored().state();
        Forgetting forgetting = restored().forgetting();
        if (forgetting != null) {
            forgetting.sweep(context.currentSystemTimeMs(), atCap);
        }
        Slice slice = state.filter().sliceAt(timestamp);
        if (slice == null) {
            slice = state.open(timestamp);
        }
        state.grow(slice);
        return slice;
    }

    /// Adds the item, and sees to it that the journal has it by the next commit.
    public void remember(Slice slice, long fingerprint) {
        slice.bits().put(fingerprint);
        requireNonNull(restored).journal().append(slice, fingerprint);
        if (!bellIsSet) {
            bellIsSet = true;
            bellCache.put(Bytes.wrap(CLAPPER), CLAPPER);
        }
    }

    void committed() {
        if (restored != null && restored.inFlight() != null) {
            restored.inFlight().committed();
        }
    }

    /// Writes nothing: what is unwritten by now belongs to work that will not be committed.
    @Override
    public void close() {
        bell.unhook();
        store.detach(restored != null && restored.journal().hasUnwritten());
    }

    /// A `TaskCorruptedException` would be the natural way to ask for a new restore, but Kafka Streams 4.4 can then
    /// forget to rewind the input. After this one it rejoins the group, and reads on from the committed offsets.
    private Restored restored() {
        if (restored == null) {
            throw new TaskMigratedException("The local checkpoint of task " + context.taskId() + " was unusable");
        }
        return restored;
    }
}
