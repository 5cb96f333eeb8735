package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.bytes;
import static io.bloomweir.identity.Texts.normal;
import static io.bloomweir.identity.Texts.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.bloomweir.testing.RealData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/// The normalisers against labelled pairs, the WHATWG and is_email test suites, and real URLs.
class OraclesTest {
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

    @Test
    void urlPairsComeOutAsLabelled() throws IOException {
        for (String[] pair : pairs("oracles/url-pairs.tsv")) {
            assertPair(Normaliser.URL, pair, pair[0].equals("same"));
        }
    }

    @Test
    void emailPairsComeOutAsLabelled() throws IOException {
        for (String[] pair : pairs("oracles/email-pairs.tsv")) {
            assertPair(Normaliser.EMAIL, pair, !pair[0].equals("different"));
            assertPair(Normaliser.EMAIL_CASE_SENSITIVE, pair, pair[0].equals("same"));
        }
    }

    /// Both a case's input and the URL that it parses to are spellings of its resource. An input that is relative to a
    /// base has none of its own, and one that fails to parse may equal no URL that does.
    @Test
    void urlsThatWhatwgKeepsApartStayApart() throws IOException {
        Map<String, Set<String>> resourcesByIdentity = new HashMap<>();
        for (Map<String, String> example : whatwgCases()) {
            String input = example.get("input");
            String href = example.get("href");
            assertSteady(input);
            var spellings = new ArrayList<String>();
            if (example.get("base") == null || input.strip().matches("(?is)https?://.*")) {
                spellings.add(input);
            }
            if (href != null) {
                assertSteady(href);
                spellings.add(href);
            }
            for (String spelling : spellings) {
                byte[] identity = Identity.value().as(Normaliser.URL).bytesOf(null, spelling, null);
                if (identity != null) {
                    resourcesByIdentity
                            .computeIfAbsent(text(identity), _ -> new TreeSet<>())
                            .add(href == null ? "no URL: " + input.trim() : underOurRules(href));
                }
            }
        }
        assertThat(resourcesByIdentity).hasSizeGreaterThan(400);
        assertThat(resourcesByIdentity.values())
                .filteredOn(all -> all.size() > 1)
                .isEmpty();
    }

    @Test
    void addressesThatSmtpAcceptsAreIdentifiedAndKeptAsWritten() throws Exception {
        NodeList cases = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(RealData.file("oracles/isemail-tests.xml").toFile())
                .getElementsByTagName("test");
        assertThat(cases.getLength()).isGreaterThan(100);
        for (int i = 0; i < cases.getLength(); i++) {
            var example = (Element) cases.item(i);
            // The file writes each control character as its picture.
            String address = Pattern.compile("[␀-␟]")
                    .matcher(child(example, "address"))
                    .replaceAll(picture -> Character.toString(picture.group().charAt(0) - '␀'));
            assertSteady(address);
            String identity = normal(Normaliser.EMAIL, address);
            if (identity != null || child(example, "category").matches(".*(VALID_CATEGORY|DNSWARN|RFC5321)")) {
                assertThat(identity).as(address).isEqualTo(address.trim().toLowerCase(Locale.ROOT));
            }
        }
    }

    @Test
    void realUrlsMostlyTakeTheQuickPathAndItAgreesWithTheDefinition() throws IOException {
        List<String> urls = RealData.urls();
        for (String url : Set.copyOf(urls)) {
            byte[] item = bytes(url);
            assertArrayEquals(Urls.normalise(item, 0, item.length), Normaliser.URL.apply(item), url);
            assertSteady(url);
        }
        assertThat(urls.stream().map(Texts::bytes).filter(url -> Normaliser.URL.normalLength(url, 0, url.length) > 0))
                .hasSizeGreaterThan(urls.size() * 95 / 100);
        assertThat(urls.stream().filter(url -> normal(Normaliser.URL, url) == null))
                .hasSizeLessThan(urls.size() / 1000);
    }

    private static void assertSteady(String item) {
        for (Normaliser normaliser : List.of(Normaliser.URL, Normaliser.EMAIL, Normaliser.EMAIL_CASE_SENSITIVE)) {
            byte[] once = normaliser.apply(bytes(item));
            if (once != null) {
                assertArrayEquals(once, normaliser.apply(once), item);
            }
        }
    }

    private static void assertPair(Normaliser normaliser, String[] pair, boolean same) {
        String first = normal(normaliser, pair[1]);
        String second = normal(normaliser, pair[2]);
        assertThat(new String[] {first, second}).as(pair[3]).doesNotContainNull();
        assertThat(first.equals(second)).as(pair[3]).isEqualTo(same);
    }

    /// Where the pairs go beyond WHATWG: plain fragments, the case of escapes, and escapes of unreserved characters.
    private static String underOurRules(String href) {
        if (!href.matches("(?s)https?://.*")) {
            return href;
        }
        return ESCAPE.matcher(href.replaceFirst("(?s)^([^#]*)#(?![/!]).*", "$1"))
                .replaceAll(escape -> {
                    String plain = Character.toString(HexFormat.fromHexDigits(escape.group(), 1, 3));
                    return plain.matches("[\\w.~-]") ? plain : escape.group().toUpperCase(Locale.ROOT);
                });
    }

    private static List<String[]> pairs(String file) throws IOException {
        List<String[]> pairs = Files.readAllLines(RealData.file(file)).stream()
                .filter(line -> !line.startsWith("#"))
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
        assertThat(pairs).hasSizeGreaterThan(30);
        return pairs;
    }

    private static List<Map<String, String>> whatwgCases() throws IOException {
        var cases = new ArrayList<Map<String, String>>();
        String json = Files.readString(RealData.file("oracles/urltestdata.json"));
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    cases.add(new HashMap<>());
                } else if (token == JsonToken.VALUE_STRING && parser.currentName() != null) {
                    cases.getLast().put(parser.currentName(), parser.getString());
                }
            }
        }
        return cases;
    }

    private static String child(Element parent, String name) {
        return parent.getElementsByTagName(name).item(0).getTextContent();
    }
}
