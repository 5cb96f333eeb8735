package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/// On damaged items nothing throws, the quick path agrees with the definition, and a second pass changes nothing.
/// `-Dfuzz.rounds=N` runs it for longer.
class NormaliserFuzzTest {
    static final int ROUNDS = Integer.getInteger("fuzz.rounds", 30_000);

    private static final List<String> SAMPLES = List.of(
            "https://www.example.com/docs/a.html?q=1&r=a%20b#top",
            "http://example.com/a/b/c",
            "https://a.b/#/route",
            "https://example.com",
            "http://localhost:6553/a",
            "www.example.com/a",
            "a.b",
            "http://u:p@[::1]:8080/",
            "ftp://example.com/a",
            "first.last+tag@mail.example.com",
            "a@b",
            "\"a b\"@example.com",
            "Name <a@example.com>");
    private static final List<String> PIECES = List.of("""
            .|..|/|/.|/..|//|\\|?|#|#/|#!|%|%2|%2e|%2F|%7C|%7c|%41|%34|%25|:|:80|:443|@|<|>|"|'|[|]|-|A|1|xn--|\
            é|É|ß|。|／|１|\u0301|😀|\t| |\u00AD""".split("\\|"));

    @Test
    void url() {
        fuzz(Normaliser.URL, item -> Urls.normalise(item, 0, item.length));
    }

    @Test
    void email() {
        fuzz(Normaliser.EMAIL, item -> Emails.normalise(item, 0, item.length, true));
    }

    @Test
    void emailCaseSensitive() {
        fuzz(Normaliser.EMAIL_CASE_SENSITIVE, item -> Emails.normalise(item, 0, item.length, false));
    }

    private static void fuzz(Normaliser normaliser, UnaryOperator<byte[]> definition) {
        var random = new SplittableRandom(11);
        int quick = 0;
        int slow = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] item = Texts.mutant(random, SAMPLES, PIECES);
            byte[] padded = Texts.padded(random, item);
            byte[] normal = definition.apply(item);
            assertArrayEquals(normal, normaliser.apply(item), () -> text(item));
            assertArrayEquals(normal, normaliser.apply(padded, 3, item.length), () -> text(padded));
            if (normal != null) {
                assertArrayEquals(normal, definition.apply(normal), () -> "second pass of " + text(item));
                if (normaliser.normalLength(padded, 3, item.length) > 0) {
                    quick++;
                } else {
                    slow++;
                }
            }
        }
        assertThat(Math.min(quick, slow)).as("items on the rarer path").isGreaterThan(ROUNDS / 50);
    }
}
