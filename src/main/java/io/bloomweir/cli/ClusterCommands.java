package io.bloomweir.cli;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/// The commands that work on Kafka topics.
final class ClusterCommands {
    private ClusterCommands() {}

    /// In the order that `--help` lists them.
    static SequencedMap<String, Class<?>> byName() {
        var commands = new LinkedHashMap<String, Class<?>>();
        commands.put("demo", DemoCommand.class);
        commands.put("run", RunCommand.class);
        commands.put("topology", TopologyCommand.class);
        commands.put("preload", PreloadCommand.class);
        commands.put("reset", ResetCommand.class);
        return commands;
    }
}
