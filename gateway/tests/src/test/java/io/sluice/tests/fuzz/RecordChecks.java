package io.sluice.tests.fuzz;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import io.sluice.formats.avro.AvroFraming;
import io.sluice.formats.connect.ConnectFraming;
import io.sluice.formats.csv.CsvDialect;
import io.sluice.formats.csv.CsvFormat;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.protobuf.ProtobufFraming;
import io.sluice.formats.schema.SchemaFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The record formats. Each line of a text format's input is a record, and all of a binary format's is one. */
final class RecordChecks {
    private static final ObjectMapper JACKSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final int MAX_RECORD_DEPTH = 500;
    private static final List<Column> SCALARS = columns(
            "a VARCHAR, b BIGINT, c DECIMAL(30,4), d DOUBLE, e BOOLEAN, f DATE, g TIME, h TIMESTAMP, i VARBINARY");
    private static final Format DECLARED_JSON = JsonFormat.declared(Stream.concat(
                    SCALARS.stream(),
                    columns("l INTEGER ARRAY, m MAP<VARCHAR, REAL>, r ROW(a DATE, b TINYINT)").stream())
            .toList());
    private static final Format AVRO = new SchemaFormat(new AvroFraming(0, """
            {"type":"record","name":"R","fields":[
              {"name":"text","type":["null","string"]},
              {"name":"list","type":{"type":"array","items":"long"}},
              {"name":"map","type":{"type":"map","values":["null","R"]}},
              {"name":"any","type":["null","boolean","float","double",
                {"type":"int","logicalType":"date"},
                {"type":"long","logicalType":"timestamp-micros"},
                {"type":"bytes","logicalType":"decimal","precision":30,"scale":2},
                {"type":"enum","name":"E","symbols":["A","B"]},
                {"type":"fixed","name":"F","size":2},
                {"type":"array","items":{"type":"array","items":"null"}}]},
              {"name":"time","type":{"type":"int","logicalType":"time-millis"}},
              {"name":"next","type":["null","R"]}]}""", List.of()), List.of(), false);
    private static final Format PROTOBUF =
            new SchemaFormat(new ProtobufFraming(0, """
            syntax = "proto3";
            import "google/protobuf/timestamp.proto";
            import "google/protobuf/duration.proto";
            import "google/protobuf/struct.proto";
            import "google/protobuf/wrappers.proto";
            message R {
              enum E { A = 0; B = 1; }
              message N { sint32 a = 1; repeated string b = 2; }
              string text = 1; uint64 big = 2; repeated sint64 list = 3; map<string, N> map = 4; R next = 5;
              oneof any { E e = 6; float f = 7; N n = 8; bytes b = 9; }
              google.protobuf.Timestamp at = 10; google.protobuf.Duration span = 11; google.protobuf.Struct free = 12;
              google.protobuf.Int32Value boxed = 13; repeated fixed32 words = 14; map<int32, double> numbers = 15;
            }""", name -> Optional.empty()).bare(null), List.of(), false);

    private RecordChecks() {}

    private record Read(List<Object> values, Fault fault) {}

    static void json(byte[] input) throws Exception {
        List<byte[]> records = lines(input);
        readEveryWay(DECLARED_JSON, records);
        readEveryWay(new DebeziumJsonFormat(JsonFormat.inferred()).learn(records), records);
        Format format = JsonFormat.inferred().learn(records);
        List<Read> rows = readEveryWay(format, records);
        for (int row = 0; row < rows.size(); row++) {
            if (records.get(row).length < 2 * MAX_RECORD_DEPTH) {
                compareWithJackson(records.get(row), format.columns(), rows.get(row));
            }
        }
    }

    private static void compareWithJackson(byte[] record, List<Column> columns, Read read) throws IOException {
        if (record.length == 0 || record[0] != '{') {
            return;
        }
        boolean refused = read.fault != null && read.fault.reason().startsWith("it is not valid JSON");
        JsonNode tree;
        try {
            tree = JACKSON.readTree(new String(record, UTF_8));
        } catch (NumberFormatException hugeExponent) {
            return;
        } catch (JsonProcessingException malformed) {
            // JSON allows a huge exponent and half of a surrogate pair in a name, which Jackson does not.
            boolean allowed = malformed.getCause() instanceof NumberFormatException
                    || malformed.getOriginalMessage().contains("surrogate");
            verify(read.fault != null || allowed, "Jackson refuses it");
            return;
        }
        verify(refused != Utf8.isWellFormed(record), "Jackson reads it, and Sluice says %s", read.fault);
        for (int index = 0; read.fault == null && index < columns.size(); index++) {
            Column column = columns.get(index);
            compare(column.type(), read.values.get(index), tree.path(column.name()));
        }
    }

