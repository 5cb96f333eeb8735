package io.bloomweir.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.store.UnreadableStateException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// A record's key on the repartition topic: what the first step found out, and the original key.
///
/// It exists because a repartition drops records with a null key, and so that the identity is worked out only once.
/// Parts in brackets are there only if their flag is set. What repeats comes first, where it compresses best.
///
/// ```
/// | format 1 | flags 1 | settings 4 | [source 4] | [topic length 1, topic, partition 4, offset 8] |
/// | [timestamp 8] | [fingerprint 8] | [key, to the end] |
///
/// flags: bits 0-1 kind (item, unidentified, blocked, preloaded), 2 source, 3 origin, 4 timestamp, 5 key
/// ```
///
/// @param settings a hash of the descriptor that the fingerprint was made under
/// @param source see [Origin#source], or [#NO_SOURCE]; needed only with a window
/// @param origin needed only if the record may be set aside
/// @param timestamp the record's own if it travels under another, or [#NO_TIMESTAMP]
record Envelope(
        Kind kind,
        int settings,
        long fingerprint,
        int source,
        Origin origin,
        long timestamp,
        @SuppressWarnings("ArrayRecordComponent") byte @Nullable [] key) {
    static final int NO_SOURCE = 0;
    static final long NO_TIMESTAMP = -1;

    private static final byte FORMAT = 1;
    private static final int KIND = 3;
    private static final int SOURCE = 1 << 2;
    private static final int ORIGIN = 1 << 3;
    private static final int TIMESTAMP = 1 << 4;
    private static final int KEY = 1 << 5;

    byte[] encode() {
        byte[] topic = origin.topic().isEmpty() ? null : origin.topic().getBytes(UTF_8);
        int flags = kind.code
                | (source == NO_SOURCE ? 0 : SOURCE)
                | (topic == null ? 0 : ORIGIN)
                | (timestamp == NO_TIMESTAMP ? 0 : TIMESTAMP)
                | (key == null ? 0 : KEY);
        int length = 2
                + Integer.BYTES
                + (source == NO_SOURCE ? 0 : Integer.BYTES)
                + (topic == null ? 0 : 1 + topic.length + Integer.BYTES + Long.BYTES)
                + (timestamp == NO_TIMESTAMP ? 0 : Long.BYTES)
                + (kind.hasFingerprint() ? Long.BYTES : 0)
                + (key == null ? 0 : key.length);
        var out =
                ByteBuffer.wrap(new byte[length]).put(FORMAT).put((byte) flags).putInt(settings);
        if (source != NO_SOURCE) {
            out.putInt(source);
        }
        if (topic != null) { // Kafka allows 249 characters of ASCII.
            out.put((byte) topic.length).put(topic).putInt(origin.partition()).putLong(origin.offset());
        }
        if (timestamp != NO_TIMESTAMP) {
            out.putLong(timestamp);
        }
        if (kind.hasFingerprint()) {
            out.putLong(fingerprint);
        }
        if (key != null) {
            out.put(key);
        }
        return out.array();
    }

    static Envelope decode(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length == 0) {
            throw damaged("has no envelope");
        }
        if (bytes[0] != FORMAT) {
            throw UnreadableStateException.unknownFormat(
                    "a record in the repartition topic", Byte.toUnsignedInt(bytes[0]));
        }
        var in = ByteBuffer.wrap(bytes, 1, bytes.length - 1);
        try {
            int flags = Byte.toUnsignedInt(in.get());
            Kind kind = Kind.of(flags & KIND);
            int settings = in.getInt();
            int source = (flags & SOURCE) == 0 ? NO_SOURCE : in.getInt();
            Origin origin = (flags & ORIGIN) == 0
                    ? Origin.NONE
                    : new Origin(new String(take(in, Byte.toUnsignedInt(in.get())), UTF_8), in.getInt(), in.getLong());
            long timestamp = (flags & TIMESTAMP) == 0 ? NO_TIMESTAMP : in.getLong();
            long fingerprint = kind.hasFingerprint() ? in.getLong() : 0;
            byte[] key = (flags & KEY) == 0 ? null : take(in, in.remaining());
            if (flags >= KEY << 1 || in.hasRemaining() || timestamp < NO_TIMESTAMP) {
                throw damaged("has an impossible envelope");
            }
            return new Envelope(kind, settings, fingerprint, source, origin, timestamp, key);
        } catch (BufferUnderflowException _) {
            throw damaged("has an envelope that is cut short");
        }
    }

    private static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static UnreadableStateException damaged(String fault) {
        return UnreadableStateException.damaged("a record in the repartition topic that " + fault);
    }
}
