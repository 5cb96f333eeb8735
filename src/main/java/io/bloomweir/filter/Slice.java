package io.bloomweir.filter;

/// The items of one stretch of event time. Without a window there is one slice, which never ends.
///
/// @param name which slice this is
/// @param plannedItems the size of its first stage, or [#UNPLANNED]
/// @param bits its items
public record Slice(Name name, long plannedItems, GrowingFilter bits) {
    /// For a slice whose size follows from the settings alone: the endless one, or one that starts tiny.
    public static final long UNPLANNED = 0;

    /// Tells slices apart.
    ///
    /// @param index the slice's start, in slice widths since 1970
    /// @param id never reused, so a slice opened for a late record is not mistaken for the freed one of that time
    public record Name(long index, long id) {}
}
