package io.bloomweir.app.http;

import static io.bloomweir.testing.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bloomweir.app.http.ServedInstance.Application;
import io.bloomweir.identity.Identity;
import io.bloomweir.stream.Deduplicator;
import io.bloomweir.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/// The page in headless Chromium, over a real broker.
class StatusPageIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"> & é+%";
    private static final String TOKEN = "0123456789abcdef";

    /// Warns that no DevTools bindings are on the class path. These tests use none.
    private static final Logger DEV_TOOLS_LOG = Logger.getLogger("org.openqa.selenium.devtools");

    @TempDir
    Path dir;

    private ChromeDriver browser;

    @BeforeEach
    void openBrowser() {
        DEV_TOOLS_LOG.setLevel(Level.SEVERE);
        var options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium will not start as root otherwise.
        }
        // Given both programs, Selenium downloads neither.
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .build(),
                options);
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void showsTrafficAndAnswersLookups() {
        var application = Application.of(
                Deduplicator.named("seen", Identity.parse(List.of("value"))).withPartitions(ServedInstance.PARTITIONS),
                "value");
        try (var instance = new ServedInstance(application, dir, null, Map.of())) {
            browser.get(instance.client().url("/"));
            awaitText("#state", "Ready");
            TestCluster.shared()
                    .sendValues(
                            application.input(),
                            IntStream.range(0, 1500)
                                    .mapToObj(i -> i % 1200 == 0 ? MARKUP : "item " + i % 1200)
                                    .toList());

            awaitText("#fresh", "1,200");
            awaitText("#duplicate", "300");
            assertThat(find("#duplicate-note").getText()).startsWith("20%");
            await().atMost(PATIENCE)
                    .until(() -> script("document.querySelector('#chart .fresh').getBBox().height > 20"));
            assertThat(script("document.querySelectorAll('#partitions tr.active').length === 2"))
                    .isTrue();
            assertThat(find("#memory-note").getText()).endsWith("of the 64 MiB cap");
            assertThat(find("#instances").getText()).contains("(this one)", "active 0, 1");
            assertThat(find("#settings").getText()).contains(application.input(), "<i>as text</i>");

            lookUp(MARKUP);
            awaitText("#answer", "Seen in partition");
            assertThat(find("#answer code").getText()).isEqualTo(MARKUP);
            assertThat(browser.findElements(By.cssSelector("main img, main i"))).isEmpty();
            lookUp("x".repeat(200));
            awaitText("#answer", "Not seen");

            assertFitsAPhoneAndFollowsItsTheme();
            assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                    .as("script errors and refused resources")
                    .isEmpty();

            instance.stopServer();
            awaitText("#state", "Unreachable");
        }
    }

    @Test
    void asksForTheTokenAndForEachPartOfAComposite() {
        var application = Application.of(
                Deduplicator.named("seen", Identity.parse(List.of("key", "value")))
                        .withoutRepartition(),
                "key",
                "value");
        TestCluster.shared().send(List.of(TestCluster.record(application.input(), 0, "a", "b")));
        try (var instance = new ServedInstance(application, dir, TOKEN, Map.of())) {
            browser.get(instance.client().url("/"));
            awaitText("#fresh", "1");

            lookUp("a", "b");
            awaitText("#answer", "The token is missing or wrong");
            find("#token").sendKeys(TOKEN, Keys.ENTER);
            awaitText("#answer", "Seen");
        }
    }

    private void assertFitsAPhoneAndFollowsItsTheme() {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 740, "deviceScaleFactor", 1, "mobile", true));
        assertThat(script("document.documentElement.scrollWidth <= 360")).isTrue();
        assertThat(background("dark")).isNotEqualTo(background("light"));
    }

    private String background(String theme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
        return find("body").getCssValue("background-color");
    }

    private void lookUp(String... parts) {
        List<WebElement> fields = browser.findElements(By.name("item"));
        assertThat(fields).hasSize(parts.length);
        for (int i = 0; i < parts.length; i++) {
            fields.get(i).clear();
            fields.get(i).sendKeys(parts[i]);
        }
        find("button").click();
    }

    private void awaitText(String selector, String text) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(browser.executeScript("return arguments[0].innerText", find(selector)))
                        .asString()
                        .contains(text));
    }

    private boolean script(String condition) {
        return Boolean.TRUE.equals(browser.executeScript("return " + condition));
    }

    private WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }
}
