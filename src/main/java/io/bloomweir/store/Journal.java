package io.bloomweir.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomweir.filter.Slice;
import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.Manifest;
import io.bloomweir.store.JournalEntry.Segment;
import io.bloomweir.store.JournalEntry.Tombstone;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// The changelog's format. Numbers are big-endian, and a text is a 4-byte length and UTF-8.
///
/// ```
/// key        | format 1 | kind 1 | journal id 8 |
///   segment  ... | slice index 8 | slice id 8 | first ordinal 8 |
///
/// value      | body | CRC-32C of key and body 4 |            a segment's tombstone has no value
///   segment  | planned items 8 | fingerprints, 8 each |
///   manifest | next slice id 8 | first slice kept 8 | forgotten before 8 | seed 4 | n 4 | n x (name, value) |
///   flight   | n 4 | n x (topic, first offset 8, last offset 8) |
/// ```
///
/// The journal id is in the key so that tombstones carry it too: any record can vouch for a local checkpoint.
public final class Journal {
    /// What one new item adds to the changelog, before the framing that thousands of items share.
    public static final int BYTES_PER_ITEM = Long.BYTES;

    /// 64 KiB, far below any broker's limit on a record.
    static final int MOST_SEGMENT_ITEMS = 8192;

    private static final byte FORMAT = 1;
    private static final byte MANIFEST = 'M';
    private static final byte IN_FLIGHT = 'F';
    private static final byte SEGMENT = 'S';
    private static final int KEY_PREFIX_BYTES = 2 + Long.BYTES;
    private static final long MOST_ITEMS = 1L << 48;

    private Journal() {}

    static byte[] key(long journalId, JournalEntry entry) {
        return switch (entry) {
            case Manifest _ -> keyPrefix(MANIFEST, journalId, 0).array();
            case InFlight _ -> keyPrefix(IN_FLIGHT, journalId, 0).array();
            case Segment segment -> segmentKey(journalId, segment.slice(), segment.firstOrdinal());
            case Tombstone(var slice, var firstOrdinal) -> segmentKey(journalId, slice, firstOrdinal);
        };
    }

    static byte @Nullable [] value(byte[] key, JournalEntry entry) {
        ByteBuffer body = switch (entry) {
            case Tombstone _ -> null;
            case Segment segment -> body(segment);
            case Manifest manifest -> body(manifest);
            case InFlight(var ranges) -> body(ranges);
        };
        if (body == null) {
            return null;
        }
        int length = body.position();
        byte[] value = new byte[length + Integer.BYTES];
        body.get(0, value, 0, length);
        ByteBuffer.wrap(value).putInt(length, checksum(key, value, length));
        return value;
    }

    static long journalId(byte @Nullable [] key) {
        if (key == null || key.length < KEY_PREFIX_BYTES) {
            throw damaged("has no key of ours");
        }
        if (key[0] != FORMAT) {
            throw UnreadableStateException.unknownFormat("a changelog record", Byte.toUnsignedInt(key[0]));
        }
        return ByteBuffer.wrap(key).getLong(2);
    }

    /// @param key a key that [#journalId] has accepted
    static JournalEntry decode(byte[] key, byte @Nullable [] value) {
        ByteBuffer name = ByteBuffer.wrap(key).position(KEY_PREFIX_BYTES);
        try {
            if (value == null) {
                if (key[1] != SEGMENT) {
                    throw damaged("deletes the manifest");
                }
                return new Tombstone(new Slice.Name(name.getLong(), name.getLong()), name.getLong());
            }
            int length = value.length - Integer.BYTES;
            if (length < 0 || ByteBuffer.wrap(value).getInt(length) != checksum(key, value, length)) {
                throw damaged("fails its checksum");
            }
            ByteBuffer body = ByteBuffer.wrap(value, 0, length);
            return switch (key[1]) {
                case SEGMENT -> segment(name, body);
                case MANIFEST -> manifest(body);
                case IN_FLIGHT -> inFlight(body);
                default -> throw damaged("is of an unknown kind");
            };
        } catch (BufferUnderflowException _) {
            throw damaged("is cut short");
        }
    }

