package io.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.type.DataType;
import io.sluice.formats.ScalarFormat.Encoding;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT | -9223372036854775808 | -9223372036854775808
            BIGINT | 9223372036854775808 |
            BIGINT | +007 | 7
            BIGINT | 1.0e3 | 1000
            BIGINT | 1.5 |
            BIGINT | 1e99999 |
            BIGINT | - |
            BIGINT | 1e |
            TINYINT | 128 |
            DECIMAL(2,2) | .05 | 0.05
            DECIMAL(2,2) | 0.0500 | 0.05
            DECIMAL(2,2) | 0.055 |
            DECIMAL(2,2) | 1 |
            DECIMAL(19,2) | 12345678901234567.89 | 12345678901234567.89
            REAL | 0.5 | 0.5
            DOUBLE | 1e999 |
            BOOLEAN | TRUE | true
            BOOLEAN | 1 |
            DATE | 1969-12-31 | -1
            DATE | 2023-02-30 |
            TIME | 00:00:01.5 | 1500
            TIMESTAMP | 1970-01-02 | 86400000
            TIMESTAMP | 1970-01-01 00:00:01 | 1000
            TIMESTAMP | 1970-01-01T02:00:00.123+02:00 | 123
            TIMESTAMP | 1970-01-01T02:00:00+0200 | 0
            TIMESTAMP | 1970-01-01 02:00:00+02 | 0
            TIMESTAMP | 1970-01-01T00:00:00Z | 0
            TIMESTAMP | yesterday |
            """)
    void readsTextExactlyOrNotAtAll(String type, String text, String expected) {
        check(Decoded.of(new ScalarFormat("v", DataType.parse(type), Encoding.TEXT), text), expected);
    }

    @ParameterizedTest
    @CsvSource({
        "INTEGER, fffffffe, -2",
        "BIGINT, 0000000000000107, 263",
        "BIGINT, 00000007,",
        "DOUBLE, 3ff8000000000000, 1.5",
        "REAL, bfc00000, -1.5",
        "VARCHAR, fffe,",
        "VARBINARY, fffe, fffe"
    })
    void readsBinaryOfTheRightLength(String type, String hex, String expected) {
        Format format = new ScalarFormat("v", DataType.parse(type), Encoding.BINARY);
        check(Decoded.of(format, format.columns(), List.of(HexFormat.of().parseHex(hex))), expected);
    }

    private static void check(Decoded decoded, String expected) {
        assertThat(String.valueOf(decoded.rows().get(0).get(0))).isEqualTo(String.valueOf(expected));
        assertThat(decoded.faults().get(0) == null).isEqualTo(expected != null);
    }
}
