package io.bloomweir.identity;

/// Sets of ASCII characters, as tables indexed by an unsigned byte.
final class Ascii {
    static final String DIGITS = "0123456789";
    static final String LOWER = "abcdefghijklmnopqrstuvwxyz";
    static final String UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private Ascii() {}

    static boolean[] setOf(String... groups) {
        boolean[] set = new boolean[256];
        for (String group : groups) {
            for (int i = 0; i < group.length(); i++) {
                set[group.charAt(i)] = true;
            }
        }
        return set;
    }

    /// The index of the first byte that is not in the set, or `to`.
    static int skip(boolean[] set, byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && set[bytes[at] & 0xFF]) {
            at++;
        }
        return at;
    }

    /// Like [#skip], for non-empty words with one dot between each two. A dot that no word follows is not skipped.
    static int skipDotted(boolean[] set, byte[] bytes, int from, int to) {
        int at = skip(set, bytes, from, to);
        while (at > from && at + 1 < to && bytes[at] == '.' && set[bytes[at + 1] & 0xFF]) {
            at = skip(set, bytes, at + 2, to);
        }
        return at;
    }
}
