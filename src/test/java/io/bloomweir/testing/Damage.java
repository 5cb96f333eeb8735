package io.bloomweir.testing;

import java.util.Arrays;
import java.util.SplittableRandom;

/// Spoils bytes in the ways that disks, copies and foreign writers do.
public final class Damage {
    private Damage() {}

    /// A copy that differs from the original, which must not be empty.
    public static byte[] of(byte[] original, SplittableRandom random) {
        byte[] damaged = original.clone();
        int at = random.nextInt(original.length);
        int end = Math.min(original.length, at + random.nextInt(1, 9));
        switch (random.nextInt(5)) {
            case 0 -> damaged = Arrays.copyOf(original, at);
            case 1 -> damaged = Arrays.copyOf(original, original.length + random.nextInt(1, 17));
            case 2 -> Arrays.fill(damaged, at, end, (byte) 0x7f);
            case 3 -> Arrays.fill(damaged, at, end, (byte) -random.nextInt(2));
            default -> damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        return Arrays.equals(damaged, original) ? of(original, random) : damaged;
    }
}
