package io.bloomweir.store;

import io.bloomweir.filter.Slice;
import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.Manifest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// Writes what an active task adds and frees to the journal, in an order that a reader can stop at anywhere.
final class JournalWriter {
    private final FilterState state;
    private final Descriptor descriptor;
    private final @Nullable InFlightInput inFlight;
    private final BiConsumer<byte[], byte @Nullable []> changelog;
    private final List<SliceSegments> unwritten = new ArrayList<>();
    private @Nullable SliceSegments latest;

    /// @param inFlight null under exactly-once, where the journal commits with the output
    JournalWriter(
            FilterState state,
            Descriptor descriptor,
            @Nullable InFlightInput inFlight,
            BiConsumer<byte[], byte @Nullable []> changelog) {
        this.state = state;
        this.descriptor = descriptor;
        this.inFlight = inFlight;
        this.changelog = changelog;
    }

    boolean hasUnwritten() {
        return !unwritten.isEmpty();
    }

    @SuppressWarnings("ReferenceEquality") // The same slice, not an equal one: this is a cache.
    void append(Slice slice, long fingerprint) {
        SliceSegments segments = latest;
        if (segments == null || segments.slice() != slice) {
            segments = state.segmentsOf(slice);
            latest = segments;
        }
        if (!segments.hasUnwritten()) {
            unwritten.add(segments);
        }
        if (segments.append(fingerprint)) {
            flush();
        }
    }

    void flush() {
        if (unwritten.isEmpty()) {
            return;
        }
        manifest();
        InFlight input = inFlight == null ? InFlight.NONE : inFlight.entry();
        if (!input.equals(state.inFlight())) {
            writeAndApply(state.journalId(), input);
        }
        unwritten.forEach(segments -> segments.write(this::write));
        unwritten.clear();
    }

    /// Tombstones go first. Compaction drops a manifest only for a later one, and so has then dropped the segments
    /// that it freed, which a restore would otherwise have to hold until the last manifest.
    ///
    /// @param expired the slices before `firstSliceKept`
    /// @param surplus slices that go for other reasons than their age
    void free(List<Slice> expired, long firstSliceKept, List<Slice> surplus) {
        flush();
        long forgottenBefore = manifest().forgottenBefore();
        if (!expired.isEmpty()) {
            forgottenBefore = Math.max(forgottenBefore, expired.getLast().name().index() + 1);
        }
        for (List<Slice> slices : List.of(expired, surplus)) {
            for (Slice slice : slices) {
                state.segmentsOf(slice).writeTombstones(this::write);
                state.free(slice);
            }
        }
        writeAndApply(
                state.journalId(), new Manifest(descriptor, state.nextSliceId(), firstSliceKept, forgottenBefore));
    }

    /// The current manifest. A journal begins with one, under an id drawn then.
    private Manifest manifest() {
        Manifest manifest = state.manifest();
        if (manifest == null) {
            manifest = new Manifest(descriptor, 0, Long.MIN_VALUE, Long.MIN_VALUE);
            writeAndApply(new SecureRandom().nextLong(), manifest);
        }
        return manifest;
    }

    private void writeAndApply(long journalId, JournalEntry entry) {
        state.apply(journalId, entry);
        write(entry);
    }

    private void write(JournalEntry entry) {
        byte[] key = Journal.key(state.journalId(), entry);
        changelog.accept(key, Journal.value(key, entry));
    }
}
