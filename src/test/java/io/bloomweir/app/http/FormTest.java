package io.bloomweir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormTest {
    private static final List<String> FIELDS = List.of("item");

    @Test
    void itemsAreExactBytesInOrder() {
        assertThat(Form.parse("item=caf%C3%A9+%2B=&item=&item=%FF%00", FIELDS).all("item"))
                .containsExactly("café +=".getBytes(UTF_8), new byte[0], new byte[] {-1, 0});
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"item=https://a.example/?x=1&secret=2", "item=a&secret", "item=a&", "item=100%secret", "secret"})
    void anUnescapedItemIsRefusedAndNotRepeated(String body) {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> Form.parse(body, FIELDS))
                .withMessageContaining("--data-urlencode")
                .withMessageNotContaining("secret");
    }

    @Test
    void theNumberOfFieldsIsBounded() {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> Form.parse("item=&".repeat(100) + "item=", FIELDS))
                .withMessageContaining("over 100 fields");
    }
}
