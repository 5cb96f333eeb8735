package io.bloomweir.app.http;

import java.time.Duration;

/// Whether a stream thread can be sure that its partitions are still its own.
///
/// An instance that was frozen, or cut off from the brokers, still believes that it is running after the group has
/// given its partitions to another, and would call new what the other has since seen. The group waits a session
/// time-out before it does that, so an answered heartbeat is a lease for that long.
final class Lease {
    private final long lengthNanos;
    private long sampledAt;
    private double heartbeats;
    private boolean awaitingSecondHeartbeat;
    private volatile long renewedAt;

    Lease(Duration sessionTimeout, long nowNanos) {
        lengthNanos = sessionTimeout.toNanos();
        sampledAt = nowNanos;
        renewedAt = nowNanos;
    }

    /// @param rebalancing whether the instance is rejoining its group, and so will learn what it owns before it runs
    void sample(double heartbeatsAnswered, boolean rebalancing, long nowNanos) {
        // An answer came at some time since the last sample, perhaps just before a freeze, so it counts from then.
        boolean answered = heartbeatsAnswered != heartbeats && nowNanos - sampledAt < lengthNanos;
        if (rebalancing || (answered && (isHeld(nowNanos) || awaitingSecondHeartbeat))) {
            renewedAt = sampledAt;
            awaitingSecondHeartbeat = false;
        } else if (answered) {
            awaitingSecondHeartbeat = true; // The first answer after a lapse may be the one that says "you are out".
        }
        heartbeats = heartbeatsAnswered;
        sampledAt = nowNanos;
    }

    boolean isHeld(long nowNanos) {
        return nowNanos - renewedAt < lengthNanos;
    }
}
