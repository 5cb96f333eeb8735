package io.bloomweir.identity;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/// Reads a [JsonField] with Jackson's streaming parser. It reads to the end of the document, since a truncated one may
/// have lost digits of its id, and a repeated name leaves it open which value was meant.
///
/// This is the definition; [JsonScan] is its quick path.
final class JsonParse {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS) // Python writes NaN for a missing number.
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(JsonField.MAX_DEPTH)
                    .maxNumberLength(JsonField.MAX_BYTES)
                    .maxStringLength(JsonField.MAX_BYTES)
                    .maxNameLength(JsonField.MAX_BYTES)
                    .build())
            .build();

    private JsonParse() {}

    static byte @Nullable [] find(JsonStep[] steps, byte[] json, int from, int to) {
        // Jackson's own decoder lets overlong sequences through, which would make different ids equal.
        String document = Utf8.decode(json, from, to);
        if (document == null) {
            return null;
        }
        try (JsonParser parser = FACTORY.createParser(
                ObjectReadContext.empty(), document.startsWith("\uFEFF") ? document.substring(1) : document)) {
            String text = parser.nextToken() == null ? null : read(parser, steps, 0);
            return text != null && parser.nextToken() == null ? Utf8.encode(text) : null;
        } catch (JacksonException notJson) {
            return null; // Its message quotes the record, so it must not reach a log.
        }
    }

    /// Told by its spelling, since digits too large for a double are an ordinary id.
    private static boolean isNaNOrInfinity(JsonParser parser) {
        return parser.currentToken().isNumeric()
                && !Character.isDigit(parser.getString().charAt(parser.getStringLength() - 1));
    }

    /// Reads the value at the parser's current token. Once it has returned null, the parser is of no further use.
    private static @Nullable String read(JsonParser parser, JsonStep[] steps, int depth) {
        JsonToken first = parser.currentToken();
        if (depth == steps.length) {
            return first.isScalarValue() && first != JsonToken.VALUE_NULL && !isNaNOrInfinity(parser)
                    ? parser.getString()
                    : null;
        }
        if (!first.isStructStart()) {
            return null;
        }
        JsonStep step = steps[depth];
        String found = null;
        for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
            if (first == JsonToken.START_OBJECT ? step.name.equals(parser.currentName()) : step.index == index) {
                found = found == null ? read(parser, steps, depth + 1) : null;
                if (found == null) {
                    return null;
                }
            } else {
                parser.skipChildren();
            }
        }
        return found;
    }
}
