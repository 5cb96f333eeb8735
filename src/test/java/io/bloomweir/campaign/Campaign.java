package io.bloomweir.campaign;

import static java.util.Map.entry;

import io.bloomweir.app.AppTopology;
import io.bloomweir.store.ActiveFilter;
import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.Configs;
import io.bloomweir.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.config.ConfigResource;

/// Runs a scenario: in each round it sends records, strikes once while they flow, and checks the output against an
/// exact set.
final class Campaign {
    private static final String APPLICATION = "campaign";
    private static final Duration SESSION = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    // Time-outs are short, so that a round takes seconds. Any that fire by accident are only more faults.
    private static final Map<String, String> BROKER = Map.of(
            "group.streams.session.timeout.ms", String.valueOf(SESSION.toMillis()),
            "group.streams.num.standby.replicas", "1",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms", "250",
            "log.cleaner.backoff.ms", "200");
    private static final Map<String, String> INSTANCE = Map.ofEntries(
            entry("num.standby.replicas", "1"),
            entry("session.timeout.ms", String.valueOf(SESSION.toMillis())),
            entry("heartbeat.interval.ms", "250"),
            entry("transaction.timeout.ms", "4000"),
            entry("commit.interval.ms", "200"),
            entry("max.poll.records", "2000"),
            entry(ActiveFilter.SOURCE_SILENCE_CONFIG, "1000"));

    private final Scenario scenario;
    private final TestCluster cluster;
    private final Fleet fleet;
    private final SplittableRandom random;

    record Report(int faults, long records, int items, int lost, long repeated) {}

    private Campaign(Scenario scenario, TestCluster cluster, Fleet fleet) {
        this.scenario = scenario;
        this.cluster = cluster;
        this.fleet = fleet;
        this.random = new SplittableRandom(~scenario.seed());
    }

    static Report run(Scenario scenario, Path disks) throws IOException, InterruptedException {
        try (var cluster = TestCluster.start(BROKER)) {
            String input = cluster.createTopic("in", Load.PARTITIONS, Map.of());
            String output = cluster.createTopic("out", 1, Map.of());
            var jvmOptions = new ArrayList<>(AppProcess.QUICK_START);
            jvmOptions.addAll(scenario.jvmOptions());
            try (var load = new Load(cluster, input, scenario);
                    var audit = new Audit(cluster, output);
                    var fleet = new Fleet(jvmOptions, arguments(scenario, cluster, load), disks)) {
                return new Campaign(scenario, cluster, fleet).fight(load, audit);
            }
        }
    }

    private static List<String> arguments(Scenario scenario, TestCluster cluster, Load load) {
        var arguments = new ArrayList<>(List.of(
                "run",
                "--bootstrap-servers=" + cluster.bootstrapServers(),
                "--application-id=" + APPLICATION,
                "--input=in",
                "--output=out",
                "--identity=key",
                // Without a window this is far too few, so the filter grows under fire.
                "--expected-items=" + load.itemsPerWindow(),
                // At the default, one campaign in a hundred would lose an item to chance.
                "--false-drop-rate=1e-11"));
        if (scenario.windowed()) {
            arguments.add("--window=" + Load.WINDOW.toSeconds() + "s");
        }
        var settings = new HashMap<>(INSTANCE);
        settings.putAll(scenario.kafkaSettings());
        settings.forEach((name, value) -> arguments.addAll(List.of("-X", name + "=" + value)));
        return arguments;
    }

    private Report fight(Load load, Audit audit) throws IOException, InterruptedException {
        for (int i = 0; i < scenario.instances(); i++) {
            fleet.add();
        }
        fleet.awaitRunning();
        load.sendRound();
        int faults = 0;
        for (Fault fault : scenario.faults()) {
            // Recovery from the last fault is waited for, so that this one strikes an application at work.
            if (!auditUntil(audit, () -> audit.missing(load.items()) == 0)) {
                break;
            }
            long began = System.nanoTime();
            var round = CompletableFuture.runAsync(load::sendRound, Thread.ofVirtual()::start);
            Thread.sleep(random.nextLong(Load.ROUND.toMillis() / 4, Load.ROUND.toMillis()));
            strike(fault);
            round.join();
            faults++;
            System.out.printf(
                    "fault %d of %d: %s (%.1f s); %,d records sent, %,d repeated%n",
                    faults,
                    scenario.faults().size(),
                    fault,
                    (System.nanoTime() - began) / 1e9,
                    load.records(),
                    audit.repeats());
        }
        if (auditUntil(audit, () -> audit.missing(load.items()) == 0)) {
            load.sendRound(); // Its repeats test what the last fault left.
            auditUntil(audit, () -> audit.missing(load.items()) == 0);
            cluster.awaitConsumed(APPLICATION, "in", internalTopic("repartition"));
            var ends = cluster.endOffsets("out");
            auditUntil(audit, () -> audit.hasRead(ends));
        }
        return new Report(faults, load.records(), load.items(), audit.missing(load.items()), audit.repeats());
    }

    private boolean auditUntil(Audit audit, BooleanSupplier done) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (long checkAt = 0; System.nanoTime() < deadline; audit.readSome()) {
            if (System.nanoTime() - checkAt > 0 || checkAt == 0) {
                fleet.requireAlive();
                if (done.getAsBoolean()) {
                    return true;
                }
                checkAt = System.nanoTime() + Duration.ofMillis(100).toNanos();
            }
        }
        System.out.println("The output stopped short. The instances said:\n" + fleet.logs());
        return false;
    }

    private void strike(Fault fault) throws IOException, InterruptedException {
        Fleet.Member victim = fleet.any(random);
        switch (fault) {
            case KILL -> {
                victim.process().kill();
                victim.start();
            }
            case LOST_DISK -> {
                victim.process().kill();
                victim.loseDisk();
                victim.start();
            }
            case DAMAGED_DISK -> {
                victim.process().terminate();
                victim.damageCheckpoints(random);
                victim.start();
            }
            case PAUSE -> {
                victim.process().pause();
                Thread.sleep(SESSION.toMillis() + random.nextLong(500, 2000));
                victim.process().resume();
            }
            case BROKER_RESTART -> cluster.broker().restart();
            case SCALE -> {
                if (fleet.size() < scenario.instances()
                        || (fleet.size() == scenario.instances() && random.nextBoolean())) {
                    fleet.add();
                } else {
                    fleet.remove(victim);
                }
            }
            case COMPACTION -> {
                var changelog = new ConfigResource(ConfigResource.Type.TOPIC, internalTopic("changelog"));
                Configs.set(cluster, changelog, Map.of("segment.ms", "100", "min.cleanable.dirty.ratio", "0"));
                Thread.sleep(1500);
                Configs.set(cluster, changelog, Map.of("segment.ms", "3600000", "min.cleanable.dirty.ratio", "0.5"));
            }
        }
    }

    private static String internalTopic(String kind) {
        return String.join("-", APPLICATION, AppTopology.NAME, kind);
    }
}
