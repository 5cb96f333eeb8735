package io.bloomweir.identity;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One way of normalising. Its output is hashed into stored filters, so a change of output needs a new version.
enum Rule {
    EXACT("exact", 1),
    URL("url", 1),
    EMAIL("email", 1),
    EMAIL_CASE_SENSITIVE("email-case-sensitive", 1);

    /// From [#scan]: this rule certainly does not accept the item.
    static final int REFUSED = 0;

    /// From [#scan]: only [#rewrite] can tell.
    static final int UNSURE = -1;

    final String word;
    final int version;

    Rule(String word, int version) {
        this.word = word;
        this.version = version;
    }

    /// The length of the normal form if the non-empty item starts with it, else [#REFUSED] or [#UNSURE].
    int scan(byte[] bytes, int from, int to) {
        if (this == EXACT) {
            return to - from;
        }
        return this == URL ? UrlScan.scan(bytes, from, to) : EmailScan.scan(bytes, from, to, this == EMAIL);
    }

    /// The normal form of any non-empty item, or null if this rule does not accept it.
    byte @Nullable [] rewrite(byte[] bytes, int from, int to) {
        return switch (this) {
            case EXACT -> Arrays.copyOfRange(bytes, from, to);
            case URL -> UrlScan.rewrite(bytes, from, to);
            case EMAIL, EMAIL_CASE_SENSITIVE -> EmailScan.rewrite(bytes, from, to, this == EMAIL);
        };
    }

    /// Whether this rule accepts everything that the other does.
    boolean covers(Rule other) {
        return this == EXACT || (other != EXACT && (this == URL) == (other == URL));
    }
}
