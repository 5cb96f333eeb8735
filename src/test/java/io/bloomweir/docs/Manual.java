package io.bloomweir.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The README and the pages of `topology-docs`.
final class Manual {
    private Manual() {}

    static List<Path> pages() throws IOException {
        try (var docs = Files.list(Path.of("topology-docs"))) {
            return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    /// The contents of a page's fenced blocks in this language.
    static List<String> blocks(Path page, String language) throws IOException {
        return Pattern.compile("(?sm)^```" + language + "\n(.*?)^```$")
                .matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
