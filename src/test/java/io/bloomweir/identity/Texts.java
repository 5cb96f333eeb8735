package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.SplittableRandom;

/// Items as text, and seeded damage to them.
final class Texts {
    private Texts() {}

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static String normal(Normaliser normaliser, String item) {
        return text(normaliser.apply(bytes(item)));
    }

    static <T> T pick(SplittableRandom random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /// One of the samples with up to three pieces put in, stretches cut out or bytes overwritten.
    static byte[] mutant(SplittableRandom random, List<String> samples, List<String> pieces) {
        var item = new StringBuilder(pick(random, samples));
        for (int edits = random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(item.length() + 1);
            switch (random.nextInt(6)) {
                case 0 -> item.delete(at, at + random.nextInt(1, 6));
                case 1 -> item.replace(at, at + 1, Character.toString(random.nextInt(128)));
                default -> item.insert(at, pick(random, pieces));
            }
        }
        byte[] bytes = bytes(item.toString());
        if (bytes.length > 0 && random.nextInt(20) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        }
        return bytes;
    }

    /// The item at offset 3 of a longer array, between bytes that would change its meaning if they were read.
    static byte[] padded(SplittableRandom random, byte[] item) {
        byte[] padded = new byte[item.length + 12];
        for (int i = 0; i < padded.length; i++) {
            padded[i] = (byte) "a/.\"}1A%".charAt(random.nextInt(8));
        }
        System.arraycopy(item, 0, padded, 3, item.length);
        return padded;
    }
}