    private static ByteBuffer keyPrefix(byte kind, long journalId, int moreBytes) {
        return ByteBuffer.allocate(KEY_PREFIX_BYTES + moreBytes)
                .put(FORMAT)
                .put(kind)
                .putLong(journalId);
    }

    private static byte[] segmentKey(long journalId, Slice.Name slice, long firstOrdinal) {
        return keyPrefix(SEGMENT, journalId, 3 * Long.BYTES)
                .putLong(slice.index())
                .putLong(slice.id())
                .putLong(firstOrdinal)
                .array();
    }

    private static ByteBuffer body(Segment segment) {
        int end = Long.BYTES + segment.fingerprints().remaining() * BYTES_PER_ITEM;
        ByteBuffer body = ByteBuffer.allocate(end).putLong(segment.plannedItems());
        body.asLongBuffer().put(segment.fingerprints().duplicate());
        return body.position(end);
    }

    private static Segment segment(ByteBuffer name, ByteBuffer body) {
        var segment = new Segment(
                new Slice.Name(name.getLong(), name.getLong()), name.getLong(), body.getLong(), body.asLongBuffer());
        int items = segment.fingerprints().remaining();
        if (body.remaining() % BYTES_PER_ITEM != 0
                || items < 1
                || items > MOST_SEGMENT_ITEMS
                || !isCount(segment.slice().id())
                || !isCount(segment.firstOrdinal())
                || !isCount(segment.plannedItems())) {
            throw damaged("is not a possible segment");
        }
        return segment;
    }

    private static ByteBuffer body(Manifest manifest) {
        var settings = manifest.settings().settings();
        int textBytes = settings.entrySet().stream()
                .mapToInt(setting -> mostBytes(setting.getKey()) + mostBytes(setting.getValue()))
                .sum();
        ByteBuffer body = ByteBuffer.allocate(3 * Long.BYTES + 2 * Integer.BYTES + textBytes)
                .putLong(manifest.nextSliceId())
                .putLong(manifest.firstSliceKept())
                .putLong(manifest.forgottenBefore())
                .putInt(manifest.settings().seed())
                .putInt(settings.size());
        settings.forEach((name, value) -> putText(putText(body, name), value));
        return body;
    }

    private static Manifest manifest(ByteBuffer body) {
        long nextSliceId = body.getLong();
        long firstSliceKept = body.getLong();
        long forgottenBefore = body.getLong();
        int seed = body.getInt();
        var settings = new HashMap<String, String>();
        for (int left = body.getInt(); left > 0; left--) {
            settings.put(text(body), text(body));
        }
        return new Manifest(new Descriptor(settings, seed), nextSliceId, firstSliceKept, forgottenBefore);
    }

    private static ByteBuffer body(List<InFlight.Range> ranges) {
        int rangeBytes = ranges.stream()
                .mapToInt(range -> mostBytes(range.topic()) + 2 * Long.BYTES)
                .sum();
        ByteBuffer body = ByteBuffer.allocate(Integer.BYTES + rangeBytes).putInt(ranges.size());
        ranges.forEach(
                range -> putText(body, range.topic()).putLong(range.first()).putLong(range.last()));
        return body;
    }

    private static InFlight inFlight(ByteBuffer body) {
        var ranges = new ArrayList<InFlight.Range>();
        for (int left = body.getInt(); left > 0; left--) {
            ranges.add(new InFlight.Range(text(body), body.getLong(), body.getLong()));
        }
        return new InFlight(List.copyOf(ranges));
    }

    private static int mostBytes(String text) {
        return Integer.BYTES + 3 * text.length();
    }

    private static ByteBuffer putText(ByteBuffer body, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return body.putInt(bytes.length).put(bytes);
    }

    private static String text(ByteBuffer body) {
        int length = body.getInt();
        if (length < 0 || length > body.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        body.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static boolean isCount(long number) {
        return number >= 0 && number < MOST_ITEMS;
    }

    private static int checksum(byte[] key, byte[] body, int bodyLength) {
        var crc = new CRC32C();
        crc.update(key);
        crc.update(body, 0, bodyLength);
        return (int) crc.getValue();
    }

    private static UnreadableStateException damaged(String fault) {
        return UnreadableStateException.damaged("a changelog record that " + fault);
    }
}
