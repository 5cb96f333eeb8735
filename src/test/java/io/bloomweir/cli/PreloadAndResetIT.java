package io.bloomweir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreloadAndResetIT {
    private final Application app = new Application();

    @Test
    void preloadedItemsAreHeldBackUntilAReset(@TempDir Path state) {
        String[] options = {"--as=url", "--window=1d", "-Xstate.dir=" + state};
        String oldOutput = app.cluster.newTopic("old", 2);
        app.cluster.sendValues(oldOutput, "HTTP://topic.example", "N/A");
        app.cluster.sendValues(app.input, "http://file.example/", "http://topic.example/", "http://new.example/");

        Cli.piping("a.example", app.command("preload")).assertRefused("--prepare-only");
        app.prepare(options).succeeded();
        Cli.piping("id;link\n1;http://FILE.example\n", app.command("preload"), "--column=link")
                .succeeded();
        assertThat(Cli.run(app.command("preload"), "--from-topic", oldOutput).err())
                .contains("marked 1 as seen, unidentified 1");
        try (var run = app.start(options)) {
            assertThat(app.forwarded()).containsExactly("http://new.example/");
            Cli.run(app.command("reset"), "--yes").assertRefused("still running");
            assertThat(run.terminate()).isZero();
        }

        Cli.run(app.command("reset")).assertRefused("--yes");
        Cli.piping("n\n", app.command("reset")).assertEnded(1, "nothing was deleted");
        assertThat(app.ownTopics()).hasSize(4);
        assertThat(Cli.piping("y\n", app.command("reset")).succeeded().err())
                .contains("topic " + app.id + "-seen-changelog", "group " + app.id);

        // The old checkpoint is still in the state directory.
        try (var _ = app.start(options).awaitStderr("is running")) {
            assertThat(app.forwarded()).hasSize(4);
        }
    }

    @Test
    void preloadRefusesItemsThatCouldNeverMatch() {
        app.prepare("--identity=key", "--identity=json:/id").succeeded();

        Cli.piping("a\n", app.command("preload")).assertRefused("2 part(s)");
        Cli.run(app.command("preload"), "--from-topic=absent").assertRefused("no such topic");
        Cli.run(app.command("reset"), "--yes").succeeded();
        assertThat(Cli.run(app.command("reset")).err()).contains("has stored nothing");
    }
}
