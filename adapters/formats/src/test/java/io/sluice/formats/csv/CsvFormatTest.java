package io.sluice.formats.csv;

import static io.sluice.formats.schema.Checks.declare;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.formats.Decoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.Checks;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
    private static final String COLUMNS = "name VARCHAR, price DECIMAL(9,2), due DATE";
    private static final Format PLAIN = new CsvFormat(declare(COLUMNS), CsvDialect.DEFAULT);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "é,1.5,1970-01-02",
                "\uFEFFé,1.50,1970-01-02\r\n",
                "\"é\",\"+1.5\",\"1970-01-02\"\n",
                " \"é\" , 15e-1 , 1970-01-02 "
            })
    void readsTheUsualSpellingsAlike(String line) {
        assertThat(Decoded.of(PLAIN, line).rows()).hasToString("[[é, 1.50, 1]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a;1.5;1970-01-02 | it has 1 field between ',', but the table has 3 columns. Check the delimiter
            a,1.5,1970-01-02, | it has 4 fields
            Name,Price,Due | it is a header line
            "a,1.5,1970-01-02 | a quote is never closed
            "a"b",1.5,1970-01-02 | goes on after its closing quote
            a,"1,5",1970-01-02 | field 'price': it is not a number that fits DECIMAL(9,2), with the decimal-mark '.'
            a,1.505,1970-01-02 | field 'price'
            a,1.5,01/02/1970 | field 'due': it is not a DATE written as 2024-12-31
            """)
    void namesTheCauseOfABadLine(String line, String reason) {
        assertThat(Decoded.of(PLAIN, line).reasons().get(0)).contains(reason);
    }

    @Test
    void refusesSeveralLinesAndOtherEncodings() {
        assertThat(Decoded.of(PLAIN, "a,1,\nb,2,").reasons().get(0)).contains("several lines");
        Decoded latin = Checks.read(PLAIN, "é,1,".getBytes(ISO_8859_1));
        assertThat(latin.reasons()).containsExactly("field 'name': it is not UTF-8 text");
        assertThat(latin.rows()).hasToString("[[null, 1.00, null]]");
    }

    @Test
    void tellsNullFromEmptyTextInAnyDialect() {
        assertThat(Decoded.of(PLAIN, ",,", "\"\",\"\",", "").rows())
                .hasToString("[[null, null, null], [, null, null], [null, null, null]]");
        Format other = new CsvFormat(declare(COLUMNS), new CsvDialect(";", "", "\\N", ","));
        Decoded decoded = Decoded.of(other, "\"a;1,5;\\N", ";;", "\\N;1.234;");
        assertThat(decoded.rows()).hasToString("[[\"a, 1.50, null], [, null, null], [null, null, null]]");
        assertThat(decoded.reasons().get(2)).contains("decimal-mark ','");
    }

    @Property(seed = "3", tries = 300)
    void readsAnyQuotedText(@ForAll @Size(3) List<@Chars({'"', ',', '\n', '\r', ' ', 'x', '杭'}) String> fields) {
        String line = fields.stream()
                .map(field -> '"' + field.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(","));
        Format format = new CsvFormat(declare("a VARCHAR, b VARCHAR, c VARCHAR"), CsvDialect.DEFAULT);
        assertThat(Decoded.of(format, line).rows()).isEqualTo(List.of(fields));
    }
}
