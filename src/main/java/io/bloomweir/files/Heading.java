package io.bloomweir.files;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/// What an input has before its first row.
///
/// @param input the input's name
/// @param encoding the input's own encoding, with its byte order settled
/// @param text a byte-order mark, a `sep=` line, titles and the header, as far as the input has them
/// @param header absent unless the input is CSV with something in it
record Heading(
        String input,
        Charset encoding,
        String text,
        @Nullable CsvHeader header) {}
