package io.bloomweir.app.http;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Metric;

/// Counts since this process started. Kafka's counters belong to tasks and leave with them, so their plain sum would
/// fall at each rebalance, which Prometheus reads as a restart followed by a burst.
final class Totals {
    private final Map<String, Long> ofDepartedTasks = new HashMap<>();
    private Set<Metric> present = Set.of();

    /// The total for each metric name, given the counters that exist now.
    Map<String, Long> update(Collection<? extends Metric> counters) {
        Set<Metric> now = Collections.newSetFromMap(new IdentityHashMap<>());
        now.addAll(counters);
        // A counter that has been removed still gives its last value, so nothing since the last update is missed.
        present.stream().filter(counter -> !now.contains(counter)).forEach(counter -> add(counter, ofDepartedTasks));
        present = now;

        Map<String, Long> totals = new HashMap<>(ofDepartedTasks);
        now.forEach(counter -> add(counter, totals));
        return totals;
    }

    private static void add(Metric counter, Map<String, Long> totals) {
        totals.merge(counter.metricName().name(), ((Number) counter.metricValue()).longValue(), Long::sum);
    }
}
