package io.sluice.formats;

import static io.sluice.formats.Encoded.assertReadsBack;
import static io.sluice.formats.Encoded.assertRefused;
import static io.sluice.formats.schema.Checks.declare;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.csv.CsvDialect;
import io.sluice.formats.csv.CsvFormat;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.schema.JsonTrees;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Writing JSON, CSV and single values. */
class TextWritingTest {
    private static final String SINGLE = "t VARCHAR, n BIGINT, d DECIMAL(38,4), f DOUBLE, r REAL, b BOOLEAN,"
            + " s SMALLINT, z DECIMAL(18,18), dt DATE, tm TIME, ts TIMESTAMP, y VARBINARY";
    private static final List<String> PIECES =
            List.of("a", "é", "🙂", "\"", "'", "\\", "\\N", ",", ";", " ", "\n", "\r", "\t", "\0", "\uFEFF", "1", "{}");

    private final Random random = new Random(0);

    @Property(seed = "3", tries = 300)
    void jsonReadsBackAndJacksonAgrees(@ForAll long seed) throws Exception {
        random.setSeed(seed);
        Format format = JsonFormat.declared(
                declare(SINGLE + ", o ROW(" + SINGLE + ") ARRAY, m MAP<VARCHAR, DOUBLE ARRAY>, k MAP<BIGINT, DATE>"));
        List<Object> row = row(format);
        JsonNode tree = JsonTrees.JSON.readTree(assertReadsBack(format, row));
        assertThat(tree.get("t").textValue()).isEqualTo(row.get(0));
        assertThat(tree.get("n").isNull() ? null : tree.get("n").longValue()).isEqualTo(row.get(1));
        assertThat(tree.get("d").isNull() ? null : tree.get("d").decimalValue()).isEqualTo(row.get(2));
    }

    @Property(seed = "4", tries = 300)
    void csvReadsBack(@ForAll long seed) {
        random.setSeed(seed);
        CsvDialect dialect = List.of(
                        CsvDialect.DEFAULT, new CsvDialect(",", "'", "\\N", ","), new CsvDialect(" ", "\"", "", "."))
                .get(random.nextInt(3));
        Format format = new CsvFormat(declare(random.nextBoolean() ? SINGLE : "t VARCHAR"), dialect);
        assertReadsBack(format, row(format));
    }

    @Property(seed = "5", tries = 50)
    void singleValuesReadBack(@ForAll long seed) {
        random.setSeed(seed);
        for (Column column : declare(SINGLE)) {
            List<Object> row = List.of(present(column.type()));
            assertReadsBack(new ScalarFormat("_key", column.type(), ScalarFormat.Encoding.TEXT), row);
            if ("nfrs".contains(column.name())) {
                assertReadsBack(new ScalarFormat("_key", column.type(), ScalarFormat.Encoding.BINARY), row);
            }
        }
    }

    @Test
    void jsonFollowsItsProducers() {
        Format format = JsonFormat.declared(declare("t TIMESTAMP, n BIGINT, o VARCHAR, s VARCHAR"));
        Object[] row = {"t", 5L, "n", 7L, "o", "{\"a\":1}", "s", "12"};
        assertThat(new String(Encoded.named(format, row), UTF_8))
                .isEqualTo("{\"t\":\"1970-01-01T00:00:00.005Z\",\"n\":7,\"o\":\"{\\\"a\\\":1}\",\"s\":\"12\"}");
        Format following = format.forWriting(
                new Destination("", () -> Decoded.bytes("{\"t\":1,\"n\":\"2\",\"o\":{},\"s\":\"3\"}", "x")));
        assertThat(new String(Encoded.named(following, row), UTF_8))
                .isEqualTo("{\"t\":5,\"n\":\"7\",\"o\":{\"a\":1},\"s\":\"12\"}");
        for (String text : List.of("{},\"n\":1", "{} ", "{", "null", "")) {
            assertReadsBack(following, Arrays.asList(null, null, text, text));
        }
    }

    @Test
    void refusesWhatWouldReadBackAsSomethingElse() {
        Format json = JsonFormat.declared(declare("f DOUBLE ARRAY"));
        assertRefused(json, "'f[]': JSON has no NaN", "f", List.of(Double.NaN));
        assertRefused(new DebeziumJsonFormat(json), "can only be read", "f", null);
        Format csv = new CsvFormat(declare("a VARCHAR, b VARBINARY"), new CsvDialect(",", "", "", "."));
        assertRefused(csv, "'a': the table's CSV has no quote", "a", "x,y");
        assertRefused(csv, "'a': the table's CSV has no quote", "a", "");
        assertRefused(csv, "'b': in CSV this value would read as NULL", "b", new Binary(new byte[0]));
        assertRefused(new CsvFormat(declare("a VARCHAR, b VARCHAR"), CsvDialect.DEFAULT), "header", "a", "a", "b", "b");
    }

    private List<Object> row(Format format) {
        return format.columns().stream().map(column -> value(column.type())).toList();
    }

    private Object value(DataType type) {
        return random.nextInt(5) == 0 ? null : present(type);
    }

    private Object present(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> (Object) random.nextBoolean();
            case BIGINT, TIMESTAMP -> random.nextLong() >> random.nextInt(64);
            case TIME -> (long) random.nextInt(86_400_000);
            case DOUBLE -> Math.scalb(random.nextGaussian(), random.nextInt(-1070, 1020));
            case REAL -> (double) (float) Math.scalb(random.nextGaussian(), random.nextInt(-140, 120));
            case DECIMAL ->
                new BigDecimal(new BigInteger(random.nextInt(3 * type.precision()), random), type.scale())
                        .multiply(BigDecimal.valueOf(random.nextInt(-1, 2)));
            case VARCHAR ->
                random.ints(random.nextInt(4), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining());
            case VARBINARY -> new Binary(BigInteger.valueOf(random.nextLong()).toByteArray());
            case ROW -> type.fields().stream().map(field -> value(field.type())).toList();
            case ARRAY ->
                Stream.generate(() -> value(type.fieldType(0)))
                        .limit(random.nextInt(3))
                        .toList();
            case MAP -> Map.of(present(type.fieldType(0)), present(type.fieldType(1)));
            default -> (long) (short) random.nextInt();
        };
    }
}
