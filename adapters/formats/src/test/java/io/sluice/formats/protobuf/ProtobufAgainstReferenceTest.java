package io.sluice.formats.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import io.sluice.api.type.Binary;
import io.sluice.formats.Encoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.Checks;
import io.sluice.formats.schema.SchemaFormat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random schemas and values, written and read again by protobuf-java. */
class ProtobufAgainstReferenceTest {
    private static final List<FieldDescriptorProto.Type> TYPES = Arrays.stream(FieldDescriptorProto.Type.values())
            .filter(type -> type != FieldDescriptorProto.Type.TYPE_GROUP)
            .toList();
    private static final List<FieldDescriptorProto.Type> KEYS = List.of(
            FieldDescriptorProto.Type.TYPE_STRING,
            FieldDescriptorProto.Type.TYPE_SINT32,
            FieldDescriptorProto.Type.TYPE_BOOL,
            FieldDescriptorProto.Type.TYPE_UINT64);

    private final Random random = new Random(0);

    @Property(seed = "11", tries = 400)
    void readsAndWritesAsProtobufDoes(@ForAll long seed) throws Exception {
        random.setSeed(seed);
        String syntax = random.nextBoolean() ? "proto3" : "proto2";
        FileDescriptorProto.Builder file =
                FileDescriptorProto.newBuilder().setName("t.proto").setSyntax(syntax);
        var names = file.addEnumTypeBuilder().setName("E");
        names.addValueBuilder().setName("ZERO").setNumber(0);
        names.addValueBuilder().setName("MINUS").setNumber(-1);
        StringBuilder text = new StringBuilder("syntax = \"" + syntax + "\";\nenum E { ZERO = 0; MINUS = -1; }\n");
        for (int level = 0; level < 3; level++) {
            message(file.addMessageTypeBuilder(), level, syntax.equals("proto3"), text);
        }
        Descriptor root =
                FileDescriptor.buildFrom(file.build(), new FileDescriptor[0]).findMessageTypeByName("M2");
        List<byte[]> records = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        for (int index = 0; index < 6; index++) {
            // Two messages end to end are one, in which fields repeat and merge.
            byte[] record = Bytes.concat(
                    value(root).toByteArray(),
                    index < 3 ? new byte[0] : value(root).toByteArray());
            records.add(record);
            expected.add(row(DynamicMessage.parseFrom(root, record)));
        }
        Format format = new SchemaFormat(
                new ProtobufFraming(1, text.toString(), name -> Optional.empty()).bare("M2"), List.of(), false);
        Checks.assertReads(format, records, expected, random);
        Checks.assertSurvivesDamage(format, records.get(0), random);
        for (Object row : expected) {
            byte[] written = Encoded.assertReadsBack(format, (List<?>) row);
            DynamicMessage parsed = DynamicMessage.parseFrom(root, written);
            assertThat(row(parsed)).isEqualTo(row);
            assertThat(parsed.toByteArray()).isEqualTo(written);
        }
    }

    private void message(DescriptorProto.Builder message, int level, boolean isProto3, StringBuilder text) {
        message.setName("M" + level);
        text.append("message M").append(level).append(" {\n");
        int count = 1 + random.nextInt(7);
        for (int index = 0; index < count; index++) {
            FieldDescriptorProto.Builder field = message.addFieldBuilder()
                    .setName("f" + index)
                    .setNumber(random.nextInt(8) == 0 ? 536_870_911 - index : 3 + index);
            String options = "";
            switch (random.nextInt(5)) {
                case 0 -> {
                    text.append("repeated ").append(type(field.setLabel(Label.LABEL_REPEATED), level));
                    if (!List.of(
                                    FieldDescriptorProto.Type.TYPE_STRING,
                                    FieldDescriptorProto.Type.TYPE_BYTES,
                                    FieldDescriptorProto.Type.TYPE_MESSAGE)
                            .contains(field.getType())) {
                        options = " [packed = "
                                + field.getOptionsBuilder()
                                        .setPacked(random.nextBoolean())
                                        .getPacked() + "]";
                    }
                }
                case 1 -> {
                    DescriptorProto.Builder entry =
                            message.addNestedTypeBuilder().setName("F" + index + "Entry");
                    entry.getOptionsBuilder().setMapEntry(true);
                    FieldDescriptorProto.Type key = KEYS.get(random.nextInt(KEYS.size()));
                    entry.addFieldBuilder().setName("key").setNumber(1).setType(key);
                    String value = type(entry.addFieldBuilder().setName("value").setNumber(2), level);
                    field.setLabel(Label.LABEL_REPEATED)
                            .setType(FieldDescriptorProto.Type.TYPE_MESSAGE)
                            .setTypeName(entry.getName());
                    text.append("map<")
                            .append(nameOf(key))
                            .append(", ")
                            .append(value)
                            .append(">");
                }
                default -> text.append(isProto3 ? "" : "optional ").append(type(field, level));
            }
            text.append(" %s = %d%s;\n".formatted(field.getName(), field.getNumber(), options));
        }
        message.addOneofDeclBuilder().setName("choice");
        text.append("oneof choice {\n");
        for (int number = 1; number <= 2; number++) {
            String type = type(
                    message.addFieldBuilder()
                            .setName("c" + number)
                            .setNumber(number)
                            .setOneofIndex(0),
                    level);
            text.append("%s c%d = %d;\n".formatted(type, number, number));
        }
        text.append("}}\n");
    }

