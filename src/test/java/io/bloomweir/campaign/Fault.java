package io.bloomweir.campaign;

enum Fault {
    /// `kill -9`, and a restart with the state directory kept.
    KILL,
    /// `kill -9`, and a restart with the state directory deleted.
    LOST_DISK,
    /// A clean stop, and a restart with the checkpoints it saved damaged.
    DAMAGED_DISK,
    /// A pause past the session time-out, after which the instance wakes as a zombie.
    PAUSE,
    BROKER_RESTART,
    /// One instance more, or one fewer.
    SCALE,
    /// The log cleaner is set on the changelog.
    COMPACTION
}
