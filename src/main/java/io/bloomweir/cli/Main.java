package io.bloomweir.cli;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/// The `bloomweir` command.
@Command(
        name = "bloomweir",
        description = "Removes repeats from Kafka topics and files with a Bloom filter.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        footer = {
            "",
            "'bloomweir COMMAND --help' lists a command's options.",
            "Exit status: 0 done, 1 failed while running, 2 bad usage or input."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    final Invocation invocation;

    private Main(Invocation invocation) {
        this.invocation = invocation;
    }

    /// Runs one command and exits with its status.
    public static void main(String[] args) {
        System.exit(run(Invocation.ofThisProcess(), args));
    }

    static int run(Invocation invocation, String... args) {
        var commandLine = new CommandLine(new Main(invocation));
        commandsFor(args).forEach(commandLine::addSubcommand);
        var failures = new Failures(invocation);
        commandLine
                .setExpandAtFiles(false) // an item may begin with @
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setOut(new PrintWriter(new OutputStreamWriter(invocation.out(), StandardCharsets.UTF_8), true))
                .setErr(invocation.err())
                .setParameterExceptionHandler((mistake, _) -> failures.reportUsage(mistake))
                .setExecutionExceptionHandler((failure, _, _) -> failures.report(failure));
        try {
            return commandLine.execute(args);
        } catch (OutOfMemoryError failure) {
            return failures.report(failure);
        }
    }

    /// Only the named command where there is one: picocli reflects on each command it is given, which is most of
    /// the start-up time of a short run.
    private static Map<String, Class<?>> commandsFor(String[] args) {
        Map<String, Class<?>> all = new LinkedHashMap<>(ClusterCommands.byName());
        all.putAll(FileCommands.byName());
        Class<?> named = args.length == 0 ? null : all.get(args[0]);
        return named == null ? all : Map.of(args[0], named);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"bloomweir " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
