package io.bloomweir.app;

import io.bloomweir.stream.Outcome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.apache.kafka.common.internals.Topic;

/// The user's topics, and how records are spread over the filter's partitions.
///
/// @param setAside the topic for each outcome that has one of its own
/// @param partitions the filter's partition count; if empty, the stored one, or at first start the input's
public record Topics(
        List<String> inputs,
        String output,
        Map<Outcome, String> setAside,
        OptionalInt partitions,
        boolean repartition) {
    /// Far above any real topic. It keeps a slip of the finger from overwhelming the cluster.
    static final int MAX_PARTITIONS = 10_000;

    /// Refuses what would loop, mix or lose records.
    public Topics {
        inputs = inputs.stream().map(String::strip).distinct().toList();
        setAside = Collections.unmodifiableMap(new TreeMap<>(setAside));
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("--input is empty; name the topic to read");
        }
        inputs.forEach(input -> requireLegalName("--input", input));
        for (var destination : destinations(output, setAside).entrySet()) {
            requireLegalName(destination.getKey(), destination.getValue());
            if (inputs.contains(destination.getValue())) {
                throw new IllegalArgumentException(destination.getKey() + " " + destination.getValue()
                        + " is also an input, so its records would come round again; name another topic");
            }
        }
        setAside.forEach((outcome, topic) -> {
            if (outcome != Outcome.UNIDENTIFIED && topic.equals(output)) {
                throw new IllegalArgumentException(optionFor(outcome) + " " + topic
                        + " is also the output, so nothing would be held back; name another topic");
            }
        });
        if (partitions.isPresent() && !repartition) {
            throw new IllegalArgumentException("--partitions cannot go with --no-repartition, which uses the"
                    + " input's own partitions; leave one of them out");
        }
        if (partitions.orElse(1) < 1 || partitions.orElse(1) > MAX_PARTITIONS) {
            throw new IllegalArgumentException("--partitions is " + partitions.getAsInt() + "; give a number from 1 to "
                    + MAX_PARTITIONS + ", or leave it out to take the input's");
        }
    }

    /// Each topic that is written to, by the option that names it.
    Map<String, String> destinations() {
        return destinations(output, setAside);
    }

    static void requireLegalName(String option, String name) {
        if (!Topic.isValid(name)) {
            throw new IllegalArgumentException(option + " is '" + name
                    + "'; give a name of up to 249 letters, digits, dots, underscores and hyphens");
        }
    }

    private static Map<String, String> destinations(String output, Map<Outcome, String> setAside) {
        Map<String, String> byOption = new LinkedHashMap<>();
        byOption.put("--output", output);
        setAside.forEach((outcome, topic) -> byOption.put(optionFor(outcome), topic));
        return byOption;
    }

    private static String optionFor(Outcome outcome) {
        return outcome == Outcome.DUPLICATE
                ? "--duplicates"
                : "--" + outcome.name().toLowerCase(Locale.ROOT);
    }
}
