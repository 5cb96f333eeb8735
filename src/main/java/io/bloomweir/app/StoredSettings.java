package io.bloomweir.app;

import io.bloomweir.identity.Normaliser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/// The settings that give an application's fingerprints their meaning. The first start fixes them.
///
/// ```
/// byte  0        1..4   5..12                   13..16       17            18..19   20..        last 4
///     | format | seed | window ms, 0 for ever | partitions | repartition | n parts | n + 1 texts | CRC-32C |
/// ```
///
/// Numbers are big-endian. The texts are the identity's parts and then the normaliser's descriptor, each as
/// [DataOutputStream#writeUTF] writes it. The checksum covers all that precedes it.
record StoredSettings(Comparison comparison, int partitions, boolean repartition, int seed) {
    private static final int FORMAT = 1;

    byte[] encode() {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeInt(seed);
            out.writeLong(comparison.window().map(Duration::toMillis).orElse(0L));
            out.writeInt(partitions);
            out.writeBoolean(repartition);
            out.writeShort(comparison.identityParts().size());
            for (String part : comparison.identityParts()) {
                out.writeUTF(part);
            }
            out.writeUTF(comparison.normaliser().descriptor());
            out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        } catch (IOException tooLong) {
            throw new IllegalArgumentException("--identity is too long; keep each part under 65,535 bytes", tooLong);
        }
        return bytes.toByteArray();
    }

    /// @throws IllegalArgumentException if the bytes are damaged, foreign or of a later format
    static StoredSettings decode(byte[] bytes) {
        if (bytes.length > 0 && bytes[0] != FORMAT) {
            throw new IllegalArgumentException("it is in format " + Byte.toUnsignedInt(bytes[0])
                    + " and this release reads format " + FORMAT + ", so a later release or another program wrote it");
        }
        int length = bytes.length - Integer.BYTES;
        if (length < 1 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw damaged();
        }
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes, 1, length - 1))) {
            int seed = in.readInt();
            long windowMillis = in.readLong();
            int partitions = in.readInt();
            boolean repartition = in.readBoolean();
            List<String> parts = new ArrayList<>();
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                parts.add(in.readUTF());
            }
            Normaliser normaliser = Normaliser.fromDescriptor(in.readUTF());
            if (windowMillis < 0 || partitions < 1 || in.available() > 0) {
                throw damaged();
            }
            Optional<Duration> window =
                    Optional.of(Duration.ofMillis(windowMillis)).filter(Duration::isPositive);
            return new StoredSettings(new Comparison(parts, normaliser, window), partitions, repartition, seed);
        } catch (IOException _) {
            throw damaged();
        }
    }

    /// Each way in which `wanted` would misread the stored state, by option. The seed is not the user's to choose.
    List<String> conflictsWith(StoredSettings wanted) {
        List<String> conflicts = new ArrayList<>();
        Comparison other = wanted.comparison;
        compare(
                conflicts,
                "--identity",
                other.identity().sources(),
                comparison.identity().sources());
        compare(
                conflicts,
                "--as",
                other.normaliser().names(),
                comparison.normaliser().names());
        compare(conflicts, "--window", other.windowText(), comparison.windowText());
        compare(conflicts, "--no-repartition", wanted.repartition ? "off" : "on", repartition ? "off" : "on");
        if (repartition && wanted.repartition) {
            compare(conflicts, "--partitions", wanted.partitions, partitions);
        } else if (!repartition && !wanted.repartition && partitions != wanted.partitions) {
            conflicts.add("the input has " + wanted.partitions + " partitions but had " + partitions
                    + ", and with --no-repartition a key's copies would now meet another partition's filter");
        }
        return conflicts;
    }

    /// Leaves the seed out.
    @Override
    public String toString() {
        return comparison + " on " + partitions + " partitions";
    }

    private static void compare(List<String> conflicts, String option, Object wanted, Object stored) {
        if (!wanted.equals(stored)) {
            conflicts.add(option + " is '" + wanted + "' but was '" + stored + "'");
        }
    }

    private static int checksum(byte[] bytes, int length) {
        var crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static IllegalArgumentException damaged() {
        return new IllegalArgumentException("it is damaged, or another program wrote it");
    }
}
