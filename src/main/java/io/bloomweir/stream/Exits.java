package io.bloomweir.stream;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Where records of each outcome leave the de-duplicator.
final class Exits {
    private final Set<Outcome> setAside;
    private final Map<Outcome, String> nodes = new EnumMap<>(Outcome.class);

    Exits(String deduplicator, Set<Outcome> setAside) {
        this.setAside = Set.copyOf(setAside);
        if (!setAside.isEmpty()) {
            nodes.put(Outcome.NEW, deduplicator + "-forwarded");
            setAside.forEach(outcome -> nodes.put(outcome, deduplicator + "-" + outcome.label()));
        }
    }

    /// The node of each exit. With nothing set aside there are none, and records go straight to whatever follows.
    Map<Outcome, String> nodes() {
        return nodes;
    }

    boolean setsAsideAny() {
        return !nodes.isEmpty();
    }

    /// [Outcome#NEW] for the main output, the outcome itself if it is set aside, or null to drop the record.
    @Nullable
    Outcome exitFor(Outcome outcome, boolean tombstone) {
        if (outcome == Outcome.NEW || tombstone) {
            return Outcome.NEW;
        }
        if (setAside.contains(outcome)) {
            return outcome;
        }
        return outcome == Outcome.UNIDENTIFIED ? Outcome.NEW : null;
    }
}
