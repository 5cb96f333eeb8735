package io.bloomweir.identity;

import static io.bloomweir.identity.Texts.bytes;
import static io.bloomweir.identity.Texts.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Loading OkHttp, Kotlin or Jackson would slow the start of every short command. Here they cannot be loaded at all.
class QuickPathTest {
    @AutoClose
    private final URLClassLoader productAlone = new URLClassLoader(
            new URL[] {Normaliser.class.getProtectionDomain().getCodeSource().getLocation()},
            ClassLoader.getPlatformClassLoader());

    @Test
    void everydayItemsNeedNoLibrary() throws ReflectiveOperationException {
        assertThat(normalise("https://example.com:8443/a.html?q=a%20b#top"))
                .isEqualTo("https://example.com:8443/a.html?q=a%20b");
        assertThat(normalise("https://example.com")).isEqualTo("https://example.com/");
        assertThat(normalise("Kim <Kim@Example.com>")).isEqualTo("kim@example.com");
        assertThat(normalise("N/A")).isNull();
        assertThat(findId("{\"name\":\"Zoë \\\"Z\\\"\",\"id\":7}")).isEqualTo("7");
        assertThat(findId("{}")).isNull();
        assertThat(findId("plain text")).isNull();
    }

    @Test
    void otherItemsDo() {
        assertThatThrownBy(() -> normalise("https://example.com/a/../b"))
                .hasCauseInstanceOf(NoClassDefFoundError.class);
        assertThatThrownBy(() -> findId("{\"\\u0069d\":7}")).hasCauseInstanceOf(NoClassDefFoundError.class);
    }

    private String normalise(String item) throws ReflectiveOperationException {
        return call(Normaliser.class, "parse", "url,email", "apply", item);
    }

    private String findId(String json) throws ReflectiveOperationException {
        return call(JsonField.class, "of", "/id", "find", json);
    }

    private String call(Class<?> original, String factory, String setting, String method, String item)
            throws ReflectiveOperationException {
        Class<?> type = productAlone.loadClass(original.getName());
        Object instance = type.getMethod(factory, String.class).invoke(null, setting);
        byte[] bytes = bytes(item);
        return text((byte[])
                type.getMethod(method, byte[].class, int.class, int.class).invoke(instance, bytes, 0, bytes.length));
    }
}
