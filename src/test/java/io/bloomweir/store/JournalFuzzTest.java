package io.bloomweir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bloomweir.filter.MemoryCapException;
import io.bloomweir.filter.Slice;
import io.bloomweir.filter.Window;
import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.Manifest;
import io.bloomweir.store.JournalEntry.Segment;
import io.bloomweir.testing.Damage;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.apache.kafka.streams.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class JournalFuzzTest {
    static final List<JournalEntry> ENTRIES = List.of(
            new Segment(new Slice.Name(7, 3), 100, 5000, LongBuffer.wrap(new long[] {1, -2, Long.MAX_VALUE})),
            new Manifest(MemoryJournal.DESCRIPTOR, 9, -4, 2),
            new InFlight(List.of(new InFlight.Range("clicks", 10, 20), new InFlight.Range("views", 0, 0))));

    @ParameterizedTest
    @FieldSource("ENTRIES")
    void anyDamageIsRefused(JournalEntry entry) {
        var random = new SplittableRandom(41);
        byte[] key = Journal.key(99, entry);
        byte[] value = Journal.value(key, entry);
        assertThat(Journal.decode(key, value)).isEqualTo(entry);

        for (int i = 0; i < 2000; i++) {
            var record = i % 2 == 0
                    ? KeyValue.pair(Damage.of(key, random), value)
                    : KeyValue.pair(key, Damage.of(value, random));

            assertThatThrownBy(() -> new MemoryJournal(null, List.of(record)))
                    .isInstanceOf(UnreadableStateException.class);
        }
    }

    /// Behind a checksum that fits, the reader's own checks and the memory budget are all that is left.
    @ParameterizedTest
    @FieldSource("ENTRIES")
    void damageBehindAValidChecksumIsAppliedOrRefusedWithinTheBudget(JournalEntry entry) {
        var random = new SplittableRandom(41);
        byte[] soundKey = Journal.key(99, entry);
        byte[] soundValue = Journal.value(soundKey, entry);
        byte[] soundBody = Arrays.copyOf(soundValue, soundValue.length - Integer.BYTES);
        int refused = 0;
        for (int i = 0; i < 1000; i++) {
            byte[] key = i % 2 == 0 ? Damage.of(soundKey, random) : soundKey;
            byte[] body = i % 2 == 0 ? soundBody : Damage.of(soundBody, random);
            var crc = new CRC32C();
            crc.update(key);
            crc.update(body);
            byte[] value = ByteBuffer.allocate(body.length + Integer.BYTES)
                    .put(body)
                    .putInt((int) crc.getValue())
                    .array();
            var reader = new MemoryJournal(new Window(Duration.ofHours(1)), List.of());

            Throwable refusal = catchThrowable(() -> reader.follow(List.of(KeyValue.pair(key, value))));

            reader.state.close();
            if (refusal != null) {
                refused++;
                assertThat(refusal)
                        .isInstanceOfAny(
                                IllegalStateException.class, IllegalArgumentException.class, MemoryCapException.class)
                        .message()
                        .isNotBlank();
            }
            assertThat(reader.budget.used()).isZero();
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aLaterFormatIsNamed() {
        byte[] key = Journal.key(99, ENTRIES.getFirst());
        key[0] = 2;

        assertThatThrownBy(() -> Journal.journalId(key)).hasMessageContaining("format 2");
    }
}
