package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.bytes;
import static io.bloomweir.identity.Texts.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentityTest {
    private record Click(String url, String email) {}

    private final Headers headers = new RecordHeaders();
    private final Identity<String, String> keyAndValue =
            Identity.<String, String>key().and(Identity.value());

    @Test
    void theSameTextIsTheSameIdentityWhereverItComesFrom() {
        headers.add("id", bytes("earlier")).add("id", bytes("7"));
        assertThat(List.of(
                        Identity.key().bytesOf("7", null, headers),
                        Identity.value().bytesOf(null, bytes("7"), headers),
                        Identity.header("id").bytesOf(null, "v", headers),
                        Identity.json("/id").bytesOf(null, "{\"id\":7}", headers),
                        Identity.json("/id").bytesOf(null, bytes("{\"id\":\"7\"}"), headers),
                        Identity.of((_, _) -> 7).bytesOf(null, "v", headers)))
                .containsOnly(bytes("7"));
    }

    @Test
    void takesTextBytesWholeNumbersAndUuids() {
        ByteBuffer buffer = ByteBuffer.wrap(bytes("x-7x"), 1, 2);
        for (Object part : List.of(
                CharBuffer.wrap("-7"),
                (byte) -7,
                (short) -7,
                -7,
                -7L,
                BigInteger.valueOf(-7),
                Bytes.wrap(bytes("-7")),
                buffer)) {
            assertThat(text(Identity.value().bytesOf(null, part, headers))).isEqualTo("-7");
        }
        assertThat(buffer.remaining()).as("the buffer is not consumed").isEqualTo(2);
        assertThat(text(Identity.value().bytesOf(null, new UUID(1, 255), headers)))
                .isEqualTo("00000000-0000-0001-0000-0000000000ff");
    }

    @Test
    void refusesOtherTypesWithoutShowingThem() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Identity.value().bytesOf(null, new Click("private", "private"), headers))
                .withMessageContainingAll("the record value", "Click", "Identity.of")
                .withMessageNotContaining("private");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Identity.of((_, _) -> 1.5).bytesOf(null, "v", headers))
                .withMessageContaining("java.lang.Double");
    }

    @Test
    void aPartThatIsNullMissingEmptyOrUnparseableLeavesTheRecordUnidentified() {
        headers.add("null", null).add("empty", new byte[0]);
        for (Identity<String, String> part : List.<Identity<String, String>>of(
                Identity.key(),
                Identity.header("absent"),
                Identity.header("null"),
                Identity.header("empty"),
                Identity.json("/id"),
                Identity.of((_, _) -> null),
                Identity.of((_, _) -> ""),
                Identity.url((_, value) -> value))) {
            assertThat(part.bytesOf(null, "N/A", headers)).as("%s", part).isNull();
            assertThat(Identity.<String, String>value().and(part).bytesOf(null, "N/A", headers))
                    .as("%s", part)
                    .isNull();
        }
    }

    @Test
    void halfASurrogatePairIsNotAQuestionMark() {
        assertThat(Identity.value().bytesOf(null, "a\uD83D", headers)).isNull();
        assertThat(Identity.value().bytesOf(null, "a?😀", headers)).isEqualTo(bytes("a?😀"));
    }

    @Test
    void functionsSeeTypedRecordsButNoTombstones() {
        var click = new Click("HTTP://Example.com", "Kim@Example.com");
        var url = Identity.<String, Click>url((_, value) -> value.url());
        assertThat(text(url.bytesOf(null, click, headers))).isEqualTo("http://example.com/");
        assertThat(url.bytesOf("k", null, headers)).isNull();
        assertThat(text(Identity.<String, Click>email((_, value) -> value.email())
                        .bytesOf(null, click, headers)))
                .isEqualTo("kim@example.com");
        assertThat(text(Identity.<String, Click>emailCaseSensitive((_, value) -> value.email())
                        .bytesOf(null, click, headers)))
                .isEqualTo("Kim@example.com");
    }

    @ParameterizedTest
    @CsvSource({"ab, c, a, bc", "a#b, c, a, b#c", "1, 23, 12, 3", "a, b, b, a"})
    void compositesKeepTheirPartsApart(String key, String value, String otherKey, String otherValue) {
        assertThat(keyAndValue.bytesOf(key, value, headers))
                .isNotEqualTo(keyAndValue.bytesOf(otherKey, otherValue, headers));
    }

    @Test
    void whatIsStoredIsWhatTheFirstReleaseStored() {
        assertThat(HexFormat.of().formatHex(keyAndValue.bytesOf("ab", "c", headers)))
                .isEqualTo("00000002" + "6162" + "00000001" + "63");
        var identity = Identity.parse(List.of("KEY", "value", "header:a:b", "json:/Id"))
                .and(Identity.url((_, value) -> value));
        assertThat(identity.sources()).isEqualTo("key + value + header:a:b + json:/Id + function");
        assertThat(identity.normalisers()).isEqualTo("exact/1 + exact/1 + exact/1 + exact/1 + url/1");
        assertThat(Identity.parse(List.of()).sources()).isEqualTo("value");
    }

    @Test
    void aNormaliserAppliesToEveryPartAndLeavesTheOriginalAlone() {
        var addresses = keyAndValue.as(Normaliser.EMAIL);
        assertThat(addresses.bytesOf("A@x.example", "B <b@X.example>", headers))
                .isEqualTo(keyAndValue.bytesOf("a@x.example", "b@x.example", headers));
        assertThat(keyAndValue.normalisers()).isEqualTo("exact/1 + exact/1");
    }

    @Test
    void partsGivenByThemselvesMatchTheRecordTheyCameFrom() {
        var addresses = keyAndValue.as(Normaliser.EMAIL);
        List<byte[]> parts = addresses.partsOf("A@x.example", "B@x.example", headers);
        assertThat(parts).containsExactly(bytes("A@x.example"), bytes("B@x.example"));
        assertThat(addresses.bytesOf(parts)).isEqualTo(addresses.bytesOf("a@x.example", "b@x.example", headers));
        assertThat(Identity.value().bytesOf(List.of(bytes("a")))).isEqualTo(bytes("a"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> addresses.bytesOf(parts.subList(0, 1)))
                .withMessageContaining("'key + value' has 2 parts, not 1");
    }

    @Test
    void theKeyIsNormalisedForRoutingOnlyWhenItIsAPart() {
        var identity = Identity.<String, String>value()
                .and(Identity.<String, String>key().as(Normaliser.EMAIL));
        assertThat(identity.keyPart()).isEqualTo(1);
        assertThat(text(identity.normalisedKey("Kim@Example.com"))).isEqualTo("kim@example.com");
        assertThat(identity.normalisedKey("N/A")).isNull();
        assertThat(Identity.value().keyPart()).isEqualTo(-1);
        assertThat(Identity.value().normalisedKey("k")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id | identity 'id' is unknown; give value, key, header:NAME or json:/pointer
            json | identity 'json' is unknown
            key:/id | identity 'key:/id' is unknown
            header: | names no header
            json:id | JSON pointer 'id' does not start with a slash
            """)
    void refusesMalformedWords(String word, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Identity.parse(List.of(word)))
                .withMessageContaining(message);
    }
}
