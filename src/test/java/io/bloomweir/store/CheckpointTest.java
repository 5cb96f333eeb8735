package io.bloomweir.store;

import static io.bloomweir.store.MemoryJournal.DESCRIPTOR;
import static io.bloomweir.store.MemoryJournal.SIZING;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomweir.filter.Sizing;
import io.bloomweir.filter.Window;
import io.bloomweir.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    private static final Window WINDOW = new Window(Duration.ofSeconds(8));

    private final MemoryJournal saved = new MemoryJournal(WINDOW, List.of());
    private Path file;
    private Checkpoint checkpoint;

    @BeforeEach
    void save(@TempDir Path dir) {
        for (int item = 0; item < 1500; item++) {
            saved.add(item, item < 1400 ? 0 : 1000);
            if (item % 10 == 9) {
                saved.writer.flush();
            }
        }
        file = dir.resolve("seen.filter");
        checkpoint = new Checkpoint(file, DESCRIPTOR, SIZING);
        checkpoint.save(saved.state, 77);
    }

    @Test
    void aLoadedFilterGoesOnAsTheSavedOneWould() {
        var loaded = new MemoryJournal(WINDOW, List.of());
        Checkpoint.Contents contents = checkpoint.find();
        assertThat(contents.offset()).isEqualTo(77);
        assertThat(checkpoint.load(contents, loaded.state, loaded.budget)).isTrue();
        assertThat(loaded.state.usage()).isEqualTo(saved.state.usage());
        assertThat(loaded.state.peek(1499, 0)).isTrue();

        saved.records.clear();
        for (MemoryJournal journal : List.of(saved, loaded)) {
            for (int item = 2000; item < 2600; item++) {
                journal.add(item, 1000);
            }
            journal.freeBefore(1);
        }

        assertThat(loaded.records).isNotEmpty().usingRecursiveComparison().isEqualTo(saved.records);
    }

    @Test
    void anyDamageIsFoundAndTheFileDeleted() throws IOException {
        byte[] sound = Files.readAllBytes(file);
        var random = new SplittableRandom(41);
        for (int i = 0; i < 1000; i++) {
            Files.write(file, Damage.of(sound, random));
            var reader = new MemoryJournal(WINDOW, List.of());

            Checkpoint.Contents contents = checkpoint.find();

            assertThat(contents != null && checkpoint.load(contents, reader.state, reader.budget))
                    .isFalse();
            assertThat(file).doesNotExist();
            reader.state.close();
            assertThat(reader.budget.used()).isZero();
        }
    }

    @Test
    void oneMadeWithAnotherSizeIsNotUsed() {
        assertThat(new Checkpoint(file, DESCRIPTOR, new Sizing(5000, 1e-9)).find())
                .isNull();
    }

    @Test
    void oneMadeWithAnotherSeedIsNotUsed() {
        assertThat(new Checkpoint(file, new Descriptor(DESCRIPTOR.settings(), 42), SIZING).find())
                .isNull();
    }

    @Test
    void aRestoreThatEndsBeforeTheManifestLeavesTheOlderFile() {
        saved.freeBefore(1);
        var cutShort = new MemoryJournal(WINDOW, saved.compacted().subList(0, 1));
        assertThat(cutShort.state.manifest()).isNull();

        checkpoint.save(cutShort.state, 78);

        assertThat(checkpoint.find().offset()).isEqualTo(77);
    }

    @Test
    void aSaveThatFailsLeavesTheOlderFile() throws IOException {
        Files.createDirectory(file.resolveSibling("seen.filter.unfinished"));

        checkpoint.save(saved.state, 78);

        assertThat(checkpoint.find().offset()).isEqualTo(77);
    }
}
