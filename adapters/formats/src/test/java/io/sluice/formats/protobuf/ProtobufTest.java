package io.sluice.formats.protobuf;

import static io.sluice.formats.schema.Checks.columns;
import static io.sluice.formats.schema.Checks.declare;
import static io.sluice.formats.schema.Checks.hex;
import static io.sluice.formats.schema.Checks.read;
import static io.sluice.formats.schema.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Duration;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import io.sluice.api.Column;
import io.sluice.formats.Format;
import io.sluice.formats.registry.SchemaFile;
import io.sluice.formats.schema.SchemaFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufTest {
    private static final String IMPORTS = """
            import "google/protobuf/timestamp.proto"; import "google/protobuf/duration.proto";
            import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto";
            import "google/protobuf/any.proto"; import "google/type/date.proto"; import "google/type/timeofday.proto";
            import "confluent/meta.proto"; import "confluent/type/decimal.proto";
            """;

    private static Format format(int syntax, String fields, List<Column> declared) {
        String text = "syntax = \"proto%d\"; package a.b; %s message M { %s }".formatted(syntax, IMPORTS, fields);
        return new SchemaFormat(new ProtobufFraming(1, text, name -> Optional.empty()).bare(null), declared, false);
    }

    private static Format format(String fields) {
        return format(3, fields, List.of());
    }

    private static byte[] inFirstField(Message message) {
        return BytesValue.of(message.toByteString()).toByteArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | optional int32 v = 1; | 0800 | INTEGER | 0 | null
            3 | int32 v = 1; | 0801 1005 | INTEGER | 1 | 0
            3 | uint64 v = 1; | 08ffffffffffffffffff01 | DECIMAL(20,0) | 18446744073709551615 | 0
            3 | enum E { A = 0; } E v = 1; | 0807 | VARCHAR | 7 | A
            3 | repeated int32 v = 1; | 0801 0a020203 0804 | INTEGER ARRAY | [1, 2, 3, 4] | []
            3 | google.protobuf.Int32Value v = 1; | 0a00 | INTEGER | 0 | null
            3 | google.protobuf.Any v = 1; | 0a06 0a0174 120101 | ROW(type_url VARCHAR, value VARBINARY) | [t, 01] | null
            3 | google.type.Date v = 1; | 0a07 08b20f 1001 1803 | DATE | 2 | null
            3 | google.type.TimeOfDay v = 1; | 0a02 1001 | TIME | 60000 | null
            3 | confluent.type.Decimal v = 1; | 0a06 0a02fb2e 1802 | VARCHAR | -12.34 | null
            3 | confluent.type.Decimal v = 1 [(confluent.field_meta) = {params: [{key: "precision", value: "9"}, {key: "scale", value: "2"}]}]; | 0a06 0a02fb2e 1802 | DECIMAL(9,2) | -12.34 | null
            3 | repeated VEntry v = 1; message VEntry { option map_entry = true; string key = 1; int32 value = 2; } | 0a03 0a0161 | MAP<VARCHAR, INTEGER> | {a=0} | {}
            3 | M v = 1; | 0a02 0a00 | VARCHAR | {"v":{"v":null}} | null
            2 | optional sint32 v = 1 [default = -0x10]; | 0801 | INTEGER | -1 | -16
            2 | optional string v = 1 [default = "é"]; | 0a0161 | VARCHAR | a | é
            2 | optional group V = 1 { optional int32 n = 2; } | 0b 1005 0c | ROW(n INTEGER) | [5] | null
            """)
    void readsEachKindOfField(int syntax, String field, String bytes, String type, String value, String unset) {
        Format format = format(syntax, field, List.of());
        assertThat(columns(format)).isEqualTo("v " + type);
        assertThat(rows(format, hex(bytes), hex(""))).isEqualTo("[[" + value + "], [" + unset + "]]");
    }

    @Test
    void keepsEveryDigitOfATimestampOnRequest() {
        String field = "google.protobuf.Timestamp t = 1;";
        byte[] fine = inFirstField(
                Timestamp.newBuilder().setSeconds(-1).setNanos(123_456_789).build());
        byte[] far =
                inFirstField(Timestamp.newBuilder().setSeconds(253_402_300_799L).build());
        assertThat(format(field).columns().get(0).remarks()).contains("finer");
        assertThat(rows(format(field), fine, far)).isEqualTo("[[-877], [253402300799000]]");
        assertThat(rows(format(3, field, declare("t VARCHAR")), fine, far))
                .isEqualTo("[[1969-12-31T23:59:59.123456789Z], [9999-12-31T23:59:59Z]]");
        assertThat(rows(format(3, field, declare("t BIGINT")), fine)).isEqualTo("[[-876543211]]");
        assertThat(read(format(3, field, declare("t BIGINT")), far).reasons().get(0))
                .contains("does not fit BIGINT");
    }

    @Test
    void readsDurationsAsSecondsAndStructsAsJson() {
        assertThat(rows(
                        format("google.protobuf.Duration d = 1;"),
                        inFirstField(Duration.newBuilder()
                                .setSeconds(-2)
                                .setNanos(-5)
                                .build())))
                .isEqualTo("[[-2.000000005]]");
        ListValue.Builder list = ListValue.newBuilder()
                .addValues(Value.newBuilder().setNumberValue(1.5))
                .addValues(Value.newBuilder().setNullValueValue(0))
                .addValues(Value.newBuilder().setStringValue("\""));
        Struct struct = Struct.newBuilder()
                .putFields("a", Value.newBuilder().setListValue(list).build())
                .build();
        assertThat(rows(format("google.protobuf.Struct s = 1;"), inFirstField(struct)))
                .isEqualTo("[[{\"a\":[1.5,null,\"\\\"\"]}]]");
    }

    @ParameterizedTest
    @CsvSource({
        "0affffffff0f, past the end",
        "0affffffffffffffffff01, past the end",
        "0000, invalid number",
        "0f, invalid wire type",
        "0801, wire type is not",
        "13, breaks off"
    })
    void refusesMalformedRecords(String bytes, String reason) {
        assertThat(read(format("string s = 1;"), hex(bytes)).reasons().get(0)).contains(reason);
    }

    @Test
    void limitsDepth() {
        byte[] nested = hex("1001");
        for (int level = 0; level < 3000; level++) {
            nested = BytesValue.of(ByteString.copyFrom(nested)).toByteArray();
        }
        var decoded =
                read(format("M m = 1; int32 n = 2;"), Bytes.concat(nested, hex("1007")), hex("1b".repeat(100_000)));
        assertThat(decoded.reasons()).allMatch(reason -> reason.contains("deeper than the limit"));
        assertThat(decoded.rows()).hasToString("[[null, 7], [null, null]]");
    }

    @Test
    void findsTheImportsOfAFileFromTheRootOfItsTree(@TempDir Path root) throws IOException {
        Path file = Files.createDirectories(root.resolve("shop/v1")).resolve("stop.proto");
        Files.writeString(file, """
                \uFEFFsyntax = "proto3"; package shop.v1; import "shop/geo.proto";
                message Other {} message Stop { Point at = 1; }""");
        assertThatThrownBy(() -> new SchemaFile(file, null, null).read())
                .hasMessageContaining("set message to the records' type, out of [shop.v1.Other, shop.v1.Stop]");
        assertThatThrownBy(() -> new SchemaFile(file, null, "Stop").read())
                .hasMessageContaining("Point is not defined, and these imports were not found: shop/geo.proto");
        Files.writeString(root.resolve("shop/geo.proto"), "package shop; message Point { optional int32 x = 1; }");
        assertThat(rows(new SchemaFile(file, null, "shop.v1.Stop").read(), hex("0a020803")))
                .isEqualTo("[[[3]]]");
    }
}
