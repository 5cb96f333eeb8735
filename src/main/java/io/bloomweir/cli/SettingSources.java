package io.bloomweir.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/// The one place where settings are merged. The command line wins, then the environment, then the `--config` file.
///
/// | | Option of `run` | Kafka setting |
/// | --- | --- | --- |
/// | Command line | `--max-memory 2G` | `-X state.dir=/data` |
/// | Environment | `BLOOMWEIR_MAX_MEMORY=2G` | `BLOOMWEIR_KAFKA_STATE_DIR=/data` |
/// | File | `max-memory=2G` | `state.dir=/data` |
///
/// No message repeats a value that could be a password, or a piece of one.
final class SettingSources {
    private static final String PREFIX = "BLOOMWEIR_";
    private static final String KAFKA_PREFIX = PREFIX + "KAFKA_";
    private static final long MAX_FILE_BYTES = 1 << 20;
    private static final Pattern KAFKA_NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)*");
    private static final Pattern LIKE_AN_OPTION = Pattern.compile("-{0,2}[a-zA-Z][a-zA-Z_-]{0,30}");

    /// What Kubernetes puts in every pod's environment for a service whose name begins with `bloomweir`.
    private static final Pattern SERVICE_LINK =
            Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT.*|PORT_\\d+_.*)=.*|.*_PORT=tcp://.*");

    /// Kafka's names for two of our options, so that a client's properties file serves as it is.
    private static final Map<String, String> OPTION_BY_KAFKA_NAME =
            Map.of("bootstrap.servers", "--bootstrap-servers", "application.id", "--application-id");

    /// The Kafka settings whose names have no dot.
    private static final Set<String> UNDOTTED_KAFKA_NAMES = Set.of("acks", "retries");

    private record Value(String text, String source) {}

    private final Set<String> known = optionsOfRun();
    private final Map<String, Value> options = new HashMap<>();
    private final Map<String, String> kafkaSettings = new HashMap<>();
    private final CommandSpec command;
    private final PrintWriter err;

    /// Reads the sources, and fills in what `cluster` did not get from the command line.
    SettingSources(CommandSpec command, ClusterOptions cluster) throws IOException {
        this.command = command;
        Invocation invocation = Invocation.of(command);
        err = invocation.err();
        String fileInEnvironment = invocation.environment().getOrDefault(PREFIX + "CONFIG", "");
        if (cluster.config != null || !fileInEnvironment.isEmpty()) {
            readFile(cluster.config != null ? cluster.config : Path.of(fileInEnvironment));
        }
        new TreeMap<>(invocation.environment()).forEach(this::readVariable);
        cluster.kafkaSettings.forEach(this::readAssignment);
        fillIn(cluster);
    }

    static <T> T required(String option, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(option + " is missing; give it on the command line, as "
                    + variableFor(option) + ", or in the --config file");
        }
        return value;
    }

    /// Sets each option of these parts of the command that the command line left out.
    void fillIn(Object... mixins) {
        for (Object mixin : mixins) {
            fill(mixin, command.commandLine().getParseResult()::hasMatchedOption);
        }
    }

    /// Sets the options of `mixin`, which is no part of the command, from the environment and the file alone.
    <T> T filled(T mixin) {
        fill(mixin, _ -> false);
        return mixin;
    }

    Map<String, String> kafkaSettings() {
        return kafkaSettings;
    }

    void warn(String message) {
        err.println("bloomweir: warning: " + message);
    }

    /// A parser of that one option does the setting, so a value means the same wherever it comes from.
    private void fill(Object mixin, Predicate<String> wasTyped) {
        for (OptionSpec option : CommandSpec.forAnnotatedObject(mixin).options()) {
            Value value = options.get(option.longestName());
            if (value != null && !wasTyped.test(option.longestName())) {
                try {
                    new CommandLine(CommandSpec.create()
                                    .addOption(option.toBuilder().build()))
                            .setExpandAtFiles(false)
                            .parseArgs(option.longestName() + "=" + value.text());
                } catch (ParameterException refused) {
                    throw new IllegalArgumentException(value.source() + ": " + refused.getMessage(), refused);
                }
            }
        }
    }

    private void readFile(Path file) throws IOException {
        String source = "--config " + file;
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new IllegalArgumentException(source + ": there is no such file");
        }
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new IllegalArgumentException(source + " is over 1 MiB; name a properties file");
        }
        var properties = new Properties();
        try {
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException notText) {
            throw new IllegalArgumentException(source + " is not in UTF-8; save it in that encoding", notText);
        } catch (IllegalArgumentException badEscape) {
            throw new IllegalArgumentException(source + " has a lone backslash; write it twice", badEscape);
        }
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            String name = key.toLowerCase(Locale.ROOT);
            String option = "--" + name.replace('_', '-');
            var value = new Value(properties.getProperty(key).strip(), key + " in " + file);
            if (known.contains(option) && !option.equals("--config")) {
                putOption(option, value);
            } else if (KAFKA_NAME.matcher(key).matches() && (key.contains(".") || UNDOTTED_KAFKA_NAMES.contains(key))) {
                putKafkaSetting(key, value);
            } else if (LIKE_AN_OPTION.matcher(key).matches()) {
                throw new IllegalArgumentException(source + " has the unknown key '" + key + "'; a key is an option of"
                        + " 'bloomweir run' without its dashes, or a Kafka setting such as state.dir");
            } else {
                throw new IllegalArgumentException(source + " has a line that is not key=value; a value that goes on"
                        + " to the next line needs a backslash at the end of this one");
            }
        }
    }

    private void readVariable(String name, String text) {
        // Compose passes a variable that is not set as an empty one.
        if (!name.startsWith(PREFIX)
                || text.isEmpty()
                || name.equals(Failures.DEBUG_VARIABLE)
                || SERVICE_LINK.matcher(name + "=" + text).matches()) {
            return;
        }
        var value = new Value(text.strip(), name);
        String option =
                "--" + name.substring(PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '-');
        if (name.startsWith(KAFKA_PREFIX)) {
            String words = name.substring(KAFKA_PREFIX.length()).toLowerCase(Locale.ROOT);
            putKafkaSetting(words.replace('_', '.').replace("..", "_"), value);
        } else if (known.contains(option)) {
            putOption(option, value);
        } else {
            warn(name + " is ignored, since 'bloomweir run' has no option " + option);
        }
    }

    private void readAssignment(String assignment) {
        String[] nameAndValue = assignment.split("=", 2);
        if (nameAndValue.length < 2 || !KAFKA_NAME.matcher(nameAndValue[0]).matches()) {
            throw new IllegalArgumentException("-X takes a Kafka setting as NAME=VALUE, such as -X state.dir=/data");
        }
        putKafkaSetting(nameAndValue[0], new Value(nameAndValue[1], "-X " + nameAndValue[0]));
    }

    private void putOption(String option, Value value) {
        if (!value.text().isEmpty()) {
            options.put(option, value);
        }
    }

    private void putKafkaSetting(String name, Value value) {
        String option = OPTION_BY_KAFKA_NAME.get(name);
        if (option == null) {
            kafkaSettings.put(name, value.text());
        } else {
            putOption(option, value);
        }
    }

    private static Set<String> optionsOfRun() {
        return List.of(new ClusterOptions(), new TopicOptions(), new DedupOptions(), new HttpOptions()).stream()
                .flatMap(mixin -> CommandSpec.forAnnotatedObject(mixin).options().stream())
                .map(OptionSpec::longestName)
                .collect(Collectors.toSet());
    }

    private static String variableFor(String option) {
        return PREFIX + option.substring("--".length()).toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
