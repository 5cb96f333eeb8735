package io.bloomweir.store;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/// The settings that stored fingerprints depend on. Under any others, the same item would not be recognised.
///
/// @param settings each setting's name and value, which the store compares but does not read
/// @param seed the seed of the fingerprints, which no message may show
public record Descriptor(Map<String, String> settings, int seed) {
    public Descriptor {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /// @throws SettingsMismatchException naming the first setting that differs
    void requireSameAs(Descriptor stored, String filterName) {
        var names = new TreeSet<>(settings.keySet());
        names.addAll(stored.settings.keySet());
        for (String name : names) {
            String now = settings.getOrDefault(name, "unset");
            String then = stored.settings.getOrDefault(name, "unset");
            if (!now.equals(then)) {
                throw new SettingsMismatchException(filterName, name + " '" + then + "', not '" + now + "'");
            }
        }
        if (seed != stored.seed) {
            throw new SettingsMismatchException(filterName, "another seed or secret");
        }
    }

    @Override
    public String toString() {
        return settings.toString();
    }
}
