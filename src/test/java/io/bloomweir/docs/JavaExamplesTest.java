package io.bloomweir.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Compiles and runs each Java block of the manual, as the body of a method that has a scratch folder `dir` and an
/// empty `builder`. A topology that the block leaves in the builder must start under `TopologyTestDriver`.
class JavaExamplesTest {
    private static final String IMPORTS = Stream.of(
                    "io.bloomweir.filter.*",
                    "io.bloomweir.identity.*",
                    "io.bloomweir.stream.*",
                    "java.nio.file.*",
                    "java.time.*",
                    "java.util.*",
                    "org.apache.kafka.common.serialization.*",
                    "org.apache.kafka.streams.*",
                    "org.apache.kafka.streams.kstream.*",
                    "static org.junit.jupiter.api.Assertions.*")
            .map(name -> "import " + name + ";\n")
            .collect(Collectors.joining());

    private static String source(String name, String example) {
        return IMPORTS + """
            public class %s {
                public static void run(Path dir) throws Exception {
                    var builder = new StreamsBuilder();
                    {
                        %s
                    }
                    var config = new Properties();
                    config.put("state.dir", dir.toString());
                    config.put("default.key.serde", Serdes.StringSerde.class);
                    config.put("default.value.serde", Serdes.StringSerde.class);
                    new TopologyTestDriver(builder.build(), config).close();
                }
            }
            """.formatted(name, example);
    }

    @TestFactory
    List<DynamicTest> everyExampleRuns(@TempDir Path dir) throws IOException {
        var sources = new ArrayList<Path>();
        var tests = new ArrayList<DynamicTest>();
        for (Path page : Manual.pages()) {
            for (String example : Manual.blocks(page, "java")) {
                String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
                sources.add(Files.writeString(dir.resolve(name + ".java"), source(name, example)));
                tests.add(dynamicTest(name, () -> run(name, dir)));
            }
        }
        assertThat(sources).hasSizeGreaterThan(10);
        compile(sources);
        return tests;
    }

    private static void compile(List<Path> sources) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var messages = new StringWriter();
        try (var files = compiler.getStandardFileManager(null, null, null)) {
            var options = List.of("-proc:none", "-Xlint:deprecation", "-Werror");
            var task =
                    compiler.getTask(messages, files, null, options, null, files.getJavaFileObjectsFromPaths(sources));
            assertThat(task.call()).as(messages::toString).isTrue();
        }
    }

    private static void run(String name, Path dir) throws IOException, ReflectiveOperationException {
        try (var loader = new URLClassLoader(new URL[] {dir.toUri().toURL()})) {
            loader.loadClass(name).getMethod("run", Path.class).invoke(null, Files.createTempDirectory(dir, name));
        }
    }
}
