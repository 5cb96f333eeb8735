package io.bloomweir.app.http;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// `bloomweir run` twice, each the other's standby, as an operator sees it.
class TwoInstancesIT {
    private static final String TOKEN = "0123456789abcdef";
    private static final int PARTITIONS = 4;

    private final TestCluster cluster = TestCluster.shared();
    private final String id = TestCluster.uniqueName("pair");
    private final String input = cluster.newTopic("in", PARTITIONS);
    private final String output = cluster.newTopic("out", 1);

    @Test
    void eitherAnswersAndNeitherAFreezeNorAKillRepeatsARecordOrGivesAWrongNo() throws IOException {
        Client one = Client.onFreePort().withToken(TOKEN);
        Client two = Client.onFreePort().withToken(TOKEN);
        try (var first = start(one);
                var second = start(two)) {
            awaitShared(one, two);
            sendAndAwait(urls(0, 1000));
            for (Client client : List.of(one, two)) {
                assertAnswers(client, urls(0, 30), true);
                assertAnswers(client, urls(1000, 1030), false);
            }
            double countedByTwo = two.sum("bloomweir_records_total", "");
            assertThat(countedByTwo).isPositive();

            // The frozen instance wakes believing that it owns partitions in which the other has since seen more.
            second.pause();
            sendAndAwait(urls(1000, 2000));
            var askedWhileFrozen = urls(1000, 1020).stream()
                    .map(url -> CompletableFuture.supplyAsync(() -> two.answerFor(url), Thread::startVirtualThread))
                    .toList();
            assertAnswers(one, urls(1000, 1030), true);
            second.resume();
            assertThat(askedWhileFrozen)
                    .allSatisfy(answer -> assertThat(answer.join()).containsEntry("seen", true));
            awaitShared(one, two);
            assertThat(two.sum("bloomweir_records_total", "")).isGreaterThanOrEqualTo(countedByTwo);

            first.kill();
            assertThat(urls(0, 30).stream().map(url -> two.contains(url).body()))
                    .noneMatch(body -> body.contains("false"));
            assertAnswers(two, urls(1970, 2000), true);
            sendAndAwait(urls(0, 2001));

            assertThat(cluster.readValues(output).stream().sorted())
                    .containsExactlyElementsOf(urls(0, 2001).stream().sorted().toList());
            assertThat(two.get("/status.json").body() + second.stderr()).doesNotContain(TOKEN, "site.example");
        }
    }

    private AppProcess start(Client client) {
        String arguments =
                "run --bootstrap-servers %s --application-id %s --input %s --output %s --as url --expected-items 10000 --http-port %d"
                                .formatted(cluster.bootstrapServers(), id, input, output, client.port())
                        + " -X num.standby.replicas=1 -X session.timeout.ms=4000 -X heartbeat.interval.ms=300"
                        + " -X transaction.timeout.ms=10000 -X commit.interval.ms=100";
        return AppProcess.start(Map.of("BLOOMWEIR_HTTP_TOKEN", TOKEN), List.of(arguments.split(" ")));
    }

    private static void awaitShared(Client... clients) {
        for (Client client : clients) {
            await("half of the partitions active, half standby")
                    .atMost(PATIENCE)
                    .until(() -> {
                        var samples = client.awaitReady().metrics().keySet();
                        return Stream.of("active", "standby")
                                .allMatch(role -> samples.stream()
                                                .filter(name ->
                                                        name.startsWith("bloomweir_items") && name.contains(role))
                                                .count()
                                        == PARTITIONS / 2);
                    });
        }
    }

    private void sendAndAwait(List<String> urls) {
        cluster.sendValues(input, urls);
        cluster.awaitConsumed(id, input, id + "-seen-repartition");
    }

    private static void assertAnswers(Client client, List<String> urls, boolean seen) {
        assertThat(urls)
                .allSatisfy(url -> assertThat(client.answerFor(url.replace("site", "SITE")))
                        .containsEntry("seen", seen));
    }

    private static List<String> urls(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "https://site.example/" + i)
                .toList();
    }
}
