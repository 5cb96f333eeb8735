package io.bloomweir.bench;

import io.bloomweir.filter.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// A row of the filter table: how many items a filter holds when it is timed, and how it came to hold them.
public enum FilterScenario {
    SMALL("100,000", 100_000),
    LARGE("20 million", 20_000_000),
    HUGE("200 million", 200_000_000),
    GROWN("20 million, 200,000 expected", 20_000_000),
    WINDOW("20 million in a window", 20_000_000 / Window.SLICES * (Window.SLICES + 1));

    final String label;
    final long items;

    FilterScenario(String label, long items) {
        this.label = label;
        this.items = items;
    }

    long expectedItems() {
        return switch (this) {
            case SMALL, LARGE, HUGE -> items;
            case GROWN -> items / 100;
            case WINDOW -> items / (Window.SLICES + 1) * Window.SLICES;
        };
    }

    /// No peer keeps its rate past its size, or has a window. For those rows a user would chain several as we do:
    /// doubling stages, or one for each slice. These are their capacities, oldest first.
    List<Long> chainCapacities() {
        if (this == WINDOW) {
            return Collections.nCopies(Window.SLICES + 1, expectedItems() / Window.SLICES);
        }
        List<Long> capacities = new ArrayList<>();
        for (long held = 0; held < items; held += capacities.getLast()) {
            capacities.add(expectedItems() << capacities.size());
        }
        return capacities;
    }
}
