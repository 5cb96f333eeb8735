package io.bloomweir.app.http;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;

/// The partitions that are being restored from the changelog now.
final class Restores implements StateRestoreListener {
    private record Offsets(long start, long reached, long end) {
        double progress() {
            return end > start ? Math.clamp((double) (reached - start) / (end - start), 0, 1) : 1;
        }
    }

    private final Map<Integer, Offsets> running = new ConcurrentHashMap<>();

    /// For each such partition, the share of its changelog offsets read so far.
    Map<Integer, Double> progress() {
        Map<Integer, Double> progress = new TreeMap<>();
        running.forEach((partition, offsets) -> progress.put(partition, offsets.progress()));
        return progress;
    }

    boolean anyRunning() {
        return !running.isEmpty();
    }

    @Override
    public void onRestoreStart(TopicPartition changelog, String store, long start, long end) {
        running.put(changelog.partition(), new Offsets(start, start, end));
    }

    @Override
    public void onBatchRestored(TopicPartition changelog, String store, long batchEnd, long records) {
        running.computeIfPresent(changelog.partition(), (_, was) -> new Offsets(was.start(), batchEnd + 1, was.end()));
    }

    @Override
    public void onRestoreEnd(TopicPartition changelog, String store, long records) {
        running.remove(changelog.partition());
    }

    @Override
    public void onRestoreSuspended(TopicPartition changelog, String store, long records) {
        running.remove(changelog.partition());
    }
}
