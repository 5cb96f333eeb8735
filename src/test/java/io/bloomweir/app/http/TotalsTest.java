package io.bloomweir.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.junit.jupiter.api.Test;

class TotalsTest {
    private record Counter(AtomicLong metricValue) implements Metric {
        Counter(long count) {
            this(new AtomicLong(count));
        }

        @Override
        public MetricName metricName() {
            return new MetricName("new-total", "group", "", Map.of());
        }
    }

    @Test
    void keepsAllThatATaskCountedWhenItLeavesAndComesBack() {
        var totals = new Totals();
        var staying = new Counter(5);
        var leaving = new Counter(100);
        assertThat(totals.update(List.of(staying, leaving))).containsEntry("new-total", 105L);

        leaving.metricValue().addAndGet(20);
        assertThat(totals.update(List.of(staying))).containsEntry("new-total", 125L);
        assertThat(totals.update(List.of(staying, new Counter(1)))).containsEntry("new-total", 126L);
        assertThat(totals.update(List.of())).containsEntry("new-total", 126L);
    }
}
