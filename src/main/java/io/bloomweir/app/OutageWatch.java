package io.bloomweir.app;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Logs one line when the cluster stops answering and one when it is back. Kafka's clients retry for ever, and their
/// own log, which would say so many times a second, is off.
final class OutageWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutageWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final Thread thread;

    OutageWatch(Cluster cluster) {
        thread = Thread.ofVirtual().name("bloomweir-outage-watch").start(() -> watch(cluster));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private static void watch(Cluster cluster) {
        String address = cluster.settings().bootstrapServers();
        boolean away = false;
        try {
            while (true) {
                Thread.sleep(INTERVAL);
                boolean answers = answers(cluster);
                if (answers && away) {
                    LOG.info("Kafka at {} answers again", address);
                } else if (!answers && !away) {
                    LOG.warn("Kafka at {} does not answer; waiting for it, and nothing is lost", address);
                }
                away = !answers;
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    private static boolean answers(Cluster cluster) throws InterruptedException {
        try {
            cluster.ping().get();
            return true;
        } catch (ExecutionException _) {
            return false;
        }
    }
}
