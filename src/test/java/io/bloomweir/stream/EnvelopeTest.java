package io.bloomweir.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomweir.store.UnreadableStateException;
import io.bloomweir.testing.Damage;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    private final SplittableRandom random = new SplittableRandom(41);

    @Test
    void everyShapeComesBackAsItWent() {
        for (int i = 0; i < 500; i++) {
            Envelope envelope = randomEnvelope();

            assertThat(Envelope.decode(envelope.encode()))
                    .usingRecursiveComparison()
                    .isEqualTo(envelope);
        }
    }

    @Test
    void theUsualOneTakesFourteenBytes() {
        var envelope = new Envelope(Kind.ITEM, 1, 2, Envelope.NO_SOURCE, Origin.NONE, Envelope.NO_TIMESTAMP, null);

        assertThat(envelope.encode()).hasSize(14);
    }

    /// Kafka's own checksum covers an envelope, as it does the key inside, so only its structure is checked.
    @Test
    void damagedBytesAreRefusedOrReadAsTheyStand() {
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] damaged = Damage.of(randomEnvelope().encode(), random);
            try {
                Envelope read = Envelope.decode(damaged);
                assertThat(read.timestamp()).isGreaterThanOrEqualTo(Envelope.NO_TIMESTAMP);
                assertThat(damaged).endsWith(read.key() == null || read.key().length == 0 ? damaged : read.key());
            } catch (UnreadableStateException _) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void foreignKeysAreRefusedByName() {
        assertThatThrownBy(() -> Envelope.decode(null)).hasMessageContaining("no envelope");
        assertThatThrownBy(() -> Envelope.decode(new byte[] {2, 0})).hasMessageContaining("format 2");
    }

    private Envelope randomEnvelope() {
        Kind kind = Kind.of(random.nextInt(4));
        byte[] key = new byte[random.nextInt(20)];
        random.nextBytes(key);
        return new Envelope(
                kind,
                random.nextInt(),
                kind.hasFingerprint() ? random.nextLong() : 0,
                random.nextBoolean() ? Envelope.NO_SOURCE : random.nextInt() | 1,
                random.nextBoolean() ? Origin.NONE : new Origin("t".repeat(random.nextInt(1, 250)), 3, 1L << 40),
                random.nextBoolean() ? Envelope.NO_TIMESTAMP : random.nextLong(Long.MAX_VALUE),
                random.nextBoolean() ? null : key);
    }
}
