package io.sluice.formats.json;

import static io.sluice.formats.Decoded.bytes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoded;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 ; -9223372036854775808 ; 1e3 | BIGINT
            9223372036854775808 | DECIMAL(38,0)
            1 ; 2.5 ; null | DECIMAL(38,1)
            1.0 | DECIMAL(38,1)
            0.10 ; 12345678901234567.89 | DECIMAL(38,2)
            1700000000.1234567 ; 1.0E-4 | DECIMAL(38,7)
            0.30000000000000004 ; 1.5 | DOUBLE
            0.10000000000000001 | DOUBLE
            1e-300 ; 1.7976931348623157E308 | DOUBLE
            0.12345678901234567 | DECIMAL(38,17)
            0.123456789012345678 | DECIMAL(38,18)
            123456789012345678901234567890123456789.5 | DECIMAL(80,1)
            1e2000 | VARCHAR
            "2024-01-01T00:00:00Z" | VARCHAR
            1 ; "n/a" | VARCHAR
            null | VARCHAR
            true ; false | BOOLEAN
            [] ; [1, null] | BIGINT ARRAY
            {"a":1} ; {"A":{"b":[true]}} | ROW("a" BIGINT, "A" ROW("b" BOOLEAN ARRAY))
            {} | MAP<VARCHAR, VARCHAR>
            {"2024-01-01":{"x":1}} ; {"total":{"y":2}} | MAP<VARCHAR, ROW("x" BIGINT, "y" BIGINT)>
            {"a":1} ; {"":2} | MAP<VARCHAR, BIGINT>
            {"a":1} ; [1] | VARCHAR
            """)
    void infersATypeThatFitsEverySample(String values, String type) {
        String[] records = Arrays.stream(values.split(";", -1))
                .map(value -> "{\"v\":" + value + "}")
                .toArray(String[]::new);
        Format format = infer(records);
        assertThat(format.columns()).containsExactly(Column.of("v", DataType.parse(type)));
        assertThat(Decoded.of(format, records).faults()).containsOnlyNulls();
    }

    @Test
    void everyPrintedDoubleFitsAnInferredDouble() {
        Format format = infer("{\"v\":0.30000000000000004}");
        Random random = new Random(1);
        List<Double> numbers = IntStream.range(0, 20_000)
                .mapToObj(index -> index % 2 == 0 ? random.nextGaussian() : Double.longBitsToDouble(random.nextLong()))
                .filter(Double::isFinite)
                .toList();
        Decoded decoded = Decoded.of(
                format, numbers.stream().map(number -> "{\"v\":" + number + "}").toArray(String[]::new));
        assertThat(decoded.rows().stream().map(row -> row.get(0)).toList()).isEqualTo(numbers);
        assertThat(Decoded.of(format, "{\"v\":9007199254740993}", "{\"v\":1e-400}")
                        .faults())
                .doesNotContainNull();
    }

    @Test
    void aValueThatDoesNotFitIsAFaultOfItsColumnAndWidensIt() {
        Format format = infer("{\"a\":1,\"v\":1}");
        Decoded decoded = Decoded.of(format, "{\"a\":1,\"v\":2.5}", "{\"a\":2,\"v\":\"3\"}", "{\"a\":3,\"v\":4}");
        assertThat(decoded.rows()).hasToString("[[1, null], [2, null], [3, 4]]");
        assertThat(decoded.faults().get(0).columns()).hasToString("{1}");
        assertThat(decoded.reasons())
                .containsExactly(
                        "field 'v' holds a number that does not fit BIGINT",
                        "field 'v' holds text that does not fit BIGINT",
                        null);
        assertThat(decoded.news()).containsExactly(true, true, false);

        format = format.learn(bytes("{\"v\":2.5}"));
        assertThat(format.columns().get(1).type()).hasToString("DECIMAL(38,1)");
        format = format.learn(bytes("{\"v\":2.25}"));
        assertThat(format.columns().get(1).type()).hasToString("DECIMAL(38,6)");
        assertThat(format.learn(bytes("{\"v\":2.125}", "not json"))).isSameAs(format);
    }

    @Test
    void aNewFieldIsNewsAtAnyDepth() {
        assertThat(Decoded.of(infer("{\"r\":{\"a\":1}}"), "{\"r\":{\"a\":1}}", "{\"n\":1}", "{\"r\":{\"b\":1}}")
                        .news())
                .containsExactly(false, true, true);
    }

    @Test
    void aRepeatedKeyTakesItsLastValueEvenAfterOneThatDoesNotFit() {
        Decoded decoded = Decoded.of(
                declare("ROW(n BIGINT, r ROW(a BIGINT, b BIGINT), m MAP<VARCHAR, BIGINT>)"),
                "{\"n\":[],\"r\":{\"a\":1},\"\\u006e\":2,\"r\":{\"b\":{},\"b\":3},\"m\":{\"k\":true,\"j\":1,\"k\":4}}");
        assertThat(decoded.rows()).hasToString("[[2, [null, 3], {k=4, j=1}]]");
        assertThat(decoded.faults()).containsOnlyNulls();
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void repeatedKeysInNestedMapsDoNotMultiplyTheWork() {
        Format format = declare("ROW(m " + "MAP<VARCHAR, ".repeat(60) + "BIGINT" + ">".repeat(60) + ")");
        assertThat(Decoded.of(format, "{\"m\":" + "{\"k\":null,\"k\":".repeat(60) + "7" + "}".repeat(61))
                        .rows())
                .hasToString("[[" + "{k=".repeat(60) + "7" + "}".repeat(60) + "]]");
    }

    @Test
    void aVeryLongNameGetsNoColumn() {
        Format format = infer("{\"a\":1,\"" + "x".repeat(1001) + "\":2}");
        assertThat(format.columns()).extracting(Column::name).containsExactly("a");
        assertThat(format.isComplete()).isFalse();
    }

    @Test
    void readsOnlyTheWantedFieldsOfARow() {
        Format format = infer("{\"r\":{\"a\":1,\"b\":2},\"s\":1}");
        Decoded decoded = Decoded.of(
                format,
                List.of(Column.of("r", DataType.parse("ROW(b BIGINT)"))),
                bytes("{\"r\":{\"a\":\"x\",\"b\":5},\"s\":\"x\"}", "{\"r\":{\"b\":[]}}"));
        assertThat(decoded.rows()).hasToString("[[[5]], [null]]");
        assertThat(decoded.reasons()).containsExactly(null, "field 'r.b' holds an array that does not fit BIGINT");
        assertThat(decoded.news()).containsExactly(false, true);
    }

    @Test
    void declaredTypesAlsoReadStrings() {
        assertThat(Decoded.of(
                                declare("ROW(n BIGINT, t TIMESTAMP, b VARBINARY, m MAP<INTEGER, BOOLEAN>, d DOUBLE)"),
                                "{\"n\":\"12\",\"t\":\"1970-01-01T01:00:01+01:00\",\"b\":\"AQI=\",\"m\":{\"7\":true}}",
                                "{\"t\":5,\"d\":9007199254740993}")
                        .rows())
                .hasToString("[[12, 1000, 0102, {7=true}, null], [null, 5, null, null, 9.007199254740992E15]]");
    }

    @Test
    void emptyAndNullRecordsAreRowsOfNulls() {
        Decoded decoded = Decoded.of(declare("ROW(n BIGINT)"), "", " null ", "\uFEFF{\"n\":1}", "[1]", "{\"n\":");
        assertThat(decoded.rows()).hasToString("[[null], [null], [1], [null], [null]]");
        assertThat(decoded.reasons())
                .containsExactly(
                        null,
                        null,
                        null,
                        "it is JSON, but not an object",
                        "it is not valid JSON (it breaks off at byte 5)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "01",
                "1.",
                ".5",
                "+1",
                "-",
                "1e",
                "NaN",
                "tru",
                "nulL",
                "'x'",
                "\"\\x\"",
                "\"\\u12g4\"",
                "\"a\tb\"",
                "[1,]",
                "[1 2]",
                "{\"a\"}",
                "{\"a\":1,}",
                "{a:1}",
                "[}",
                "1}{",
                "/**/1",
                ""
            })
    void rejectsMalformedValuesWhetherReadOrSkipped(String value) {
        for (String type :
                List.of("ROW(n BIGINT)", "ROW(x VARCHAR)", "ROW(x BIGINT ARRAY)", "ROW(x MAP<VARCHAR, BIGINT>)")) {
            assertThat(Decoded.of(declare(type), "{\"n\":1,\"x\":" + value + "}")
                            .reasons()
                            .get(0))
                    .startsWith("it is not valid JSON");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "80", "c080", "e08080", "eda080", "f4908080", "e282", "f09f99"})
    void rejectsInvalidUtf8InASkippedField(String hex) {
        Format format = declare("ROW(n BIGINT)");
        byte[] record = HexFormat.of().parseHex("7b2278223a22" + hex + "227d");
        assertThat(Decoded.of(format, format.columns(), List.of(record))
                        .reasons()
                        .get(0))
                .contains("invalid UTF-8");
    }

    @Test
    void halfASurrogatePairIsAFaultOfItsColumn() {
        assertThat(Decoded.of(
                                declare("ROW(s VARCHAR, n BIGINT)"),
                                "{\"s\":\"\\ud83d\\ude42\"}",
                                "{\"s\":\"\\ud83d\",\"n\":1}")
                        .rows())
                .hasToString("[[🙂, null], [null, 1]]");
    }

    @Test
    void nestingIsLimited() {
        String deep = "{\"v\":" + "[".repeat(999) + "]".repeat(999) + "}";
        Format format = infer(deep);
        assertThat(format.columns().get(0).type()).hasToString("VARCHAR" + " ARRAY".repeat(JsonInference.MAX_DEPTH));
        assertThat(Decoded.of(format, deep, "{\"v\":" + "[".repeat(100_000)).reasons())
                .containsExactly(null, "it is not valid JSON (nesting deeper than the limit of 1000 at byte 1004)");
    }

    @Test
    void openEndedNamesMakeAMapOrStopAtTheColumnLimit() {
        String wide = IntStream.range(0, 5000)
                .mapToObj(index -> "\"k" + index + "\":" + index)
                .collect(joining(",", "{", "}"));
        assertThat(infer("{\"v\":" + wide + "}").columns().get(0).type()).hasToString("MAP<VARCHAR, BIGINT>");
        Format format = infer(wide);
        assertThat(format.isComplete()).isFalse();
        assertThat(Decoded.of(format, wide, wide).rows().get(1))
                .hasSize(JsonInference.MAX_COLUMNS)
                .endsWith(999L)
                .doesNotContainNull();
    }

    @Test
    void debeziumEventsShowTheRowAndTheOperation() {
        String[] events = {
            "{\"before\":null,\"after\":{\"id\":1,\"_op\":\"x\"},\"op\":\"c\"}",
            "{\"schema\":{},\"payload\":{\"op\":\"u\",\"before\":{\"id\":1},\"after\":{\"id\":2}}}",
            "{\"before\":{\"id\":2.5},\"after\":null,\"op\":\"d\"}",
            "{\"schema\":null,\"payload\":null}",
            "{\"id\":1}"
        };
        Decoded decoded = Decoded.of(new DebeziumJsonFormat(JsonFormat.inferred()).learn(bytes(events)), events);
        assertThat(decoded.rows())
                .hasToString("[[1.0, x, c], [2.0, null, u], [2.5, null, d], [null, null, null], [null, null, null]]");
        assertThat(decoded.reasons())
                .containsExactly(null, null, null, null, "it is not a Debezium event, which has the field 'op'");
    }

    private static Format infer(String... records) {
        return JsonFormat.inferred().learn(bytes(records));
    }

    private static Format declare(String row) {
        return JsonFormat.declared(RowFormat.columnsOf(DataType.parse(row)));
    }
}
