package io.bloomweir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.bloomweir.identity.Normaliser;
import io.bloomweir.testing.Damage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StoredSettingsTest {
    private static final StoredSettings SETTINGS = new StoredSettings(
            new Comparison(
                    List.of("key", "json:/café"), Normaliser.parse("url,email"), Optional.of(Duration.ofDays(7))),
            12,
            true,
            -123_456_789);

    /// Never change this sample: a new format gets a new one.
    @Test
    void opensTheRecordOfFormat1() throws IOException {
        try (var pinned = getClass().getResourceAsStream("/pinned/format-1/settings.record")) {
            assertThat(StoredSettings.decode(pinned.readAllBytes())).isEqualTo(SETTINGS);
        }
    }

    @Test
    void everyDamagedRecordIsRefused() {
        var random = new SplittableRandom(41);
        byte[] sound = SETTINGS.encode();
        assertThat(StoredSettings.decode(sound)).isEqualTo(SETTINGS);

        for (int i = 0; i < 5000; i++) {
            byte[] damaged = Damage.of(sound, random);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> StoredSettings.decode(damaged))
                    .withMessageContaining("another program");
        }
    }

    @Test
    void theSeedIsNeverShown() {
        assertThat(SETTINGS.toString()).doesNotContain("123456789");
    }
}
