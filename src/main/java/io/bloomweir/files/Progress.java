package io.bloomweir.files;

import java.util.OptionalDouble;

/// Hears how far a job has come, many times a second, on the thread that started the job.
@FunctionalInterface
public interface Progress {
    /// Hears nothing.
    Progress NONE = (_, _, _) -> {};

    /// More rows have been dealt with.
    ///
    /// @param step what is being done, such as `reading`
    /// @param rows how many rows that step has dealt with
    /// @param share from 0 to 1, or absent when the input's size is unknown
    void advanced(String step, long rows, OptionalDouble share);
}
