package io.sluice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.sluice.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EditorTest extends InChromium {
    private void complete(String typed, String offered) {
        page.keyboard().type(typed);
        assertThat(page.locator("li[aria-selected] .cm-completionLabel")).hasText(offered);
        // The editor ignores a key that comes before its list could have been seen.
        page.waitForTimeout(150);
        keys("Tab");
    }

    @Test
    void itCompletesKeywordsTablesAndColumns() {
        complete("sele", "SELECT");
        page.keyboard().type("  FROM ");
        complete("hba", "hbase");
        complete(".people", "people");
        page.keyboard().type(" p, orders WHERE ");
        complete("p.na", "name");
        complete(" = buye", "buyer");
        assertThat(editor()).hasText("SELECT FROM hbase.people p, orders WHERE p.name = buyer");
        assertThat(page.locator(".tok-keyword")).hasText(new String[] {"SELECT", "FROM", "WHERE"});
        write("SELECT b FROM ");
        complete("files.\"onerror", World.ODD_NAME);
        keys("ControlOrMeta+Enter");
        assertColumn(0, "2");
        page.keyboard().type(" WHERE sq");
        assertThat(page.getByRole(AriaRole.LISTBOX)).containsText("SQRT");
    }

    @Test
    void itRunsTheStatementAtTheCursorOrTheSelection() {
        run("SELECT 'a;' /* ; */; -- ;\nSELECT 'b' || 'c';\n");
        assertColumn(0, "bc");
        keys("ControlOrMeta+Home", "ControlOrMeta+Enter");
        assertColumn(0, "a;");
        keys("ArrowDown", "Home");
        IntStream.range(0, "SELECT 'b'".length()).forEach(step -> keys("Shift+ArrowRight"));
        keys("ControlOrMeta+Enter");
        assertColumn(0, "b");
    }

    @Test
    void aScriptKeepsItsSettingsAndStopsAtItsFirstError() {
        write("USE hbase; SET pushdown = off;\nSELECT 1 / 0; USE files");
        keys("ControlOrMeta+a", "ControlOrMeta+Enter");
        assertThat(alert()).containsText("SQLSTATE 22012");
        assertThat(named(AriaRole.COMBOBOX, "Schema")).hasValue("hbase");
        assertThat(page.getByText("pushdown = off").first()).isVisible();
        run("SELECT name FROM people ORDER BY 1");
        assertColumn(0, "Ada", "Zoë");
    }

    @Test
    void anErrorIsMarkedWhereItIs() {
        write("SELECT 1;\n\n  SELECT '😀',\n\t'😀', prize FROM orders");
        for (String action : List.of("Explain", "Run")) {
            press(action);
            assertThat(page.locator(".cm-lintRange-error")).hasText("prize");
            assertThat(alert()).containsText("At line 4, column 8:");
        }
        run("SELECT 1; SELECT id FROM orders WHERE WHERE");
        assertThat(alert()).containsText("Syntax error at line 1, column 3");
        assertThat(page.locator(".cm-lintRange-error")).hasText("WHERE");
    }

    @Test
    void theHistoryOutlivesThePage() {
        run("SELECT 'first'");
        assertColumn(0, "first");
        run("SELECT 'second' -- no semicolon");
        assertColumn(0, "second");
        page.reload();
        assertThat(editor()).isFocused();
        keys("Alt+h");
        page.keyboard().type("FIRST");
        keys("ArrowDown", "Enter", "ControlOrMeta+Enter");
        assertColumn(0, "first");
        assertThat(editor()).containsText("SELECT 'second'; -- no semicolon");
        press("History");
    }

    @Test
    void aWriteGivesItsCountAndANewTableJoinsTheTree() {
        String table = Sandbox.uniqueName("made");
        named(AriaRole.SEARCHBOX, "Search tables").fill(table);
        write("CREATE TABLE %1$s (n BIGINT); INSERT INTO %1$s VALUES (1), (2)".formatted(table));
        keys("ControlOrMeta+a", "ControlOrMeta+Enter");
        assertThat(status()).containsText("2 rows inserted");
        assertThat(named(AriaRole.TREEITEM, table)).isVisible();
        assertThat(named(AriaRole.BUTTON, "Download CSV")).isHidden();
    }
}
