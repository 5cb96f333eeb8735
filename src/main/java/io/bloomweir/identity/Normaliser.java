package io.bloomweir.identity;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Gives the different spellings of one item the same bytes. It decides what is compared, never what is forwarded.
///
/// An item that is empty, or that the normaliser cannot parse, is unidentified. Instances are immutable values.
public final class Normaliser {
    /// Compares bytes as they are.
    public static final Normaliser EXACT = new Normaliser(Rule.EXACT);

    /// Compares URLs of up to 2 MiB, ignoring the case of the scheme and host, a default port, dot segments, needless
    /// escapes and a plain fragment. Schemes other than `http` and `https` are compared as they stand.
    public static final Normaliser URL = new Normaliser(Rule.URL);

    /// Compares e-mail addresses, ignoring spaces around them, a display name and letter case. Dots and `+tags` count.
    public static final Normaliser EMAIL = new Normaliser(Rule.EMAIL);

    /// Like [#EMAIL], but the letter case of the part before the `@` counts.
    public static final Normaliser EMAIL_CASE_SENSITIVE = new Normaliser(Rule.EMAIL_CASE_SENSITIVE);

    private final Rule[] rules;

    private Normaliser(Rule... rules) {
        this.rules = rules;
    }

    /// The normaliser that names such as `url` or `url,email` stand for.
    ///
    /// @throws IllegalArgumentException if a name is unknown, or would never be tried
    public static Normaliser parse(String names) {
        String[] words = names.split(",", -1);
        Normaliser parsed = named(words[0]);
        for (int i = 1; i < words.length; i++) {
            parsed = parsed.or(named(words[i]));
        }
        return parsed;
    }

    private static Normaliser named(String word) {
        for (Rule rule : Rule.values()) {
            if (rule.word.equals(word.strip().toLowerCase(Locale.ROOT))) {
                return new Normaliser(rule);
            }
        }
        throw new IllegalArgumentException("normaliser '" + word
                + "' is unknown; give exact, url, email or email-case-sensitive, or several with commas");
    }

    /// The normaliser whose [#descriptor] was stored.
    ///
    /// @throws IllegalArgumentException if this release does not have it
    public static Normaliser fromDescriptor(String descriptor) {
        Normaliser found = null;
        for (String stored : descriptor.split(",", -1)) {
            Normaliser next = describedAs(stored);
            found = found == null ? next : found.or(next);
        }
        return Objects.requireNonNull(found);
    }

    private static Normaliser describedAs(String stored) {
        for (Rule rule : Rule.values()) {
            var candidate = new Normaliser(rule);
            if (candidate.descriptor().equals(stored)) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("the stored normaliser '" + stored
                + "' is not one that this release has; use the release that wrote it, or build the filter again");
    }

    /// A normaliser for mixed items: it tries this one, and then `other` on whatever this one cannot parse.
    ///
    /// @throws IllegalArgumentException if `other` would never be tried
    public Normaliser or(Normaliser other) {
        for (Rule earlier : rules) {
            for (Rule later : other.rules) {
                if (earlier.covers(later)) {
                    throw new IllegalArgumentException("normaliser '" + later.word + "' would never be tried, because '"
                            + earlier.word + "' comes first and accepts the same items; leave one out"
                            + (later.covers(earlier) ? "" : ", or put exact last"));
                }
            }
        }
        Rule[] both = Arrays.copyOf(rules, rules.length + other.rules.length);
        System.arraycopy(other.rules, 0, both, rules.length, other.rules.length);
        return new Normaliser(both);
    }

    /// The normal form of an item, or null if it is unidentified. It may be the array that was passed in.
    public byte @Nullable [] apply(byte[] item) {
        return apply(item, 0, item.length);
    }

    /// The normal form of the item in part of an array, or null if it is unidentified. It may be the array that was
    /// passed in, if the item fills it.
    public byte @Nullable [] apply(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0) {
            return null;
        }
        for (Rule rule : rules) {
            int normal = rule.scan(bytes, offset, offset + length);
            if (normal > 0) {
                return normal == bytes.length ? bytes : Arrays.copyOfRange(bytes, offset, offset + normal);
            }
            byte[] rewritten = normal == Rule.UNSURE ? rule.rewrite(bytes, offset, offset + length) : null;
            if (rewritten != null) {
                return rewritten;
            }
        }
        return null;
    }

    /// Normalises without allocating, where that can be done. Most items are already normal, or become so when their
    /// end is cut off.
    ///
    /// @return a positive `n` if the normal form is the item's first `n` bytes; 0 if the item is unidentified; a
    ///     negative number if only `apply` can tell
    public int normalLength(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int normal = Rule.REFUSED;
        for (int i = 0; length > 0 && normal == Rule.REFUSED && i < rules.length; i++) {
            normal = rules[i].scan(bytes, offset, offset + length);
        }
        return normal;
    }

    /// The names that [#parse] reads, such as `url,email`.
    public String names() {
        var names = new StringJoiner(",");
        for (Rule rule : rules) {
            names.add(rule.word);
        }
        return names.toString();
    }

    /// The names with their versions, such as `url/1,email/1`. It is stored with a filter, which only the same
    /// normaliser can use.
    public String descriptor() {
        var descriptor = new StringJoiner(",");
        for (Rule rule : rules) {
            descriptor.add(String.join("/", rule.word, Integer.toString(rule.version)));
        }
        return descriptor.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Normaliser that && Arrays.equals(rules, that.rules);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(rules);
    }

    @Override
    public String toString() {
        return names();
    }
}
