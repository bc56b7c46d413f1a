package io.sluice.server.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.type.Binary;
import io.sluice.server.FakeGateway;
import io.sluice.server.StockDriver;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShellTest extends FakeGateway {
    private final StringWriter out = new StringWriter();

    @BeforeEach
    void giveRows() {
        engine.give(
                "ROW(\"a\"\"b\" VARCHAR, n DECIMAL(12,8), n VARBINARY, times TIME ARRAY)",
                List.of(
                        Arrays.asList(
                                "杭州,\n\033",
                                new BigDecimal("0.00000010"),
                                Binary.ofText("A"),
                                Arrays.asList(1500L, null)),
                        Arrays.asList("", null, null, null)));
    }

    private String run(String script, Format format) throws Exception {
        try (Connection connection = StockDriver.V1_28_PROTOBUF.connect(address())) {
            Shell.run(connection, script, format, out);
        }
        return out.toString();
    }

    @Test
    void aTableIsAlignedAndSendsNothingToTheTerminal() throws Exception {
        assertThat(run("given", Format.TABLE)).isEqualTo("""
                +---------------+------------+------+-----------------------+
                | a"b           | n          | n    | times                 |
                +---------------+------------+------+-----------------------+
                | 杭州,\\n\\u001b | 0.00000010 | \\x41 | ["00:00:01.500",null] |
                |               | NULL       | NULL | NULL                  |
                +---------------+------------+------+-----------------------+
                """);
    }

    @Test
    void csvTellsNullFromEmptyText() throws Exception {
        assertThat(run("given", Format.CSV))
                .isEqualTo(
                        "\"a\"\"b\",n,n,times\n\"杭州,\n\033\",0.00000010,\\x41,\"[\"\"00:00:01.500\"\",null]\"\n\"\",,,\n");
    }

    @Test
    void jsonKeepsEveryColumnAndDigit() throws Exception {
        assertThat(run("given", Format.JSON)).isEqualTo("""
                [
                {"a\\"b":"杭州,\\n\\u001B","n":0.00000010,"n_2":"QQ==","times":["00:00:01.500",null]},
                {"a\\"b":"","n":null,"n_2":null,"times":null}
                ]
                """);
    }

    @Test
    void aScriptStopsAtItsFirstFailure() {
        assertThatThrownBy(() -> run("use system; schema; nonsense; count 1", Format.CSV))
                .hasMessageContaining("Not SQL");
        assertThat(out).hasToString("text\nsystem\n");
    }

    @Test
    void semicolonsInQuotesAndCommentsEndNoStatement() {
        assertThat(Script.statements("a ';''' \";\" `;`; ; /* ; */ b -- it's ;\n; -- only this"))
                .containsExactly("a ';''' \";\" `;`", "/* ; */ b -- it's ;");
        assertThat(Script.statements("a; 'open; b")).containsExactly("a", "'open; b");
    }
}
