package io.bloomweir.cli;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Starts of `run` that must end with one message.
class RefusalsIT {
    private final Application app = new Application();

    @TempDir
    Path dir;

    @Test
    void aRefusedFirstStartStoresNothing() throws IOException {
        Path file = Files.writeString(dir.resolve("file"), "text");

        app.prepare("--input=absent").assertRefused("--input absent", "create it");
        Cli.run(app.command("run"), "--input", app.input, "--output=absent", "-Xstate.dir=" + dir)
                .assertRefused("--output absent", "create it");
        app.prepare("--expected-items=100M", "--max-memory=64M").assertRefused("max memory is 64.0 MiB");
        app.prepare("--window=10ms").assertRefused("window", "1 second");
        app.prepare("--blocklist=" + file).assertRefused("not a Bloomweir filter file");
        Cli.run(app.runCommand("-Xstate.dir=" + file)).assertRefused("state directory", "state.dir");
        try (var busy = loopbackPort()) {
            Cli.run(app.runCommand("--http-port=" + busy.getLocalPort())).assertRefused("--http-port");
        }

        assertThat(app.ownTopics()).isEmpty();
    }

    @Test
    void settingsThatWouldMisreadTheStateAreRefusedByNameAndOthersMayChange() {
        app.prepare().succeeded();

        for (String change :
                List.of("--identity=key", "--as=url", "--window=7d", "--partitions=3", "--no-repartition")) {
            app.prepare(change).assertRefused(change.replaceFirst("=.*", "") + " is", "bloomweir reset");
        }

        widenInput();
        app.prepare("--expected-items=5", "--false-drop-rate=1e-3").succeeded();
        assertThat(app.cluster.readCommitted(app.id + "-settings")).hasSize(1);
    }

    @Test
    void withoutARepartitionAWiderInputIsRefused() {
        app.prepare("--no-repartition").succeeded();
        widenInput();

        app.prepare("--no-repartition").assertRefused("has 5 partitions but had 2");
    }

    @Test
    void ofFirstStartsThatDisagreeExactlyOneWins() {
        var starts = Stream.of("--as=url", "--as=email", "--as=exact")
                .map(as -> CompletableFuture.supplyAsync(() -> app.prepare(as).err(), Thread::startVirtualThread))
                .toList();

        assertThat(starts.stream().map(CompletableFuture::join))
                .allMatch(message -> message.contains("is ready") || message.contains("--as is"))
                .filteredOn(message -> message.contains("is ready"))
                .hasSize(1);
    }

    @Test
    void aBrokerThatDoesNotAnswerIsNamed() throws IOException {
        try (var silent = loopbackPort()) {
            String address = "127.0.0.1:" + silent.getLocalPort();

            Cli.run(
                            Cli.words("run --application-id app --input in --output out --prepare-only"),
                            Cli.words("-X default.api.timeout.ms=500 -X request.timeout.ms=500"),
                            "--bootstrap-servers=" + address)
                    .assertEnded(1, "no Kafka broker answers at " + address);
        }
    }

    private void widenInput() {
        TestCluster.get(app.cluster
                .admin()
                .createPartitions(Map.of(app.input, NewPartitions.increaseTo(5)))
                .all());
        await().atMost(PATIENCE).until(() -> app.cluster.partitions(app.input).size() == 5);
    }

    private static ServerSocket loopbackPort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
