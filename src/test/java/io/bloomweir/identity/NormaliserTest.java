package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.bytes;
import static io.bloomweir.identity.Texts.normal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NormaliserTest {
    /// Stored filters hold hashes of these outputs. If one changes, the rule needs a new version, not a new line here.
    @ParameterizedTest
    @CsvFileSource(
            resources = "/pinned/format-1/normalisers.tsv",
            delimiter = '\t',
            quoteCharacter = '`',
            nullValues = "unidentified")
    void givesWhatTheFirstReleaseGave(String descriptor, String item, String expected) {
        assertThat(normal(Normaliser.fromDescriptor(descriptor), item)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exact", "url", "email", "email-case-sensitive", "url,email", "email,url,exact"})
    void namesAndDescriptorsReadBack(String names) {
        Normaliser normaliser = Normaliser.parse(names);
        assertThat(normaliser.names()).isEqualTo(names);
        assertThat(Normaliser.fromDescriptor(normaliser.descriptor()))
                .isEqualTo(normaliser)
                .hasSameHashCodeAs(normaliser);
        assertThat(normaliser.apply(new byte[0])).isNull();
    }

    @Test
    void namesMayHaveSpacesAndCapitals() {
        assertThat(Normaliser.parse("URL, email"))
                .isEqualTo(Normaliser.URL.or(Normaliser.EMAIL))
                .isNotEqualTo(Normaliser.EMAIL.or(Normaliser.URL));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            uri | 'uri' is unknown; give exact, url, email or email-case-sensitive
            url, | '' is unknown
            exact,url | 'url' would never be tried
            exact,url | put exact last
            url,url | 'url' would never be tried
            email,email-case-sensitive | 'email-case-sensitive' would never be tried
            """)
    void refusesBadNames(String names, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Normaliser.parse(names))
                .withMessageContaining(message);
    }

    @Test
    void refusesAVersionThatItDoesNotHave() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Normaliser.fromDescriptor("url/2"))
                .withMessageContaining("'url/2'");
    }

    @Test
    void bytesThatAreNotUtf8AreOnlyEverComparedExactly() {
        for (String item : List.of("https://example.com/café", "https://example.com/#café", "josé@example.com")) {
            byte[] latin1 = item.getBytes(ISO_8859_1);
            assertThat(Normaliser.parse("url,email").apply(latin1)).isNull();
            assertThat(Normaliser.parse("url,email,exact").apply(latin1)).isEqualTo(latin1);
        }
    }

    @Test
    void controlCharactersAreTrimmedFromTheEndsAndRefusedInside() {
        assertThat(normal(Normaliser.URL, "\thttps://example.com/a\r\n")).isEqualTo("https://example.com/a");
        assertThat(normal(Normaliser.EMAIL, "\ta@example.com\r\n")).isEqualTo("a@example.com");
        assertThat(normal(Normaliser.URL, "https://example.com/a\fb")).isNull();
        assertThat(normal(Normaliser.URL, "https://example.com/a#x\nhttps://example.com/b"))
                .isNull();
        assertThat(normal(Normaliser.EMAIL, "a\0b@example.com")).isNull();
    }

    @Test
    void anItemThatIsAlreadyNormalIsNotCopied() {
        for (String item : List.of("https://example.com/a.html?q=a%20b", "example.com/a", "a.b+c@example.com")) {
            byte[] bytes = bytes(item);
            assertThat(Normaliser.parse("url,email").apply(bytes)).isSameAs(bytes);
        }
        byte[] withFragment = bytes("https://example.com/a#top");
        assertThat(Normaliser.parse("email,url").normalLength(withFragment, 0, withFragment.length))
                .isEqualTo("https://example.com/a".length());
    }

    @Test
    void urlsEndAtTwoMebibytesBeforeAndAfterEscaping() {
        String longest = "https://example.com/" + "a".repeat((2 << 20) - 20);
        assertThat(Normaliser.URL.apply(bytes(longest))).hasSize(2 << 20);
        assertThat(Normaliser.URL.apply(bytes(longest + "a"))).isNull();
        assertThat(Normaliser.URL.apply(bytes(longest.replace("/a", "/ ")))).isNull();
        assertThat(normal(Normaliser.URL, "https://" + "a".repeat(255) + "/")).isNotNull();
        assertThat(normal(Normaliser.URL, "https://" + "a".repeat(256) + "/")).isNull();
    }

    @Test
    void addressesEndAt320BytesOr4096WithTheirName() {
        String longest = "a".repeat(308) + "@example.com";
        assertThat(normal(Normaliser.EMAIL, longest)).isEqualTo(longest);
        assertThat(normal(Normaliser.EMAIL, "a" + longest)).isNull();
        assertThat(normal(Normaliser.EMAIL, "n".repeat(4081) + "<a@example.com>"))
                .isEqualTo("a@example.com");
        assertThat(normal(Normaliser.EMAIL, "n".repeat(4082) + "<a@example.com>"))
                .isNull();
    }

    /// Regular expressions that recurse or backtrack would overflow the stack on these, or never end.
    @ParameterizedTest
    @ValueSource(strings = {"a.", "@", "a@", "/..", "%", "%41", "\"a\"", "\\\"", "<", "ü", "1", ":"})
    void survivesLongRepeats(String piece) {
        for (int length : new int[] {4000, 100_000}) {
            String run = piece.repeat(length / bytes(piece).length);
            for (String item : List.of(run, "https://" + run, "HTTP://h/" + run, run + "@h", run + "<a@h>")) {
                Normaliser any = Normaliser.parse("url,email,exact");
                byte[] once = any.apply(bytes(item));
                assertThat(any.apply(once)).isEqualTo(once);
            }
        }
    }
}
