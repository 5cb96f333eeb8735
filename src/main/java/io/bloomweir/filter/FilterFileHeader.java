package io.bloomweir.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/// The first 4,096 bytes of a [FilterFile]. Numbers are little-endian.
///
/// ```
/// byte  0..7    8        9        10..11              12..15  16..23  24..31
///     | magic | format | stages | descriptor length | seed  | items | rate |
///     then for each stage, oldest first: | lanes, 1 byte | blocks per lane, 8 bytes |
///     then the descriptor in UTF-8, zeros up to byte 4091, and the CRC-32C of all that
/// ```
record FilterFileHeader(int seed, long items, double falseDropRate, String descriptor, List<Shape> stages) {
    static final int BYTES = 4096;

    /// As in PNG, a transfer that strips the high bit or changes line ends spoils the magic number.
    private static final byte[] MAGIC = {(byte) 0x89, 'B', 'W', 'F', '\r', '\n', 0x1a, '\n'};

    private static final int FORMAT = 1;
    private static final int CHECKSUM_AT = BYTES - Integer.BYTES;
    private static final int MAX_DESCRIPTOR_BYTES = 1024;
    private static final int MAX_STAGES = 64;

    /// Small enough that the length of a file cannot overflow.
    private static final long MAX_BLOCKS_PER_LANE = 1L << 44;

    static boolean startsWithMagic(ByteBuffer bytes) {
        return bytes.limit() >= MAGIC.length && bytes.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC));
    }

    byte[] encode() {
        byte[] text = descriptor.getBytes(UTF_8);
        if (text.length > MAX_DESCRIPTOR_BYTES) {
            throw new IllegalArgumentException(
                    "the descriptor has " + text.length + " bytes; give one of at most " + MAX_DESCRIPTOR_BYTES);
        }
        var bytes = new byte[BYTES];
        ByteBuffer out = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        out.put(MAGIC).put((byte) FORMAT).put((byte) stages.size()).putShort((short) text.length);
        out.putInt(seed).putLong(items).putDouble(falseDropRate);
        stages.forEach(stage -> out.put((byte) stage.lanes()).putLong(stage.blocksPerLane()));
        out.put(text).putInt(CHECKSUM_AT, checksum(out));
        return bytes;
    }

    /// @param start the file's first [#BYTES] bytes, or all of a shorter one
    static FilterFileHeader decode(ByteBuffer start, Path file) {
        ByteBuffer in = start.order(LITTLE_ENDIAN);
        if (!startsWithMagic(in)) {
            throw new DamagedFilterException(
                    file + " is not a Bloomweir filter file; make one from a list with `bloomweir build`");
        }
        int format = in.position(MAGIC.length).hasRemaining() ? Byte.toUnsignedInt(in.get()) : FORMAT;
        if (format != FORMAT) {
            throw new DamagedFilterException(file + " has filter format " + format + ", and this release reads format "
                    + FORMAT + "; upgrade Bloomweir, or build the file again");
        }
        if (in.limit() < BYTES) {
            throw damaged(file, "it is cut short within its header");
        }
        if (in.getInt(CHECKSUM_AT) != checksum(in)) {
            throw damaged(file, "its header does not match its checksum");
        }
        int stageCount = Byte.toUnsignedInt(in.get());
        var text = new byte[Short.toUnsignedInt(in.getShort())];
        int seed = in.getInt();
        long items = in.getLong();
        double rate = in.getDouble();
        if (stageCount > MAX_STAGES || text.length > MAX_DESCRIPTOR_BYTES || items < 0 || !(rate > 0 && rate < 1)) {
            throw damaged(file, "its header holds an impossible value");
        }
        List<Shape> stages = new ArrayList<>();
        while (stages.size() < stageCount) {
            stages.add(possible(new Shape(in.get(), in.getLong()), file));
        }
        in.get(text);
        return new FilterFileHeader(seed, items, rate, new String(text, UTF_8), List.copyOf(stages));
    }

    private static Shape possible(Shape stage, Path file) {
        if (stage.lanes() < 1
                || stage.lanes() > Shape.MAX_LANES
                || stage.blocksPerLane() < 1
                || stage.blocksPerLane() > MAX_BLOCKS_PER_LANE) {
            throw damaged(file, "its header holds an impossible stage");
        }
        return stage;
    }

    static DamagedFilterException damaged(Path file, String how) {
        return new DamagedFilterException(file + " is damaged: " + how + "; copy or build it again");
    }

    private static int checksum(ByteBuffer header) {
        var checksum = new CRC32C();
        checksum.update(header.slice(0, CHECKSUM_AT));
        return (int) checksum.getValue();
    }

    long bitsBytes() {
        return stages.stream().mapToLong(Shape::bytes).sum();
    }

    @Override
    public String toString() { // without the seed
        return "FilterFileHeader[items=" + items + ", stages=" + stages + "]";
    }
}