    private static void compare(DataType type, Object actual, JsonNode expected) {
        boolean same;
        if (actual == null) {
            same = expected.isNull() || expected.isMissingNode();
        } else if (type.kind() == DataType.Kind.ARRAY) {
            List<?> elements = (List<?>) actual;
            same = elements.size() == expected.size();
            for (int index = 0; same && index < elements.size(); index++) {
                compare(type.fieldType(0), elements.get(index), expected.get(index));
            }
        } else if (type.kind() == DataType.Kind.DECIMAL || type.isInteger()) {
            same = new BigDecimal(actual.toString()).compareTo(expected.decimalValue()) == 0;
        } else if (actual instanceof Double number) {
            same = number == expected.doubleValue();
        } else if (actual instanceof String text && expected.isTextual()) {
            // Half of a surrogate pair has no UTF-8.
            same = text.equals(expected.textValue()) || !UTF_8.newEncoder().canEncode(expected.textValue());
        } else {
            same = !expected.isNull()
                    && (!expected.isBoolean() || expected.asText().equals(actual.toString()));
        }
        verify(same, "Sluice reads %s, and Jackson %s", actual, expected);
    }

    static void avro(byte[] input) {
        readEveryWay(AVRO, List.of(input, input));
    }

    static void protobuf(byte[] input) {
        readEveryWay(PROTOBUF, List.of(input, input));
    }

    static void connect(byte[] input) {
        List<byte[]> records = lines(input);
        records.forEach(ConnectFraming::isWrapped);
        readEveryWay(new SchemaFormat(new ConnectFraming(), List.of(), false).learn(records), records);
        readEveryWay(new SchemaFormat(new ConnectFraming(), SCALARS, false).learn(records), records);
    }

    static void csv(byte[] input) {
        readEveryWay(new CsvFormat(SCALARS, CsvDialect.DEFAULT), lines(input));
        readEveryWay(new CsvFormat(SCALARS.subList(0, 4), new CsvDialect(";", "", "NULL", ",")), lines(input));
    }

    /** A value must depend neither on the records before it nor on the other columns that are read. */
    private static List<Read> readEveryWay(Format format, List<byte[]> records) {
        List<Column> columns = format.columns();
        List<Read> together = read(format, columns, records);
        int last = records.size() - 1;
        Read alone = read(format, columns, records.subList(last, last + 1)).get(0);
        verify(alone.values.equals(together.get(last).values), "alone %s, after others %s", alone, together.get(last));
        if (!columns.isEmpty()) {
            int index = records.get(last).length % columns.size();
            Read one = read(format, List.of(columns.get(index)), records).get(last);
            verify(
                    alone.fault != null
                            || (one.fault == null && Objects.equals(one.values.get(0), alone.values.get(index))),
                    "one column gives %s, and all give %s",
                    one,
                    alone);
        }
        return together;
    }

    private static List<Read> read(Format format, List<Column> wanted, List<byte[]> records) {
        VectorBuilder[] builders = wanted.stream()
                .map(column -> VectorBuilder.of(column.type(), 1))
                .toArray(VectorBuilder[]::new);
        Decoder decoder = format.decoder(wanted);
        List<Fault> faults = new ArrayList<>();
        for (byte[] record : records) {
            // Bytes that would extend the record show a read past its end.
            byte[] padded = new byte[record.length + (faults.size() % 2 == 0 ? 1 : 40)];
            Arrays.fill(padded, (byte) '1');
            System.arraycopy(record, 0, padded, 1, record.length);
            faults.add(decoder.decode(padded, 1, 1 + record.length, builders));
        }
        List<Vector> vectors = Arrays.stream(builders).map(VectorBuilder::build).toList();
        vectors.forEach(vector -> verify(vector.size() == records.size(), "a record gave other than one value"));
        Batch batch = new Batch(records.size(), vectors);
        return IntStream.range(0, batch.size())
                .mapToObj(row -> new Read(batch.row(row), faults.get(row)))
                .toList();
    }

    private static List<byte[]> lines(byte[] input) {
        return Splitter.on('\n')
                .splitToStream(new String(input, ISO_8859_1))
                .map(line -> line.getBytes(ISO_8859_1))
                .toList();
    }

    private static List<Column> columns(String fields) {
        return RowFormat.columnsOf(DataType.parse("ROW(" + fields + ")"));
    }
}
