package io.bloomweir.store;

import static java.util.Objects.requireNonNull;

import io.bloomweir.filter.SlicedFilter;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.BatchingStateRestoreCallback;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.FailureReason;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.jspecify.annotations.Nullable;

/// One partition's filter as a state store: it follows Kafka Streams' life cycle, and applies the changelog.
///
/// Like a database, it has a log and a checkpoint. The journal in the changelog is the truth. The local checkpoint only
/// saves replaying all of it, and can outlive the changelog it came from, after a reset or against another cluster. So
/// we report its offset one short, and load it only when the first record replayed belongs to the same journal.
final class FilterStore extends HollowStore {
    private static final long NO_OFFSET = -1;

    private final FilterSettings settings;
    private final FilterStores siblings;

    // Streams revives a fenced task with the same objects, so all that changes lives from init to close.
    private volatile @Nullable Opened opened;

    private static final class Opened {
        final FilterState state;
        final Descriptor descriptor;
        final Checkpoint checkpoint;
        Runnable unobserve = () -> {};

        /// A checkpoint that no record has vouched for yet.
        Checkpoint.@Nullable Contents unproven;

        /// The filter does not match the changelog, and only a restore from the start can mend that.
        boolean spoiled;

        long savedOffset = NO_OFFSET;
        long committedOffset = NO_OFFSET;
        volatile @Nullable ActiveFilter active;

        Opened(FilterState state, Descriptor descriptor, Checkpoint checkpoint) {
            this.state = state;
            this.descriptor = descriptor;
            this.checkpoint = checkpoint;
        }

        boolean isWhole() {
            return unproven == null && !spoiled;
        }
    }

    FilterStore(FilterSettings settings, FilterStores siblings) {
        super(settings.name());
        this.settings = settings;
        this.siblings = siblings;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        close();
        siblings.opened(context.taskId().partition());
        Descriptor descriptor = settings.descriptor().apply(context.applicationId());
        var filter = new SlicedFilter(settings.window(), siblings::sizingOfOnePartition, settings.budget());
        var store = new Opened(
                new FilterState(filter, settings.window() != null),
                descriptor,
                new Checkpoint(context.stateDir().toPath().resolve(name() + ".filter"), descriptor, settings.sizing()));
        store.unproven = store.checkpoint.find();
        store.unobserve = settings.observer().opened(context, store.state::usage);
        opened = store;
        context.register(root, (BatchingStateRestoreCallback) this::restore);
    }

    private void restore(Collection<KeyValue<byte[], byte[]>> records) {
        Opened store = requireNonNull(opened);
        store.committedOffset = NO_OFFSET;
        for (KeyValue<byte[], byte[]> record : records) {
            long journalId = Journal.journalId(record.key);
            if (store.unproven != null) {
                loadOrDiscard(store, store.unproven, journalId);
            }
            if (store.spoiled) {
                return;
            }
            JournalEntry entry = Journal.decode(record.key, record.value);
            if (entry instanceof JournalEntry.Manifest manifest) {
                store.descriptor.requireSameAs(manifest.settings(), name());
            }
            store.state.apply(journalId, entry);
        }
    }

    private void loadOrDiscard(Opened store, Checkpoint.Contents contents, long journalId) {
        if (contents.journalId() == journalId && store.checkpoint.load(contents, store.state, settings.budget())) {
            store.savedOffset = contents.offset();
            store.unproven = null;
        } else {
            spoil(store);
        }
    }

    private static void spoil(Opened store) {
        store.unproven = null;
        store.spoiled = true;
        store.checkpoint.delete();
        store.state.close();
    }

    /// Hands over the restored state, or null if the task must be restored again from the start.
    @Nullable
    FilterState attach(ActiveFilter filter) {
        Opened store = requireNonNull(opened);
        if (!store.isWhole()) {
            spoil(store);
            return null;
        }
        if (store.state.manifest() == null && !store.state.filter().slices().isEmpty()) {
            throw UnreadableStateException.damaged("the changelog of '" + name() + "', which has lost its manifest");
        }
        store.active = filter;
        return store.state;
    }

    /// The filter lives on, perhaps as a standby.
    ///
    /// @param aheadOfJournal whether it holds items that were never written
    void detach(boolean aheadOfJournal) {
        Opened store = opened;
        if (store != null) {
            store.active = null;
            store.spoiled |= aheadOfJournal;
        }
    }

    /// The changelog wrapper has the entry, and the filter already holds what it says.
    @Override
    public void put(Bytes key, byte @Nullable [] value) {
        requireNonNull(opened).committedOffset = NO_OFFSET;
    }

    /// Standbys call this often, so it does no I/O.
    @Override
    public void commit(Map<TopicPartition, Long> changelogOffsets) {
        Opened store = opened;
        if (store == null) {
            return;
        }
        if (changelogOffsets.isEmpty()) { // How Streams says that the store is corrupt.
            spoil(store);
            return;
        }
        store.committedOffset = changelogOffsets.values().iterator().next();
        ActiveFilter active = store.active;
        if (active != null) {
            active.committed();
        }
    }

    @Override
    public @Nullable Long committedOffset(TopicPartition changelog) {
        Checkpoint.Contents contents = requireNonNull(opened).unproven;
        return contents == null ? null : contents.offset() - 1;
    }

    /// Streams does not say whether a close is clean. But if nothing has changed since the last commit, the filter
    /// holds exactly what was committed, and is safe to save. Otherwise an older checkpoint stays valid.
    @Override
    public void close() {
        Opened store = opened;
        if (store == null) {
            return;
        }
        opened = null;
        try (FilterState state = store.state) {
            store.unobserve.run();
            if (store.isWhole()
                    && store.active == null
                    && store.committedOffset > 0
                    && store.committedOffset != store.savedOffset) {
                store.checkpoint.save(state, store.committedOffset);
            }
        }
    }

    @Override
    public <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
        if (!(query instanceof SeenQuery(long fingerprint, long timestamp))) {
            return super.query(query, bound, config);
        }
        Opened store = opened;
        ActiveFilter active = store == null ? null : store.active;
        if (store != null && active != null) {
            boolean seen = store.state.peek(fingerprint, timestamp);
            if (store.active == active) { // Or the filter may have been freed before we read it.
                return answer(seen);
            }
        }
        return QueryResult.forFailure(FailureReason.NOT_ACTIVE, "This partition is restoring, moving or a standby");
    }

    @Override
    public boolean persistent() {
        return true;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated from birth, to go once every store manages its offsets.
    public boolean managesOffsets() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return opened != null;
    }
}
