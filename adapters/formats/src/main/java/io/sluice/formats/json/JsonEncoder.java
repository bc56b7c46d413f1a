package io.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.Encoder;
import io.sluice.formats.Output;
import io.sluice.formats.Refusals;
import io.sluice.formats.TextPrinter;
import java.util.HexFormat;
import java.util.List;

/** Writes rows as objects. Text goes from a vector's UTF-8 to the record's with no String between. */
final class JsonEncoder implements Encoder {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private interface Writer {
        void write(Vector vector, int row);
    }

    /** @param opening all that comes between the value before and this one */
    private record Member(Binary opening, Writer writer) {}

    private final Output out = new Output();
    private final TextPrinter printer = new TextPrinter();
    private final boolean declared;
    private final Member[] members;

    JsonEncoder(List<DataType.Field> given, Habits habits, boolean declared) {
        this.declared = declared;
        this.members = members(given, habits, "", 0);
    }

    @Override
    public byte[] encode(List<Vector> columns, int row) {
        out.truncate(0);
        out.put('{');
        for (int index = 0; index < members.length; index++) {
            write(members[index], columns.get(index), row);
        }
        out.put('}');
        return out.copy();
    }

    private void write(Member member, Vector vector, int row) {
        out.put(member.opening.bytes());
        write(member.writer, vector, row);
    }

    private void write(Writer writer, Vector vector, int row) {
        if (vector.isNull(row)) {
            out.put(NULL);
        } else {
            writer.write(vector, row);
        }
    }

    private Member[] members(List<DataType.Field> fields, Habits habits, String prefix, int depth) {
        Member[] all = new Member[fields.size()];
        for (int index = 0; index < all.length; index++) {
            DataType.Field field = fields.get(index);
            byte[] name = field.name().getBytes(UTF_8);
            out.truncate(0);
            out.put(index == 0 ? "" : ",");
            string(name, 0, name.length);
            out.put(':');
            Binary opening = new Binary(out.copy());
            all[index] =
                    new Member(opening, writer(field.type(), habits.part(field), prefix + field.name(), depth + 1));
        }
        return all;
    }

    private Writer writer(DataType type, Habits habits, String path, int depth) {
        return switch (type.kind()) {
            case ROW -> object(members(type.fields(), habits, path + ".", depth));
            case ARRAY, MAP -> list(type, habits, path, depth);
            case VARCHAR ->
                habits.takesAnyAsJson()
                        ? (vector, row) -> text((BytesVector) vector, row, habits, depth)
                        : this::string;
            case VARBINARY -> this::quoted;
            case DATE, TIME, TIMESTAMP ->
                habits.prefersOthers() ? (vector, row) -> out.digits(((LongVector) vector).getLong(row)) : this::quoted;
            default -> {
                if (!declared && type.kind() == DataType.Kind.DECIMAL && type.scale() >= JsonFormat.OPEN_SCALE) {
                    yield (vector, row) ->
                            unpadded(((DecimalVector) vector).getDecimal(row).toPlainString());
                }
                // Only a declared type reads a number from a string.
                boolean isQuoted = declared && habits.prefersStrings();
                yield (vector, row) -> {
                    TextPrinter.checkFinite(vector, row, path, "JSON");
                    if (isQuoted) {
                        quoted(vector, row);
                    } else {
                        printer.print(vector, row, out);
                    }
                };
            }
        };
    }

    /** One decimal place stays, so that the field is still inferred as a fraction. */
    private void unpadded(String fraction) {
        int end = fraction.length();
        while (fraction.charAt(end - 1) == '0' && fraction.charAt(end - 2) != '.') {
            end--;
        }
        out.put(fraction.substring(0, end));
    }

    private Writer object(Member[] fields) {
        return (vector, row) -> {
            out.put('{');
            for (int index = 0; index < fields.length; index++) {
                write(fields[index], ((RowVector) vector).field(index), row);
            }
            out.put('}');
        };
    }

    private Writer list(DataType type, Habits habits, String path, int depth) {
        boolean isMap = type.kind() == DataType.Kind.MAP;
        int child = isMap ? 1 : 0;
        Writer values = writer(type.fieldType(child), habits.part(type.fields().get(child)), path + "[]", depth + 1);
        return (vector, row) -> {
            ListVector list = (ListVector) vector;
            out.put(isMap ? '{' : '[');
            for (int item = list.start(row); item < list.end(row); item++) {
                if (item > list.start(row)) {
                    out.put(',');
                }
                if (isMap) {
                    key(list.child(0), item, path);
                }
                write(values, list.child(child), item);
            }
            out.put(isMap ? '}' : ']');
        };
    }

    private void key(Vector keys, int row, String path) {
        if (keys.isNull(row) || keys.type().isNested()) {
            throw Refusals.of(ErrorCode.INVALID_ARGUMENT, path, "a key in JSON cannot be NULL or nested");
        }
        if (keys.type().kind() == DataType.Kind.VARCHAR) {
            string(keys, row);
        } else {
            TextPrinter.checkFinite(keys, row, path, "JSON");
            quoted(keys, row);
        }
        out.put(':');
    }

    private void quoted(Vector vector, int row) {
        out.put('"');
        printer.print(vector, row, out);
        out.put('"');
    }

    private void text(BytesVector vector, int row, Habits habits, int depth) {
        byte[] data = vector.data();
        int start = vector.start(row);
        int end = vector.end(row);
        if (start < end && habits.takesAsJson(data[start]) && isOneValue(data, start, end, depth)) {
            out.put(data, start, end);
        } else {
            string(data, start, end);
        }
    }

    private static boolean isOneValue(byte[] data, int start, int end, int depth) {
        try {
            return JsonSyntax.skipValue(data, start, end, depth) == end;
        } catch (MalformedJson text) {
            return false;
        }
    }

    private void string(Vector vector, int row) {
        BytesVector text = (BytesVector) vector;
        string(text.data(), text.start(row), text.end(row));
    }

    private void string(byte[] data, int start, int end) {
        out.put('"');
        int plain = start;
        for (int position = start; position < end; position++) {
            int next = data[position] & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                out.put(data, plain, position);
                escape(next);
                plain = position + 1;
            }
        }
        out.put(data, plain, end);
        out.put('"');
    }

    private void escape(int character) {
        int known = "\"\\\n\r\t".indexOf(character);
        out.put('\\');
        if (known >= 0) {
            out.put("\"\\nrt".charAt(known));
        } else {
            out.put("u00" + HexFormat.of().toHexDigits((byte) character));
        }
    }
}
