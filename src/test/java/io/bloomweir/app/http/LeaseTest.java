package io.bloomweir.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private final Lease lease = new Lease(Duration.ofNanos(45), 0);

    @Test
    void lastsWhileHeartbeatsAreAnsweredAndOneSessionLonger() {
        for (int now = 1; now <= 300; now++) {
            lease.sample(Math.min(now / 3, 50), false, now);
            assertThat(lease.isHeld(now)).as("at %d", now).isEqualTo(now < 149 + 45);
        }
    }

    @Test
    void afterAFreezeNeitherAnOldAnswerNorTheFirstNewOneRenewsIt() {
        lease.sample(1, false, 1);
        assertThat(lease.isHeld(100)).isFalse();
        lease.sample(2, false, 100); // answered before the freeze
        assertThat(lease.isHeld(100)).isFalse();
        lease.sample(3, false, 101); // may say that the member is unknown
        assertThat(lease.isHeld(101)).isFalse();
        lease.sample(4, false, 104);
        assertThat(lease.isHeld(104)).isTrue();
    }

    @Test
    void aLongRebalanceWithoutHeartbeatsDoesNotEndIt() {
        lease.sample(0, true, 99);
        lease.sample(0, true, 100);
        assertThat(lease.isHeld(101)).isTrue();
    }
}
