package io.bloomweir.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.store.JournalEntry.InFlight;
import io.bloomweir.store.JournalEntry.InFlight.Range;
import java.util.List;
import org.junit.jupiter.api.Test;

class InFlightInputTest {
    private static final InFlight AT_CRASH = new InFlight(List.of(new Range("in", 10, 20)));

    @Test
    void onlyWhatWasInFlightIsInDoubt() {
        var input = new InFlightInput(AT_CRASH, false);

        assertThat(input.read("in", 9)).isFalse();
        assertThat(input.read("in", 10)).isTrue();
        assertThat(input.read("other", 15)).isFalse();
        assertThat(input.read("in", 20)).isTrue();
        assertThat(input.read("in", 21)).isFalse();
    }

    @Test
    void aSecondCrashDuringTheReplayKeepsTheRestInDoubt() {
        var first = new InFlightInput(AT_CRASH, false);
        first.read("in", 10);
        first.committed();
        first.read("in", 11);

        assertThat(new InFlightInput(first.entry(), false).read("in", 20)).isTrue();
    }

    @Test
    void aCommitPastTheRangeEndsTheDoubt() {
        var input = new InFlightInput(AT_CRASH, false);
        input.read("in", 20);
        input.committed();
        input.read("in", 21);
        input.read("in", 22);

        assertThat(input.entry().ranges()).containsExactly(new Range("in", 21, 22));
    }

    @Test
    void aSwitchToExactlyOnceFinishesTheReplayAndAddsNoDoubt() {
        var input = new InFlightInput(AT_CRASH, true);

        assertThat(input.read("in", 19)).isTrue();
        assertThat(input.entry()).isEqualTo(AT_CRASH);
        assertThat(input.read("in", 21)).isFalse();
        assertThat(input.entry()).isEqualTo(InFlight.NONE);
    }
}
