package dev.ttfleet.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The machine's own Chromium, headless and kept off the network. Nothing is downloaded for it. */
final class Browser implements AutoCloseable {
    private static final Path FLAGS =
            Path.of("../coordinator/src/test/resources/dev/ttfleet/coordinator/scale/chromium-flags.txt");

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Browser(Path downloads) throws IOException {
        var options = new ChromeOptions()
                .setBinary(Prerequisite.require("Chromium", "command -v chromium || command -v chromium-browser"))
                .addArguments(Files.readAllLines(FLAGS));
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(Prerequisite.require("ChromeDriver", "command -v chromedriver")))
                .usingAnyFreePort()
                .withEnvironment(Map.of("TZ", "Asia/Kolkata"))
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException e) {
            stopService();
            throw e;
        }
    }

    void open(String url) {
        driver.get(url);
    }

    /** Loads the pages afresh, as someone who has not signed in, and gives a token. */
    void signIn(String url, String token) {
        open(url);
        script("sessionStorage.clear(); localStorage.clear()");
        driver.navigate().refresh();
        eventually("the sign-in form", () -> find("#token").sendKeys(token + "\n"));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    void click(String selector) {
        eventually("a click on " + selector, () -> find(selector).click());
    }

    /** Clicks the middle of a shape, wherever its handler is. */
    void point(String selector) {
        script("document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", selector);
        new Actions(driver).click(find(selector)).perform();
    }

    /** Types into whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void dismiss() {
        driver.switchTo().alert().dismiss();
    }

    void confirm() {
        driver.switchTo().alert().accept();
    }

    Object script(String body, Object... arguments) {
        return driver.executeScript(body, arguments);
    }

    /** Waits until an element shows all of these texts. */
    void sees(String selector, String... texts) {
        eventually(selector, () -> assertThat(find(selector).getText()).contains(texts));
    }

    void eventually(String what, ThrowingRunnable check) {
        Fleet.eventually(what)
                .atMost(Duration.ofSeconds(15))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(check);
    }

    /** Script errors and breaches of the content security policy since the last call. A refused request is neither. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(it -> !it.matches(".*/api/v1/.* responded with a status of 4.*"))
                .toList();
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            stopService();
        }
    }

    /** Closing the service alone leaves its process running. */
    private void stopService() {
        service.stop();
        service.close();
        assertThat(service.isRunning()).as("whether chromedriver still runs").isFalse();
    }

    String question() {
        return driver.switchTo().alert().getText();
    }

    void answer(String text) {
        Alert prompt = driver.switchTo().alert();
        prompt.sendKeys(text);
        prompt.accept();
    }

    void doubleClick(String selector, ThrowingRunnable between) {
        click(selector);
        eventually("what the first click does", between);
        script(
                "document.querySelector(arguments[0]).dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 2}))",
                selector);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    /** Does something in a second tab, which is then closed. */
    void inAnotherTab(Runnable steps) {
        String first = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        try {
            steps.run();
        } finally {
            driver.close();
            driver.switchTo().window(first);
        }
    }

    /** Until the next load of the page, replies to paths that hold this text go through a script's function. */
    void rewrite(String path, String function) {
        script("""
   const [path, change, real] = [arguments[0], %s, fetch];
   window.fetch = async (url, options) => {
     const reply = await real(url, options);
     return url.includes(path) ? Response.json(change(await reply.json())) : reply;
   };""".formatted(function), path);
    }
}