    private String type(FieldDescriptorProto.Builder field, int level) {
        FieldDescriptorProto.Type type = random.nextInt(4) == 0
                ? FieldDescriptorProto.Type.TYPE_MESSAGE
                : TYPES.get(random.nextInt(TYPES.size()));
        field.setType(
                type == FieldDescriptorProto.Type.TYPE_MESSAGE && level == 0
                        ? FieldDescriptorProto.Type.TYPE_STRING
                        : type);
        return switch (field.getType()) {
            case TYPE_MESSAGE -> field.setTypeName("M" + (level - 1)).getTypeName();
            case TYPE_ENUM -> field.setTypeName("E").getTypeName();
            default -> nameOf(field.getType());
        };
    }

    private static String nameOf(FieldDescriptorProto.Type type) {
        return type.name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
    }

    private Message value(Descriptor type) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            for (int count = random.nextInt(field.isRepeated() ? 4 : 2); count > 0; count--) {
                if (field.isRepeated()) {
                    message.addRepeatedField(field, value(field));
                } else {
                    message.setField(field, value(field));
                }
            }
        }
        return message.build();
    }

    private Object value(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> (Object) (random.nextInt() >> random.nextInt(32));
            case LONG -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> Float.intBitsToFloat(random.nextInt());
            case DOUBLE -> Double.longBitsToDouble(random.nextLong());
            case BOOLEAN -> random.nextBoolean();
            case STRING -> "aé杭🙂".repeat(random.nextInt(3) * 7);
            case BYTE_STRING -> ByteString.copyFrom(new byte[] {(byte) random.nextInt()});
            case ENUM -> field.getEnumType().getValues().get(random.nextInt(2));
            case MESSAGE -> value(field.getMessageType());
        };
    }

    private static List<Object> row(Message message) {
        List<Object> row = new ArrayList<>();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            Object value = message.getField(field);
            if (field.isMapField()) {
                Map<Object, Object> entries = new HashMap<>();
                for (Object entry : (List<?>) value) {
                    List<Object> pair = field.getMessageType().getFields().stream()
                            .map(part -> cell(part, ((Message) entry).getField(part)))
                            .toList();
                    entries.put(pair.get(0), pair.get(1));
                }
                row.add(entries);
            } else if (value instanceof List<?> items) {
                row.add(items.stream().map(item -> cell(field, item)).toList());
            } else {
                row.add(field.hasPresence() && !message.hasField(field) ? null : cell(field, value));
            }
        }
        return row;
    }

    private static Object cell(FieldDescriptor field, Object value) {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 -> (Object) (long) (Integer) value;
            case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
            case UINT64, FIXED64 -> new BigDecimal(Long.toUnsignedString((Long) value));
            case FLOAT -> (double) (Float) value;
            case BYTES -> new Binary(((ByteString) value).toByteArray());
            case ENUM -> ((EnumValueDescriptor) value).getName();
            case MESSAGE -> row((Message) value);
            default -> value;
        };
    }
}
