package io.bloomweir.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryBudgetTest {
    private static final long GIB = 1L << 30;

    @Test
    void theDefaultLeavesRoomForTheHeapAndTheJvm() {
        assertThat(MemoryBudget.capFor(4 * GIB, GIB)).isBetween(2 * GIB, 11 * GIB / 4);
        assertThat(MemoryBudget.capFor(4 * GIB, 8 * GIB)).isEqualTo(GIB / 2);
    }

    @Test
    void refusesWhatCouldNeverFit() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new MemoryBudget(GIB).requireRoomFor(3 * GIB))
                .withMessageContainingAll("need 3.0 GiB", "max memory is 1.0 GiB");
        assertThatIllegalArgumentException().isThrownBy(() -> new MemoryBudget(0));
    }

    @Test
    void threadsTogetherGetExactlyTheCap() {
        var budget = new MemoryBudget(3000);
        long granted = IntStream.range(0, 2000)
                .parallel()
                .filter(_ -> reserves(budget, 3))
                .count();
        assertThat(granted).isEqualTo(1000);
        assertThat(budget.used()).isEqualTo(3000);
    }

    private static boolean reserves(MemoryBudget budget, long bytes) {
        try {
            budget.reserve(bytes);
            return true;
        } catch (MemoryCapException _) {
            return false;
        }
    }

    @Test
    void memoryThatTheSystemRefusesIsNotCounted() {
        var budget = new MemoryBudget(Long.MAX_VALUE);
        assertThatThrownBy(() -> new OffHeap(1L << 60, budget))
                .isInstanceOf(MemoryCapException.class)
                .hasMessageContaining("refused 1.0 EiB");
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 0 B", "1023, 1023 B", "1536, 1.5 KiB", "1048575, 1.0 MiB", "9223372036854775807, 8.0 EiB"})
    void formatsSizes(long bytes, String text) {
        assertThat(ByteSizes.format(bytes)).isEqualTo(text);
    }
}
