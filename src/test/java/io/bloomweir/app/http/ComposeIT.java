package io.bloomweir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import kafka.server.KafkaConfig;
import org.junit.jupiter.api.Test;
import tools.jackson.jr.ob.JSON;

/// What can be checked of `docker-compose.yml` and the Dockerfile without a container engine.
class ComposeIT {
    private static final String TOKEN = "0123456789abcdef";

    @Test
    void thePackagedAppRunsWithExactlyTheEnvironmentThatComposeGivesIt() throws IOException {
        TestCluster cluster = TestCluster.shared();
        Client client = Client.onFreePort();
        Map<?, ?> services = services(Map.of(
                "BLOOMWEIR_BOOTSTRAP_SERVERS", cluster.bootstrapServers(),
                "BLOOMWEIR_HTTP_PORT", String.valueOf(client.port()),
                "BLOOMWEIR_HTTP_TOKEN", TOKEN));
        Map<String, String> environment = environment(services, "bloomweir");
        String createTopics =
                ((Map<?, ?>) services.get("topics")).get("command").toString();
        for (String topic :
                createTopics.replaceAll("(?s).*for topic in (.*?);.*", "$1").split(" ", -1)) {
            cluster.createTopic(topic, 4, Map.of());
        }
        cluster.sendValues("urls", "https://a.example/", "HTTPS://A.example");

        try (var app = AppProcess.startPackaged(Path.of("target/bloomweir-app.jar"), environment, dockerfile("CMD"))) {
            app.awaitStderr("is running");
            cluster.awaitConsumed("url-dedup", "urls", "url-dedup-seen-repartition");

            assertThat(cluster.readValues("new-urls")).hasSize(1);
            assertThat(cluster.readValues("duplicate-urls")).hasSize(1);
            assertThat(client.contains("https://a.example/").status()).isEqualTo(401);
            assertThat(client.withToken(TOKEN).answerFor("https://a.example/")).containsEntry("seen", true);
            assertThat(client.sum("bloomweir_items", "active")).isOne();
            assertThat(client.get("/").body()).contains("<title>Bloomweir");
            assertThat(run(dockerfile("  CMD"), environment))
                    .as("what the image's health check prints")
                    .isEmpty();
            assertThat(app.terminate()).isZero();
        }
    }

    @Test
    void theBrokersSettingsAreValidAndAdvertiseWhatTheAppConnectsTo() throws IOException {
        Map<?, ?> services = services(Map.of());
        Map<String, String> settings = environment(services, "kafka").entrySet().stream()
                .collect(toMap(
                        variable -> variable.getKey()
                                .substring("KAFKA_".length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '.'),
                        Map.Entry::getValue));

        assertThat(new KafkaConfig(settings).values())
                .containsKeys(settings.keySet().toArray(String[]::new));
        assertThat(settings.get("advertised.listeners"))
                .contains("://" + environment(services, "bloomweir").get("BLOOMWEIR_BOOTSTRAP_SERVERS"));
        assertThat(environment(services, "bloomweir"))
                .as("no well-known token")
                .containsEntry("BLOOMWEIR_HTTP_TOKEN", "");
    }

    private static Map<?, ?> services(Map<String, String> variables) throws IOException {
        String compose = Programs.require("docker-compose").toString();
        return (Map<?, ?>) JSON.std
                .mapFrom(run(List.of(compose, "--file", "docker-compose.yml", "config", "--format", "json"), variables))
                .get("services");
    }

    private static Map<String, String> environment(Map<?, ?> services, String service) {
        var variables = (Map<?, ?>) ((Map<?, ?>) services.get(service)).get("environment");
        return variables.entrySet().stream()
                .collect(toMap(variable -> (String) variable.getKey(), variable -> (String) variable.getValue()));
    }

    /// The arguments of the Dockerfile's line that starts so.
    private static List<String> dockerfile(String instruction) throws IOException {
        String line = Files.readAllLines(Path.of("src/docker/Dockerfile")).stream()
                .filter(text -> text.startsWith(instruction))
                .findFirst()
                .orElseThrow();
        return JSON.std.listOfFrom(String.class, line.substring(instruction.length()));
    }

    /// All that a command prints. It must succeed.
    private static String run(List<String> command, Map<String, String> variables) throws IOException {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("BLOOMWEIR_"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
