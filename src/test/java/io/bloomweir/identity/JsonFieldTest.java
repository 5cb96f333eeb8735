package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.bytes;
import static io.bloomweir.identity.Texts.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFieldTest {
    /// Stored filters hold hashes of these outputs, so none may change.
    @ParameterizedTest
    @CsvFileSource(
            resources = "/pinned/format-1/json-fields.tsv",
            delimiter = '\t',
            quoteCharacter = '`',
            nullValues = "unidentified")
    void givesWhatTheFirstReleaseGave(String pointer, String json, String expected) {
        assertThat(find(pointer, bytes(json))).isEqualTo(expected);
    }

    @Test
    void aDocumentThatWasCutShortHasNoField() {
        byte[] json = bytes("{\"id\":12345,\"rest\":[true,\"é\\n\",{}]}");
        for (int length = 0; length < json.length; length++) {
            assertThat(JsonField.of("/id").find(json, 0, length)).isNull();
        }
        assertThat(find("/id", json)).isEqualTo("12345");
    }

    @Test
    void readsOnlyUtf8WithOrWithoutItsMark() {
        assertThat(find("/id", bytes("\uFEFF\r\n{\"id\":7}\r\n"))).isEqualTo("7");
        assertThat(find("/id", "{\"id\":7}".getBytes(UTF_16))).isNull();
        // Latin-1, an overlong slash, and a surrogate written as if it were a character.
        for (String id : List.of("é", "\u00C0\u00AF", "\u00ED\u00A0\u0080")) {
            assertThat(find("/id", ("{\"id\":\"" + id + "\"}").getBytes(ISO_8859_1)))
                    .isNull();
        }
    }

    @Test
    void nestingEndsAtAThousand() {
        assertThat(find("/id", nested(999))).isEqualTo("7");
        assertThat(find("/id", nested(1000))).isNull();
        assertThat(find("/id", nested(1_000_000))).isNull();
        assertThat(find("/0".repeat(1000), bytes("[".repeat(1000) + "7" + "]".repeat(1000))))
                .isEqualTo("7");
    }

    @Test
    void documentsEndAt64Mebibytes() {
        byte[] json = new byte[(64 << 20) + 1];
        Arrays.fill(json, (byte) ' ');
        System.arraycopy(bytes("[7]"), 0, json, 0, 3);
        assertThat(JsonField.of("/0").find(json, 0, json.length - 1)).isEqualTo(bytes("7"));
        assertThat(JsonField.of("/0").find(json, 0, json.length)).isNull();
    }

    @Test
    void longNumbersAndNamesHaveNoLimitOfTheirOwn() {
        String digits = "9".repeat(100_000);
        for (String name : List.of("id", "\\u0069d")) {
            assertThat(find("/id", bytes("{\"" + digits + "\":0,\"" + name + "\":" + digits + "}")))
                    .isEqualTo(digits);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id", "$.id", "user.id", "/a~", "/a~2", "/~~01"})
    void refusesAMalformedPointer(String pointer) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> JsonField.of(pointer))
                .withMessageContaining("JSON pointer '" + pointer + "'");
    }

    @Test
    void theQuickPathAgreesWithJacksonOnDamagedDocuments() {
        var samples = List.of(
                "{\"id\":\"4f1c-77aa-0b3e-9d21\",\"a\":[1,{\"id\":-2.50e+3}],\"b\":null}",
                "{ \"note\" : \"a \\\"b\\\" \\u00e9 é\" , \"a\" : [ true , { \"id\" : false } ] , \"id\" : 10 }",
                "{\"a\":{\"1\":{\"id\":\"x\"},\"\\n\":[[],{}]},\"id\":0}",
                "[{\"id\":1},\"é😀\"]",
                "{\"id\":\"a\\/b\\ud83d\\ude00\",\"b\":\"é\"}");
        var pieces = List.of(
                "{ } [ ] , : \" \\ \\\\ \\\" \\u \\ud83d \\u0069 0 1 - + . e E null true \"id\":3, \"a\":[], é \t \n"
                        .split(" "));
        List<JsonStep[]> pointers = Stream.of("id", "a/1/id", "a/0", "1", "b")
                .map(path -> Stream.of(path.split("/")).map(JsonStep::new).toArray(JsonStep[]::new))
                .toList();
        var random = new SplittableRandom(13);
        int found = 0;
        for (int round = 0; round < 2 * NormaliserFuzzTest.ROUNDS; round++) {
            byte[] json = Texts.mutant(random, samples, pieces);
            JsonStep[] steps = Texts.pick(random, pointers);
            byte[] parsed = JsonParse.find(steps, json, 0, json.length);
            byte[] scanned = JsonScan.find(steps, Texts.padded(random, json), 3, 3 + json.length);
            assertArrayEquals(scanned, JsonScan.find(steps, json, 0, json.length), () -> text(json));
            if (scanned != null) {
                assertArrayEquals(parsed == null ? new byte[0] : parsed, scanned, () -> text(json));
                found += scanned.length > 0 ? 1 : 0;
            }
        }
        assertThat(found).isGreaterThan(NormaliserFuzzTest.ROUNDS / 5);
    }

    private static byte[] nested(int arrays) {
        return bytes("{\"id\":7,\"deep\":" + "[".repeat(arrays) + "]".repeat(arrays) + "}");
    }

    private static String find(String pointer, byte[] json) {
        return text(JsonField.of(pointer).find(json, 0, json.length));
    }
}
