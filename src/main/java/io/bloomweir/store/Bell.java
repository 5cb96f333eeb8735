package io.bloomweir.store;

import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jspecify.annotations.Nullable;

/// Rings just before a commit, while the transaction is still open.
///
/// Kafka Streams has no pre-commit hook, but it flushes record caches before every commit. This store sits behind a
/// cache, so an entry put into it arrives here at that moment. With caching turned off it arrives at once, which is
/// slower and still right.
final class Bell extends HollowStore {
    private @Nullable Runnable listener;
    private volatile boolean open;

    Bell(String name) {
        super(name);
    }

    void hook(Runnable listener) {
        this.listener = listener;
    }

    /// A cache also flushes as it closes, when nothing may be written any more.
    void unhook() {
        listener = null;
    }

    @Override
    public void put(Bytes key, byte @Nullable [] value) {
        if (listener != null) {
            listener.run();
        }
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        context.register(root, (_, _) -> {});
        open = true;
    }

    @Override
    public void close() {
        open = false;
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return open;
    }
}
