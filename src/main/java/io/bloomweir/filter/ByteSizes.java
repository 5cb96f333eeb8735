package io.bloomweir.filter;

import java.util.List;
import java.util.Locale;

/// Amounts of memory as people read them.
public final class ByteSizes {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private ByteSizes() {}

    /// For example `512 B`, `54.9 MiB` or `2.0 GiB`.
    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        double amount = bytes / 1024.0;
        int unit = 0;
        while (amount >= 1023.95) { // would round to 1024.0
            amount /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, "%.1f %s", amount, UNITS.get(unit));
    }
}
