package io.sluice.formats.registry;

import static io.sluice.formats.Encoded.assertReadsBack;
import static io.sluice.formats.Encoded.assertRefused;
import static io.sluice.formats.schema.Checks.declare;
import static io.sluice.formats.schema.Checks.hex;
import static io.sluice.sandbox.RegistrySandbox.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.Binary;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.SchemaFormat;
import io.sluice.sandbox.RegistrySandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writing with the latest version of a subject. */
class RegistryWritingTest {
    private static final Destination TOPIC = new Destination("t-value", List::of);

    private final RegistrySandbox server = RegistrySandbox.start();
    private final SchemaRegistry registry = new SchemaRegistry(
            new RegistrySettings(server.url(), null, null, null, null, null, null, null), Duration.ofSeconds(10));

    @AfterEach
    void stop() {
        server.close();
    }

    private int register(RegistrySandbox.Type type, String text, RegistrySandbox.Reference... references) {
        return server.register("t-value", type, text.replace('\'', '"'), references);
    }

    private int avro(String fields) {
        return register(RegistrySandbox.Type.AVRO, "{'type':'record','name':'R','fields':[" + fields + "]}");
    }

    private Format table(List<Column> declared) {
        return registry.formatOf("t-value", declared).orElseThrow();
    }

    @Test
    void aSubjectNeedsAVersion() {
        assertThat(registry.formatOf("t-value", List.of())).isEmpty();
        assertThatThrownBy(() -> new SchemaFormat(new RegistryFraming(registry), List.of(), false).forWriting(TOPIC))
                .hasMessageContaining("no version of the subject t-value");
    }

    @Test
    void aNumberOfAJsonSchemaTakesAnyFractionUnlessItIsDeclared() {
        int id = register(RegistrySandbox.Type.JSON, "{'type':'object','properties':{'p':{'type':'number'}}}");
        Format table = table(List.of());
        List<Column> given = table.writableColumns();
        Batch rows = Batch.ofRows(List.of(given.get(0).type()), List.of(List.<Object>of(new BigDecimal("9.99"))));
        assertThat(table.forWriting(TOPIC).encoder(given).encode(rows.columns(), 0))
                .isEqualTo(frame(id, "{\"p\":9.99}".getBytes(StandardCharsets.UTF_8)));
        List<Column> declared = declare("p DECIMAL(9,1)");
        assertThat(table(declared).writableColumns()).isEqualTo(declared);
    }

    @Test
    void avroTakesTheLatestVersionWithItsNamesAndDefaults() {
        avro("{'name':'a','type':'long'},{'name':'gone','type':'string'}");
        Format table = table(List.of());
        int id = avro("{'name':'b','aliases':['a'],'type':'int'},{'name':'c','type':'string','default':'x'}");
        Format format = table.forWriting(TOPIC);
        assertThat(Encoded.named(format, "a", 1L, "gone", null)).isEqualTo(frame(id, hex("02 0278")));
        assertRefused(format, "'gone': the schema that is written has no such field", "a", 1L, "gone", "");
        assertRefused(format, "'a': the schema takes only values from", "a", 1L << 31);
        assertRefused(format, "'a': the schema does not allow NULL", "a", null);
        assertRefused(format, "'b': the schema requires a value", "gone", null);
    }

    @Test
    void avroLogicalTypesAreExact() {
        avro("""
                {'name':'e','type':['null',{'type':'enum','name':'E','symbols':['A']}]},
                {'name':'f','type':['null',{'type':'fixed','name':'F','size':2}]},
                {'name':'d','type':['null',{'type':'fixed','name':'D','size':4,'logicalType':'decimal','precision':5,'scale':1}]},
                {'name':'t','type':['null',{'type':'long','logicalType':'timestamp-micros'}]},
                {'name':'n','type':['null',{'type':'long','logicalType':'timestamp-nanos'}]},
                {'name':'u','type':['null',{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}]},
                {'name':'p','type':['null',{'type':'fixed','name':'P','size':12,'logicalType':'duration'}]},
                {'name':'g','type':['null',{'type':'bytes','logicalType':'big-decimal'}]},
                {'name':'r','type':['null','float']}""");
        Format format = table(declare("e VARCHAR, f VARBINARY, d DECIMAL(9,2), t VARCHAR, n TIMESTAMP, u VARCHAR,"
                        + " p VARCHAR, g VARCHAR, r DOUBLE"))
                .forWriting(TOPIC);
        assertReadsBack(
                format,
                List.of(
                        "A",
                        Binary.ofText("ab"),
                        new BigDecimal("-1.50"),
                        "1969-12-31T23:59:59.000001Z",
                        -1L,
                        "123e4567-e89b-12d3-a456-426614174000",
                        "P1M2DT0.003S",
                        "-1.230",
                        0.5));
        assertRefused(format, "'e': the schema takes only one of [A]", "e", "B");
        assertRefused(format, "'f': the schema takes exactly 2 bytes", "f", Binary.ofText("a"));
        assertRefused(format, "'d': the schema's scale of 1 would round", "d", new BigDecimal("1.25"));
        assertRefused(format, "'d': the value does not fit", "d", new BigDecimal("10000.00"));
        assertRefused(format, "'t': the schema keeps only 6 digits", "t", "2024-01-01T00:00:00.0000001Z");
        assertRefused(format, "'n': the schema takes only values from", "n", Long.MAX_VALUE / 1000);
        assertRefused(format, "'u': the schema takes only a UUID", "u", "1-1-1-1-1");
        assertRefused(format, "'g': a number has at most", "g", "1e99999");
        assertRefused(format, "'r': the schema's REAL would round", "r", 0.1);
    }

