package io.bloomweir.files;

import io.bloomweir.identity.JsonField;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads the items of users' files, one input after another.
///
/// The work is a pipeline of three steps, a batch of rows at a time. One thread reads and cuts rows. A few others
/// prepare them, which is where JSON is parsed and items are normalised and hashed. The calling thread takes the
/// results in their original order.
public final class ItemReader {
    /// More would only wait for the thread that reads.
    private static final int PREPARERS = Math.min(Runtime.getRuntime().availableProcessors(), 6);

    private final List<Input> inputs;
    private final Layout layout;
    private final Charset encoding;
    private final Progress progress;

    /// Takes items in order.
    @FunctionalInterface
    public interface Visitor {
        /// Takes one row's item.
        ///
        /// @param parts in UTF-8 and not yet normalised, or null for a row that lacks one of them
        void visit(@Nullable List<byte[]> parts) throws IOException;

        /// Called when no more items may come for a while: the time to flush.
        default void caughtUp() throws IOException {}
    }

    @FunctionalInterface
    interface Sink<T> {
        /// Takes one batch.
        ///
        /// @param share how much of all the inputs has been read, where that is known
        void accept(Rows rows, T prepared, OptionalDouble share) throws IOException;
    }

    private record Batch<T>(Rows rows, T prepared, long storedBytesRead) {}

    /// Nothing is opened until the items are asked for.
    public ItemReader(List<Input> inputs, Layout layout, Charset encoding, Progress progress) {
        this.inputs = List.copyOf(inputs);
        this.layout = layout;
        this.encoding = encoding;
        this.progress = progress;
    }

    /// How many parts each item has.
    public int partCount() {
        return layout.partCount();
    }

    /// Hands over the item of every row, on the calling thread.
    ///
    /// @throws IllegalArgumentException if an input is not what the layout and the encoding say
    public void forEach(Visitor visitor) throws IOException {
        read(
                rows -> {
                    var items = new ArrayList<@Nullable List<byte[]>>(rows.count);
                    for (int row = 0; row < rows.count; row++) {
                        items.add(partsOf(rows, row));
                    }
                    return items;
                },
                (_, items, _) -> {
                    for (List<byte[]> parts : items) {
                        visitor.visit(parts);
                    }
                    visitor.caughtUp();
                });
    }

    Layout layout() {
        return layout;
    }

    Progress progress() {
        return progress;
    }

    @Nullable
    List<byte[]> partsOf(Rows rows, int row) {
        var parts = new ArrayList<byte[]>(partCount());
        for (int index = 0; index < partCount(); index++) {
            byte[] part;
            if (layout instanceof Layout.JsonFields(List<JsonField> fields)) {
                part = fields.get(index).find(rows.cells, rows.cellStart(row), rows.cellLength(row));
            } else {
                int cell = row * partCount() + index;
                part = Arrays.copyOfRange(rows.cells, rows.cellStart(cell), rows.cellEnd(cell));
            }
            if (part == null || part.length == 0) {
                return null;
            }
            parts.add(part);
        }
        return parts;
    }

    /// Each input begins with a batch of no rows, so that its heading is seen even if it has nothing else.
    <T> void read(Function<Rows, T> prepare, Sink<T> sink) throws IOException {
        OptionalLong size = size();
        BlockingQueue<Future<Optional<Batch<T>>>> batches = new ArrayBlockingQueue<>(2 * PREPARERS + 2);
        // Daemons, and never waited for: the reader may be blocked on standard input when the job fails.
        ExecutorService threads = Executors.newFixedThreadPool(
                1 + PREPARERS,
                Thread.ofPlatform().name("bloomweir-read-", 0).daemon().factory());
        try {
            threads.execute(() -> produce(prepare, threads, batches));
            long rows = 0;
            for (var next = batches.take().get();
                    next.isPresent();
                    next = batches.take().get()) {
                Batch<T> batch = next.get();
                OptionalDouble share = size.isPresent() && size.getAsLong() > 0
                        ? OptionalDouble.of(Math.min(1, (double) batch.storedBytesRead / size.getAsLong()))
                        : OptionalDouble.empty();
                sink.accept(batch.rows, batch.prepared, share);
                rows += batch.rows.count;
                progress.advanced("reading", rows, share);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading");
        } catch (ExecutionException failure) {
            switch (failure.getCause()) {
                case IOException cause -> throw cause;
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw new IllegalStateException(failure);
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private <T> void produce(
            Function<Rows, T> prepare, ExecutorService threads, BlockingQueue<Future<Optional<Batch<T>>>> batches) {
        var end = new CompletableFuture<Optional<Batch<T>>>();
        try {
            try {
                long before = 0;
                for (Input input : inputs) {
                    try (var text = new Utf8Input(input, encoding)) {
                        RowSource source = rowsOf(text);
                        for (Rows next = Rows.none(source.heading()); next != null; next = source.next()) {
                            Rows rows = next;
                            long read = before + rows.storedBytesRead;
                            batches.put(
                                    threads.submit(() -> Optional.of(new Batch<>(rows, prepare.apply(rows), read))));
                        }
                        before += text.storedBytesRead();
                    }
                }
                end.complete(Optional.empty());
            } catch (IOException | RuntimeException | Error failure) {
                end.completeExceptionally(failure);
            }
            batches.put(end);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt(); // the job has ended early
        }
    }

    private RowSource rowsOf(Utf8Input text) throws IOException {
        return switch (layout) {
            case Layout.Lines _ -> new LineSource(text, false);
            case Layout.JsonFields _ -> new JsonLineSource(new LineSource(text, false));
            case Layout.Columns columns -> CsvSource.open(new LineSource(text, true), columns);
        };
    }

    private OptionalLong size() throws IOException {
        long sum = 0;
        for (Input input : inputs) {
            OptionalLong size = input.size();
            if (size.isEmpty()) {
                return size;
            }
            sum += size.getAsLong();
        }
        return OptionalLong.of(sum);
    }
}
