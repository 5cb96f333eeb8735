package io.bloomweir.cli;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/// The commands that need no broker.
final class FileCommands {
    private FileCommands() {}

    /// In the order that `--help` lists them.
    static SequencedMap<String, Class<?>> byName() {
        var commands = new LinkedHashMap<String, Class<?>>();
        commands.put("dedup", DedupCommand.class);
        commands.put("build", BuildCommand.class);
        commands.put("check", CheckCommand.class);
        commands.put("classic", ClassicCommand.class);
        commands.put("plan", PlanCommand.class);
        return commands;
    }
}