    @Test
    void protobufNamesItsMessageByIndexes() {
        int id = register(RegistrySandbox.Type.PROTOBUF, """
                syntax = 'proto3';
                message A { int32 a = 1; }
                message B { message C { uint32 u = 1; repeated int32 r = 2; oneof o { bool x = 3; bool y = 4; } } }""");
        Format first = table(List.of());
        assertThat(Encoded.named(first.forWriting(TOPIC), "a", 1L)).isEqualTo(frame(id, hex("00 0801")));
        Format format = first.learn(List.of(frame(id, hex("04 02 00")))).forWriting(TOPIC);
        assertThat(Encoded.named(format, "u", 1L)).isEqualTo(frame(id, hex("040200 0801")));
        assertThat(Encoded.named(format, "a", null, "x", false, "_type", "B.C"))
                .isEqualTo(frame(id, hex("040200 1800")));
        assertRefused(format, "'_type': it must name the record's type", "a", 1L, "u", 1L);
        assertRefused(format, "'u': the schema takes only values from 0 to 4294967295", "u", -1L);
        assertRefused(format, "'u': this Protobuf field has no NULL", "u", null);
        assertRefused(format, "'r': this Protobuf field has no NULL", "r", null);
        assertRefused(format, "'y': it is in a oneof with 'x'", "x", true, "y", true);
    }

    @Test
    void protobufWellKnownTypesReadBack() {
        register(RegistrySandbox.Type.PROTOBUF, """
                syntax = 'proto3';
                import 'google/protobuf/timestamp.proto'; import 'google/protobuf/duration.proto';
                import 'google/protobuf/struct.proto'; import 'google/protobuf/wrappers.proto';
                import 'google/type/date.proto'; import 'google/type/timeofday.proto';
                import 'confluent/type/decimal.proto';
                message M { google.protobuf.Timestamp t = 1; google.protobuf.Duration d = 2;
                  google.protobuf.Struct s = 3; google.protobuf.Value v = 4; google.protobuf.UInt64Value w = 5;
                  google.type.Date day = 6; google.type.TimeOfDay time = 7; confluent.type.Decimal n = 8; M m = 9; }""");
        Format format = table(List.of()).forWriting(TOPIC);
        String json = "{\"a\":[1.5,null,\"{}\",true,{}]}";
        assertReadsBack(
                format,
                Arrays.asList(
                        -1L, new BigDecimal("-1.500000000"), json, "\"1\"", BigDecimal.ZERO, 3L, 4L, "-0.10", null));
        assertRefused(format, "'w': the schema takes only values from 0", "w", new BigDecimal("18446744073709551616"));
        assertRefused(format, "'t': the schema takes only values from 0001", "t", Long.MIN_VALUE);
        assertRefused(format, "'s[]': the schema's DOUBLE would round", "s", "{\"a\":9007199254740993}");
        assertRefused(format, "'m.other': the schema that is written has no such", "m", "{\"other\":1}");
    }

    @Test
    void jsonIsValidUnderItsSchema() {
        server.register("code", RegistrySandbox.Type.JSON, "{\"type\":\"string\",\"pattern\":\"^[A-Z]+$\"}");
        int id = register(RegistrySandbox.Type.JSON, """
                {'$id':'https://example.invalid/t.json','type':'object','required':['id'],'properties':{
                  'id':{'type':'integer','minimum':1},'code':{'$ref':'code.json'},
                  'unit':{'type':'string','default':'kg'}}}""", new RegistrySandbox.Reference("code.json", "code", 1));
        Format format = table(List.of()).forWriting(TOPIC);
        assertThat(Encoded.named(format, "id", 1L, "code", null))
                .isEqualTo(frame(id, "{\"id\":1,\"unit\":\"kg\"}".getBytes(UTF_8)));
        assertRefused(format, "'id': the value breaks the JSON Schema's rule 'minimum'", "id", 0L);
        assertRefused(format, "'code': the value breaks the JSON Schema's rule 'pattern'", "id", 1L, "code", "a");
        assertRefused(format, "'id': the schema requires a value", "id", null);
    }

    @Test
    void aReferenceIsNeverFetched() {
        register(RegistrySandbox.Type.JSON, "{'properties':{'a':{'$ref':'" + server.url() + "/schemas/types'}}}");
        Format format = table(declare("a BIGINT"));
        int requests = server.requests();
        assertThatThrownBy(() -> format.forWriting(TOPIC))
                .hasMessageContaining("/schemas/types, which is not among its references");
        // The one call is for the latest version.
        assertThat(server.requests()).isEqualTo(requests + 1);
    }

    @Test
    void aSchemaFileIsCheckedToo(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("t.json"), "{\"properties\":{\"a\":{\"type\":\"integer\",\"maximum\":1}}}");
        Format format = new SchemaFile(file, null, null).read().forWriting(TOPIC);
        assertThat(assertReadsBack(format, List.of(1L))).asString(UTF_8).isEqualTo("{\"a\":1}");
        assertRefused(format, "'a': the value breaks the JSON Schema's rule 'maximum'", "a", 2L);
    }
}
