package io.bloomweir.files;

import io.bloomweir.identity.JsonField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a row of a file is, and where in it the item lies. An item of several parts is a composite.
public sealed interface Layout {
    /// How many parts each item has.
    int partCount();

    /// Each line is an item.
    record Lines() implements Layout {
        @Override
        public int partCount() {
            return 1;
        }
    }

    /// CSV with a header.
    ///
    /// @param delimiter one character, or null to take it from each file's header
    record Columns(List<String> names, @Nullable String delimiter) implements Layout {
        @Override
        public int partCount() {
            return names.size();
        }
    }

    /// JSON Lines.
    record JsonFields(List<JsonField> fields) implements Layout {
        @Override
        public int partCount() {
            return fields.size();
        }
    }
}
