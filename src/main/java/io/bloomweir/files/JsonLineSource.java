package io.bloomweir.files;

import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Lines of JSON. A bad line is merely unidentified, but a whole JSON document, indented or an array of objects, is
/// refused: every line of it would be, and the job would seem to have found no duplicates.
final class JsonLineSource implements RowSource {
    private static final Pattern DOCUMENT_START =
            Pattern.compile("\\s*+(\\{\\s*+|\\[\\s*+\\{?\\s*+|\\[\\s*+\\{.*,\\s*+)");

    private final LineSource lines;
    private boolean checked;

    JsonLineSource(LineSource lines) {
        this.lines = lines;
    }

    @Override
    public Heading heading() {
        return lines.heading();
    }

    @Override
    public @Nullable Rows next() throws IOException {
        Rows rows = lines.next();
        for (int row = 0; !checked && rows != null && row < rows.count; row++) {
            String line = rows.row(row);
            checked = !line.isBlank();
            if (DOCUMENT_START.matcher(line).matches()) {
                throw new IllegalArgumentException(heading().input()
                        + " is JSON spread over several lines, not JSON Lines; put one record on each line, as"
                        + " jq -c '.[]' does for an array and jq -c . for objects");
            }
        }
        return rows;
    }
}
