package io.bloomweir.testing;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/// Seeded harm to stored bytes.
public final class Damage {
    private Damage() {}

    /// A copy that differs as disks and transfers make files differ, often near the start.
    public static byte[] of(byte[] sound, SplittableRandom random) {
        byte[] bytes = sound.clone();
        while (Arrays.equals(bytes, sound)) {
            int at = random.nextInt(random.nextBoolean() ? Math.min(64, bytes.length) : bytes.length);
            int length = random.nextInt(bytes.length - at + 1);
            switch (random.nextInt(5)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                case 2 -> Arrays.fill(bytes, at, at + length, (byte) 0);
                case 3 -> System.arraycopy(sound, 0, bytes, at, length);
                default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 8), (byte) random.nextInt());
            }
        }
        return bytes;
    }

    /// A copy with wild values among its first `fieldBytes`, under a header checksum that is right again.
    public static byte[] forgedHeader(
            byte[] sound, int fieldBytes, int checksumAt, ByteOrder order, SplittableRandom random) {
        byte[] bytes = sound.clone();
        for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
            int[] values = {0, 1, 0x7f, 0x80, 0xff, random.nextInt()};
            bytes[random.nextInt(fieldBytes)] = (byte) values[random.nextInt(values.length)];
        }
        var checksum = new CRC32C();
        checksum.update(bytes, 0, checksumAt);
        ByteBuffer.wrap(bytes).order(order).putInt(checksumAt, (int) checksum.getValue());
        return bytes;
    }
}
