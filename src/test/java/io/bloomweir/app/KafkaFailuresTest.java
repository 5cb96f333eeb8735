package io.bloomweir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Set;
import org.apache.kafka.clients.consumer.internals.AutoOffsetResetStrategy;
import org.apache.kafka.clients.consumer.internals.SubscriptionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class KafkaFailuresTest {
    @Test
    void aTimeOutPassesAndARefusalDoesNot() {
        assertThat(KafkaFailures.isPassing(new StreamsException(new TimeoutException())))
                .isTrue();
        assertThat(KafkaFailures.isPassing(new StreamsException(new RecordTooLargeException())))
                .isFalse();
    }

    @Test
    void theConsumersRaceOverAPositionPasses() {
        var partition = new TopicPartition("in", 0);
        var positions = new SubscriptionState(new LogContext(), AutoOffsetResetStrategy.EARLIEST);
        positions.assignFromUser(Set.of(partition));

        Throwable race = catchThrowable(() -> positions.position(partition, null));

        assertThat(KafkaFailures.isPassing(new StreamsException(race))).isTrue();
        assertThat(KafkaFailures.isPassing(new IllegalStateException(race.getMessage())))
                .isFalse();
    }
}
