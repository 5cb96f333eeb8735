package io.bloomweir.filter;

import java.security.SecureRandom;
import java.util.Objects;

/// The 128-bit MurmurHash3 (x64) of an identity. Both halves are stored, so they never change within a format.
///
/// @param value the half that filters remember; two different identities can share it
/// @param route the half that picks the partition, so that the values within one partition stay uniform
public record Fingerprint(long value, long route) {
    /// The fingerprint of all of `identity`.
    public static Fingerprint of(byte[] identity, int seed) {
        return of(identity, 0, identity.length, seed);
    }

    /// The fingerprint of `length` bytes from `offset`.
    public static Fingerprint of(byte[] bytes, int offset, int length, int seed) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return Murmur3.hash(bytes, offset, length, seed);
    }

    /// A seed that outsiders cannot guess. With a known one they could craft an item that hides another.
    public static int randomSeed() {
        return new SecureRandom().nextInt();
    }

    /// The partition, from 0 to `partitions - 1`, where all copies of this identity meet.
    public int partition(int partitions) {
        return (int) Math.unsignedMultiplyHigh(route, partitions);
    }
}
