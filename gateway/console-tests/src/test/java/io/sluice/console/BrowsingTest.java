package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpRequest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class BrowsingTest extends InChromium {
    private Locator item(String name) {
        return named(AriaRole.TREEITEM, name);
    }

    private void search(String text) {
        named(AriaRole.SEARCHBOX, "Search tables").fill(text);
    }

    @Test
    void aClickShowsATopicsNewestRowsAndItsPartitions() {
        search("kafka.orders");
        item("orders").click();
        assertColumn(0, "9223372036854775807", "3", "2", "1");
        named(AriaRole.TAB, "Partitions").click();
        assertColumn(0, "0", "1");
        assertColumn(2, "2", "2");
        named(AriaRole.TAB, "Columns").click();
        assertThat(named(AriaRole.TABPANEL, "Columns")).containsText("_headers");
        page.reload();
        assertColumn(0, "9223372036854775807", "3", "2", "1");
    }

    @Test
    void aClickShowsAnHBaseTableAndItsRegions() {
        item("hbase").click();
        search("hbase people");
        item("people").click();
        assertColumn(1, "Ada", "Zoë");
        named(AriaRole.TAB, "Regions").click();
        assertThat(cells(0)).hasCount(2);
        assertThat(cells(0).last()).hasText("u2");
    }

    @Test
    void aBadRecordIsARowThatSaysWhy() throws Exception {
        String topic = Sandbox.uniqueName("mixed");
        KafkaSandbox.shared().createTopic(topic, 1);
        KafkaSandbox.shared()
                .produce(
                        topic,
                        IntStream.range(0, 30)
                                .mapToObj(n -> n == 29 ? "{\"n\":" : "{\"n\":1}")
                                .toArray(String[]::new));
        openNewTopic(topic);
        assertThat(status()).containsText("30 rows");
        assertThat(cells(5).first()).containsText("it is not valid JSON");
    }

    @Test
    void thousandsOfTablesAreSearchedAndWalkedByKeyboard() {
        item("files").click();
        assertThat(item("files")).containsText("5,000");
        assertThat(item("4,800 more…")).isVisible();
        keys("Alt+t");
        page.keyboard().type("T4999");
        assertThat(item("files")).containsText("1 of 5,000");
        keys("ArrowDown", "ArrowRight");
        assertThat(item("b")).isVisible();
        keys("Enter");
        assertColumn(0, "4999");
        keys("ArrowDown", "ArrowDown", "Enter");
        assertThat(editor()).hasText("b");
    }

    @Test
    void markupInNamesRecordsAndErrorsStaysText() {
        search("<img");
        item(World.ODD_NAME).click();
        assertColumn(1, "2");
        assertThat(page.getByRole(AriaRole.HEADING)).hasText("files." + World.ODD_NAME);
        assertThat(page.getByRole(AriaRole.COLUMNHEADER).nth(1)).containsText(World.MARKUP);
        press("Open in editor");
        assertColumn(1, "2");
        run("SELECT note FROM orders WHERE price = 70");
        assertColumn(0, World.MARKUP);
        cells(0).dblclick();
        assertThat(named(AriaRole.REGION, "Value")).containsText(World.MARKUP);
        write("SELECT '" + World.MARKUP + "' FROM orders WHERE note = '" + World.MARKUP + "'");
        press("Explain");
        assertThat(named(AriaRole.TABPANEL, "Plan")).containsText(World.MARKUP);
        run("SELECT \"" + World.MARKUP + "\" FROM orders");
        assertThat(alert()).containsText(World.MARKUP);
        keys("Alt+h");
        assertThat(named(AriaRole.DIALOG, "History")).containsText(World.MARKUP);
        keys("Escape", "Alt+2");
        assertThat(page.locator(".queries")).containsText(World.MARKUP);
        assertThat(page.locator("img[src=x]")).hasCount(0);
    }

    @Test
    void thePolicyStopsMarkupThatSlipsThrough() throws Exception {
        Assertions.assertThat(page.evaluate(
                        "html => Object.assign(document.createElement('p'), {innerHTML: html}).textContent",
                        World.MARKUP))
                .isEqualTo(World.MARKUP);
        URI address = api.gateway().httpAddress();
        Assertions.assertThat(Api.send(HttpRequest.newBuilder(address.resolve("/")))
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        for (String path : List.of(
                "libraries.properties", "lib/../libraries.properties", "lib/simplelogger.properties", "World.class")) {
            Assertions.assertThat(Api.send(HttpRequest.newBuilder(URI.create(address + "/console/" + path)))
                            .statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void anotherUserSeesOnlyTheirOwn() {
        run("SELECT 'of root'");
        assertColumn(0, "of root");
        press("Sign out");
        signIn("ana", "wrong");
        assertThat(alert()).containsText("the user name or the password is wrong");
        Assertions.assertThat(page.evaluate("JSON.stringify([localStorage, sessionStorage])"))
                .asString()
                .doesNotContain("of root");
        signIn("ana", "anaana");
        item("orders").click();
        assertColumn(3, "hidden");
        assertThat(item("hbase")).hasCount(0);
        assertThat(named(AriaRole.TAB, "Partitions")).hasCount(0);
        keys("Alt+2");
        assertThat(page.locator(".queries")).containsText("ORDER BY _timestamp");
        assertThat(page.locator(".queries")).not().containsText("of root");
    }

    @Test
    void tabsSignOutAndInTogether() {
        run("SELECT 'of root'");
        Page other = page.context().newPage();
        other.navigate(page.url());
        assertThat(other.locator(".cm-content")).containsText("of root");
        press("Sign out");
        assertThat(other.locator(".sign-in")).isVisible();
        signIn("ana", "anaana");
        assertThat(other.locator("header .user")).hasText("ana");
        Assertions.assertThat(other.evaluate("JSON.stringify([localStorage, sessionStorage])"))
                .asString()
                .doesNotContain("of root");
    }

    @Test
    void aSignInThatHasEndedAsksAgainAndKeepsTheText() {
        page.context().clearCookies();
        run("SELECT 'kept'");
        assertThat(page.locator(".sign-in")).containsText("Your sign-in has ended");
        signIn("root", "rootroot");
        assertThat(editor()).hasText("SELECT 'kept'");
    }

    @Test
    void aRunningQueryIsListedAndKilled() {
        run("SELECT STREAM n AS to_be_killed FROM numbers");
        assertThat(status()).containsText("Live");
        named(AriaRole.LINK, "Queries").click();
        Locator row = page.getByRole(AriaRole.ROW).filter(new Locator.FilterOptions().setHasText("to_be_killed"));
        assertThat(row).containsText("running");
        row.getByText("Kill", new Locator.GetByTextOptions().setExact(true)).click();
        assertThat(row).containsText("cancelled");
        keys("Alt+1");
        assertThat(alert()).containsText("killed by root");
        keys("Alt+2");
    }

    @Test
    void theConnectPageGivesAddressesThatWork() throws Exception {
        named(AriaRole.LINK, "Connect").click();
        String url = named(AriaRole.FIGURE, "JDBC URL").locator("pre").textContent();
        try (Connection connection = DriverManager.getConnection(url, "ana", "anaana")) {
            Assertions.assertThat(connection.getSchema()).isEqualTo("kafka");
        }
        assertThat(named(AriaRole.FIGURE, "ODBC data source, for ~/.odbc.ini"))
                .containsText("Port = "
                        + api.gateway().postgresAddress().orElseThrow().getPort()
                        + " Database = sluice Username = root");
        assertThat(named(AriaRole.LINK, "sluice-jdbc.jar")).hasAttribute("href", "drivers/sluice-jdbc.jar");
    }

    @Test
    void itFollowsTheSystemsThemeUntilOneIsChosen() {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        assertThat(page.locator("html")).hasCSS("background-color", "rgb(20, 24, 29)");
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        assertThat(page.locator("html")).hasCSS("background-color", "rgb(255, 255, 255)");
        press("Light or dark");
        page.reload();
        run("SELECT * FROM orders ORDER BY id -- dark");
        assertThat(status()).containsText("4 rows");
        assertThat(page.locator("html")).hasCSS("background-color", "rgb(20, 24, 29)");
    }
}
