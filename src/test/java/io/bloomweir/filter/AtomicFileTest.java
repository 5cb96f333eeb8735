package io.bloomweir.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    private static final AtomicFile.Content NEW = channel -> channel.write(ByteBuffer.wrap("new".getBytes(UTF_8)));

    @TempDir
    Path dir;

    @Test
    void theOldContentStaysUntilTheCommit() throws IOException {
        Path target = Files.writeString(dir.resolve("out"), "old");
        try (var file = AtomicFile.create(target)) {
            NEW.writeTo(file.channel());
            assertThat(target).hasContent("old");
            file.commit();
        }
        assertThat(target).hasContent("new");
        assertThat(dir.toFile().list()).containsExactly("out");
    }

    @Test
    void aFailureLeavesTheOldFileAndNothingElse() throws IOException {
        Path target = Files.writeString(dir.resolve("out"), "old");
        assertThatIOException()
                .isThrownBy(() -> AtomicFile.write(target, channel -> {
                    NEW.writeTo(channel);
                    throw new IOException("No space left on device");
                }))
                .withMessageContaining("No space");
        assertThat(target).hasContent("old");
        assertThat(dir.toFile().list()).containsExactly("out");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void keepsLinksAndPermissions() throws IOException {
        Path real = Files.writeString(dir.resolve("real"), "old");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(dir.resolve("link"), real);
        AtomicFile.write(link, NEW);
        assertThat(link).isSymbolicLink();
        assertThat(real).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void namesTheTargetWhenItCannotBeWritten() {
        Path target = dir.resolve("missing").resolve("out");
        assertThatIOException()
                .isThrownBy(() -> AtomicFile.write(target, NEW))
                .withMessage(target + ": its folder does not exist");
        assertThatIOException().isThrownBy(() -> AtomicFile.write(dir, NEW)).withMessageContaining(dir.toString());
    }

    @Test
    void deletesWhatAKilledWriterLeftAndNothingElse() throws IOException {
        Path target = Files.writeString(dir.resolve("out"), "old");
        Files.writeString(dir.resolve("notes.tmp"), "keep");
        try (var abandoned = AtomicFile.create(target)) {
            abandoned.channel().close();
            assertThat(dir.toFile().list()).hasSize(3);
            AtomicFile.deleteLeftovers(target);
            assertThat(dir.toFile().list()).containsExactlyInAnyOrder("out", "notes.tmp");
        }
    }
}
