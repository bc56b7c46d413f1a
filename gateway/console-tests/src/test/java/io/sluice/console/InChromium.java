package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ScreenshotCaret;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * A page that is signed in as root. A test fails if the page throws, opens a dialog, breaks its security policy or asks
 * another address for anything. Each leaves a picture in target/screenshots.
 */
abstract class InChromium {
    private static final double PATIENCE_MILLISECONDS = 30_000;

    private static Playwright playwright;
    private static Browser browser;

    final List<String> complaints = new ArrayList<>();
    Api api;
    Page page;

    @BeforeAll
    static void launch() {
        Optional<Path> chromium = Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent() || System.getenv("CI") != null, "Needs chromium on the path");
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser =
                playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(chromium.orElseThrow()));
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLISECONDS);
    }

    @AfterAll
    static void quit() {
        if (playwright != null) {
            playwright.close();
        }
    }

    @BeforeEach
    void open() {
        api = new Api(World.SHARED.gateway);
        String address = api.gateway().httpAddress() + "/";
        page = browser.newContext(new Browser.NewContextOptions().setViewportSize(1280, 760))
                .newPage();
        page.setDefaultTimeout(PATIENCE_MILLISECONDS);
        page.onPageError(complaints::add);
        page.onDialog(dialog -> {
            complaints.add("A dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (!message.text().startsWith("Failed to load resource")
                    && !message.type().equals("verbose")) {
                complaints.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(address + "api/")
                    && !request.url().startsWith(address + "console/")
                    && !request.isNavigationRequest()) {
                complaints.add("A request for " + request.url());
            }
        });
        page.navigate(address);
        signIn("root", "rootroot");
        assertThat(editor()).isFocused();
    }

    @AfterEach
    void close(TestInfo test) {
        page.screenshot(new Page.ScreenshotOptions()
                .setCaret(ScreenshotCaret.INITIAL)
                .setPath(Path.of(
                        "target/screenshots", test.getTestMethod().orElseThrow().getName() + ".png")));
        page.context().close();
        Assertions.assertThat(complaints).isEmpty();
    }

    void signIn(String user, String password) {
        page.getByLabel("User").fill(user);
        page.getByLabel("Password or token").fill(password);
        page.keyboard().press("Enter");
    }

    Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    void press(String button) {
        named(AriaRole.BUTTON, button).click();
    }

    void keys(String... keys) {
        Stream.of(keys).forEach(page.keyboard()::press);
    }

    Locator editor() {
        return named(AriaRole.TEXTBOX, "SQL");
    }

    /** In place of all that the editor has. */
    void write(String sql) {
        editor().focus();
        keys("ControlOrMeta+a", "Delete");
        page.keyboard().insertText(sql);
    }

    void run(String sql) {
        write(sql);
        keys("ControlOrMeta+Enter");
    }

    /** A statement first, since the list of a schema's tables can be a few seconds old. */
    void openNewTopic(String topic) throws Exception {
        api.csv("DESCRIBE " + topic);
        page.navigate(api.gateway().httpAddress() + "/#table?schema=kafka&name=" + topic);
    }

    Locator status() {
        return page.getByRole(AriaRole.STATUS);
    }

    Locator alert() {
        return page.getByRole(AriaRole.ALERT);
    }

    /** Those that are drawn of one column, counted from 0. */
    Locator cells(int column) {
        return page.locator(".tabulator-cell[tabulator-field='cells." + column + "']:visible");
    }

    void assertColumn(int column, String... texts) {
        assertThat(cells(column)).hasText(texts);
    }
}
