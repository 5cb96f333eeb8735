package io.bloomweir.files;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Cuts one input into rows.
interface RowSource {
    Heading heading();

    /// The rows that have arrived, or null at the end. It waits for one row at most, so that a slow pipe's rows
    /// pass at once.
    @Nullable
    Rows next() throws IOException;
}
