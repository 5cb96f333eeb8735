package io.bloomweir.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/// One step of a JSON Pointer: a name in an object or, if it is a number, an index in an array.
final class JsonStep {
    final String name;
    private final byte[] nameBytes;

    /// -1 if the name is no index.
    final int index;

    JsonStep(String name) {
        this.name = name;
        this.nameBytes = name.getBytes(UTF_8);
        this.index = name.matches("0|[1-9][0-9]{0,8}") ? Integer.parseInt(name) : -1;
    }

    boolean hasName(byte[] bytes, int from, int to) {
        return to - from == nameBytes.length && Arrays.equals(bytes, from, to, nameBytes, 0, nameBytes.length);
    }
}
