package io.bloomweir.app.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_UNSUPPORTED_TYPE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The fields of a posted form. Values are held one byte to a character, so that an item need not be text.
final class Form {
    static final String MEDIA_TYPE = "application/x-www-form-urlencoded";
    static final int MAX_BYTES = 4 << 20; // Kafka's default largest record, with every byte escaped
    private static final int MAX_FIELDS = 100;
    private static final String HOW_TO_ENCODE = "percent-encode each item, as curl --data-urlencode does";

    private final Map<String, List<String>> fields;

    private Form(Map<String, List<String>> fields) {
        this.fields = fields;
    }

    static Form read(HttpExchange exchange, String... fieldNames) throws IOException {
        String type = exchange.getRequestHeaders().getFirst("Content-Type");
        if (type != null && !type.regionMatches(true, 0, MEDIA_TYPE, 0, MEDIA_TYPE.length())) {
            throw new Refusal(HTTP_UNSUPPORTED_TYPE, "send a form, of type " + MEDIA_TYPE);
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BYTES + 1);
        if (body.length > MAX_BYTES) {
            throw new Refusal(HTTP_ENTITY_TOO_LARGE, "the form is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        return parse(new String(body, ISO_8859_1), List.of(fieldNames));
    }

    static Form parse(String body, List<String> fieldNames) {
        String[] pairs = body.split("&", MAX_FIELDS + 1);
        if (pairs.length > MAX_FIELDS) {
            throw new Refusal(HTTP_BAD_REQUEST, "the form has over " + MAX_FIELDS + " fields; " + HOW_TO_ENCODE);
        }
        Map<String, List<String>> fields = new HashMap<>();
        for (String pair : body.isEmpty() ? new String[0] : pairs) {
            int equals = pair.indexOf('=');
            // An unknown field is most likely the tail of an unescaped URL, and ignoring it would answer for the wrong
            // item.
            if (equals < 0 || !fieldNames.contains(pair.substring(0, equals))) {
                throw new Refusal(
                        HTTP_BAD_REQUEST, "the form has a field other than " + fieldNames + "; " + HOW_TO_ENCODE);
            }
            fields.computeIfAbsent(pair.substring(0, equals), _ -> new ArrayList<>())
                    .add(decode(pair.substring(equals + 1)));
        }
        return new Form(fields);
    }

    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, ISO_8859_1);
        } catch (IllegalArgumentException _) {
            throw new Refusal(HTTP_BAD_REQUEST, "the form has a % that starts no escape; " + HOW_TO_ENCODE);
        }
    }

    List<byte[]> all(String name) {
        return fields.getOrDefault(name, List.of()).stream()
                .map(value -> value.getBytes(ISO_8859_1))
                .toList();
    }

    Optional<String> first(String name) {
        return fields.getOrDefault(name, List.of()).stream().findFirst().filter(value -> !value.isEmpty());
    }
}
