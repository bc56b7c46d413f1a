package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ResultTest extends InChromium {
    private static final String ENDLESS = "FROM numbers a, numbers b WHERE a.n + b.n < 0";

    private String download(String format) throws Exception {
        Download download = page.waitForDownload(() -> press("Download " + format));
        return Files.readString(download.path());
    }

    @Test
    void valuesAreExactAndNestedOnesUnfold() {
        run("SELECT id, note, ship FROM orders WHERE price > 10 ORDER BY id");
        assertColumn(0, "2", "3", "9223372036854775807");
        assertColumn(1, "", "NULL", World.MARKUP);
        assertThat(cells(1).locator(".null")).hasCount(1);
        page.locator(".tabulator-tableholder").focus();
        keys("ControlOrMeta+End", "End", "Enter");
        assertThat(page.locator(".tabulator-cell[aria-selected]")).containsText("Zürich");
        keys("Tab", "Tab", "Tab", "Enter");
        assertThat(page.locator(".inspector .leaf"))
                .hasText(new String[] {"city: \"Zürich\"", "[1]: 9007199254740993", "[2]: 2"});
    }

    @Test
    void aLargeResultScrollsSaysThatItIsCutAndDownloadsWhole() throws Exception {
        run("SELECT n FROM numbers");
        assertThat(status()).containsText("First 100,000 rows");
        assertThat(page.getByText("This is only a part of the result")).isVisible();
        Assertions.assertThat(cells(0).count()).isLessThan(200);
        cells(0).first().click();
        keys("ControlOrMeta+End", "PageUp", "PageDown");
        assertThat(page.locator(".tabulator-cell[aria-selected]")).hasText("99999");
        assertThat(page.locator(".tabulator-cell[aria-selected]")).isInViewport();
        Assertions.assertThat(download("CSV").lines())
                .hasSize(World.NUMBERS + 1)
                .endsWith("119999");
    }

    @Test
    void aWideResultIsWalkedToItsLastColumn() {
        run(IntStream.range(0, 500)
                .mapToObj(n -> "n + " + n)
                .collect(Collectors.joining(", ", "SELECT ", " FROM numbers LIMIT 1000")));
        cells(0).first().click();
        keys("End");
        assertThat(page.locator(".tabulator-cell[aria-selected]")).hasText("499");
        assertThat(page.locator(".tabulator-cell[aria-selected]")).isInViewport();
    }

    @Test
    void downloadsAreExactAndStartNoFormula() throws Exception {
        run("SELECT id, note FROM orders WHERE price IN (10, 70) ORDER BY id");
        Assertions.assertThat(download("CSV"))
                .isEqualTo("\uFEFFid,note\n1,'=1+1\n9223372036854775807," + World.MARKUP + "\n");
        Assertions.assertThat(download("JSON"))
                .contains("{\"id\":1,\"note\":\"=1+1\"}", "{\"id\":9223372036854775807,");
    }

    @Test
    void aDownloadThatFailsSavesNothingAndSaysWhy() {
        page.onDownload(download -> complaints.add("A broken file was saved"));
        run("SELECT n, 1 / (n - 119000) FROM numbers");
        press("Download CSV");
        assertThat(alert()).containsText("nothing was saved. Division by zero");
    }

    @Test
    void rowsShowWhileTheQueryRunsAndCancelStopsIt() throws Exception {
        run("SELECT n AS half_done FROM numbers WHERE n < 3 UNION ALL SELECT a.n " + ENDLESS);
        assertColumn(0, "0", "1", "2");
        assertThat(status()).containsText(Pattern.compile("Running: 3 rows .* read [\\d,]+ rows"));
        press("Cancel");
        assertThat(status()).containsText("Cancelled after 3 rows");
        assertThat(page.getByText("This is only a part of the result")).isVisible();
        await().until(() -> api.statesOf("half_done"), "cancelled"::equals);
    }

    @Test
    void aCancelledWriteStillSaysWhatBecameOfIt() throws Exception {
        String table = Sandbox.uniqueName("unwritten");
        api.csv("CREATE TABLE " + table + " (n BIGINT)");
        run("INSERT INTO " + table + " SELECT a.n " + ENDLESS);
        assertThat(status()).containsText("read");
        keys("Escape");
        assertThat(alert()).containsText("SQLSTATE 57014");
        Assertions.assertThat(api.csv("SELECT COUNT(*) AS c FROM " + table)).isEqualTo("c\n0\n");
    }

    @Test
    void aChartDrawsTheNumbers() {
        run("SELECT buyer, SUM(price) AS total, COUNT(*) AS orders FROM orders GROUP BY 1 ORDER BY 1");
        named(AriaRole.TAB, "Rows").focus();
        keys("ArrowRight");
        assertThat(named(AriaRole.IMG, "Bars of total, orders by buyer")).isVisible();
        String drawn =
                "JSON.stringify(Chart.getChart(document.querySelector('canvas')).data.datasets.map(set => set.data))";
        Assertions.assertThat(page.evaluate(drawn)).isEqualTo("[[60,100],[2,2]]");
        run(
                "SELECT TIMESTAMP '2024-01-02 00:00:00' + n * INTERVAL '1' SECOND AS t, SIN(n / 900.0) AS y FROM numbers LIMIT 12000");
        assertThat(named(AriaRole.IMG, "Line of y by t")).isVisible();
        assertThat(page.getByText("The first 10,000 of 12,000 rows are drawn.")).isVisible();
        Assertions.assertThat(page.evaluate(drawn)).asString().startsWith("[[{\"x\":1704153600000,\"y\":0}");
    }

    @Test
    void thePlanIsATreeWithRowsAndTimes() {
        write("SELECT p.name, SUM(price) FROM orders o JOIN hbase.people p ON p.rowkey = o.buyer GROUP BY 1");
        keys("ControlOrMeta+Shift+Enter");
        Locator join = page.locator(".plan li:has(> .step:has-text('join'))");
        assertThat(join.locator("> .step")).containsText(Pattern.compile("4 rows\\d.* m?s"));
        assertThat(join.locator("> ul > li")).hasCount(2);
        assertThat(page.locator(".step.source strong"))
                .hasText(new String[] {"Scan kafka.orders", "Scan hbase.people"});
    }

    @Test
    void aLiveTailShowsTheNewestFirstAndCanPause() throws Exception {
        String topic = Sandbox.uniqueName("live");
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(topic, 1);
        kafka.produce(topic, "{\"n\":0}");
        openNewTopic(topic);
        press("Live tail");
        assertThat(status()).containsText("Live: 0 rows");
        kafka.produce(topic, "{\"n\":1}", "{\"n\":2}");
        assertColumn(0, "2", "1");
        press("Pause");
        kafka.produce(
                topic,
                IntStream.rangeClosed(3, 1500)
                        .mapToObj(n -> "{\"n\":" + n + "}")
                        .toArray(String[]::new));
        assertThat(status()).containsText("Live: 1,500 rows, the latest 1,000 kept");
        assertColumn(0, "2", "1");
        press("Resume");
        assertThat(cells(0).first()).hasText("1500");
        press("Stop");
        await().until(() -> api.statesOf("STREAM%" + topic), "cancelled"::equals);
    }

    @Test
    void theCurrentCellIsCopiedAlsoAfterADoubleClick() {
        page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
        run("VALUES ('first'), ('second')");
        cells(0).last().getByText("second").dblclick();
        keys("Escape", "ArrowUp", "Control+c");
        page.waitForCondition(() -> "first".equals(page.evaluate("navigator.clipboard.readText()")));
        assertThat(cells(0).first()).hasAttribute("aria-selected", "true");
    }
}
