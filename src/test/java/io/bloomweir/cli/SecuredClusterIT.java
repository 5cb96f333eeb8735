package io.bloomweir.cli;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A broker with SASL and an authoriser, on which the app's user has exactly the ACLs of the manual's table.
class SecuredClusterIT {
    private static final String MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String PASSWORD = "app-secret";

    private static TestCluster cluster;

    private final String id = TestCluster.uniqueName("secured");
    private final String input = cluster.newTopic("in", 1);
    private final String output = cluster.newTopic("out", 1);

    /// A name that ends in `-` is a prefix.
    record Grant(String type, String name, String operation, boolean onlyForReset) {}

    @BeforeAll
    static void startBroker() {
        cluster = TestCluster.start(
                Map.of(
                        "listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "sasl.enabled.mechanisms", "PLAIN",
                        "listener.name.client.plain.sasl.jaas.config",
                                MODULE + "user_admin=\"admin-secret\" user_app=\"" + PASSWORD + "\";",
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:admin;User:ANONYMOUS"),
                login("admin", "admin-secret"));
    }

    @AfterAll
    static void stopBroker() {
        cluster.close();
    }

    @Test
    void theDocumentedAclsSufficeToRunPreloadAndReset() throws IOException {
        grant(grantsForRun());
        Cli.run(runCommand(PASSWORD), "--prepare-only").succeeded();
        Cli.piping("old", command("preload", PASSWORD)).succeeded();
        cluster.sendValues(input, "a", "old", "b", "a");

        try (var app = AppProcess.start(Map.of(), runCommand(PASSWORD)).awaitStderr("is running")) {
            cluster.awaitConsumed(id, input, id + "-seen-repartition");
            assertThat(cluster.readValues(output)).containsExactly("a", "b");
            assertThat(app.terminate()).isZero();
            assertThat(app.stderr()).doesNotContain(PASSWORD, "WARN");
        }

        Cli.run(command("reset", PASSWORD), "--yes").assertRefused("Delete on group " + id);
        grant(documented());
        Cli.run(command("reset", PASSWORD), "--yes").succeeded();
    }

    @ParameterizedTest
    @MethodSource("grantsForRun")
    void eachDocumentedAclIsNeededAndNamedWhenMissing(Grant missing) throws IOException {
        grant(grantsForRun().stream().filter(grant -> !grant.equals(missing)).toList());

        Cli.run(runCommand(PASSWORD), "--prepare-only")
                .assertRefused("ACL is missing", missing.operation(), " on " + missing.type(), resolve(missing));
    }

    @Test
    void wrongCredentialsAreReportedAndNotEchoed() {
        Cli run = Cli.run(runCommand("wrong-secret"), "--prepare-only");

        run.assertRefused("refused the login", "sasl.jaas.config");
        assertThat(run.err()).doesNotContain("wrong-secret");
    }

    static List<Grant> grantsForRun() throws IOException {
        return documented().stream().filter(grant -> !grant.onlyForReset()).toList();
    }

    private static List<Grant> documented() throws IOException {
        var grants = new ArrayList<Grant>();
        for (String row : Files.readAllLines(Path.of("topology-docs/security.md"))) {
            if (row.matches("\\| (Topic|Group|Transactional id) \\|.*")) {
                String[] cells = row.split(" \\| ", -1);
                String type = cells[0].substring("| ".length()).toLowerCase(Locale.ROOT);
                for (String operation : cells[2].split(", ", -1)) {
                    grants.add(new Grant(type, cells[1].split("`", -1)[1], operation, cells[3].startsWith("Only")));
                }
            }
        }
        return grants;
    }

    private String resolve(Grant grant) {
        return grant.name().replace("ID", id).replace("INPUT", input).replace("OUTPUT", output);
    }

    private void grant(List<Grant> grants) {
        List<AclBinding> bindings = grants.stream()
                .map(grant -> new AclBinding(
                        new ResourcePattern(
                                ResourceType.fromString(grant.type().replace(' ', '_')),
                                resolve(grant),
                                grant.name().endsWith("-") ? PatternType.PREFIXED : PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:app",
                                "*",
                                AclOperation.fromString(grant.operation().replace("Configs", "_Configs")),
                                AclPermissionType.ALLOW)))
                .toList();
        TestCluster.get(cluster.admin().createAcls(bindings).all());
        await().atMost(PATIENCE)
                .until(() -> TestCluster.get(cluster.admin()
                                .describeAcls(AclBindingFilter.ANY)
                                .values())
                        .containsAll(bindings));
    }

    private List<String> runCommand(String password) {
        List<String> words = command("run", password);
        words.addAll(List.of("--input", input, "--output", output));
        return words;
    }

    private List<String> command(String name, String password) {
        var words = new ArrayList<>(
                List.of(name, "--bootstrap-servers", cluster.bootstrapServers(), "--application-id", id));
        login("app", password).forEach((setting, value) -> words.addAll(List.of("-X", setting + "=" + value)));
        return words;
    }

    private static Map<String, String> login(String user, String password) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", MODULE + "username=\"" + user + "\" password=\"" + password + "\";");
    }
}
