package io.bloomweir.files;

import io.bloomweir.filter.ClassicBloomFilter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/// Reads a classic filter as users keep it, gzipped or not.
public final class ClassicFile {
    private ClassicFile() {}

    /// Only the name tells gzip here, since a filter's bits can begin with any bytes.
    public static ClassicBloomFilter read(Path file, long bits) throws IOException {
        var input = new Input.File(file);
        if (!input.name().endsWith(".gz")) {
            return ClassicBloomFilter.readFrom(file, bits);
        }
        int enoughToTellTooLong = (int) Math.min(1 << 30, bits / Byte.SIZE + 2);
        try (InputStream stored = input.open();
                InputStream unzipped = new GZIPInputStream(stored)) {
            return ClassicBloomFilter.fromBytes(unzipped.readNBytes(enoughToTellTooLong), bits, input.name());
        } catch (ZipException | EOFException damaged) {
            throw Utf8Input.damagedGzip(input.name(), damaged);
        }
    }
}
