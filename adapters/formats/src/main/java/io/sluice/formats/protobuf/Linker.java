package io.sluice.formats.protobuf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.squareup.wire.schema.Field.Label;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import io.sluice.formats.protobuf.ProtoField.Presence;
import io.sluice.formats.schema.ConnectTypes;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves one message and all the types that it reaches. */
final class Linker {
    private record Member(Location location, IntFunction<ProtoField> atSlot) {}

    /** The rules that a field's message sets for it. */
    private record Scope(String name, boolean isProto3, boolean isMapEntry) {}

    private static final Map<String, Primitive> PRIMITIVES = EnumSet.range(Primitive.DOUBLE, Primitive.BYTES).stream()
            .collect(Collectors.toMap(primitive -> primitive.name().toLowerCase(Locale.ROOT), primitive -> primitive));

    private final ProtoFiles files;
    private final Map<String, ProtoMessage> messages = new HashMap<>();
    private final Deque<Runnable> undefined = new ArrayDeque<>();

    private Linker(ProtoFiles files) {
        this.files = files;
    }

    static ProtobufSchema link(int id, ProtoFiles files, ProtoFiles.Declared type) {
        if (!(type.element() instanceof MessageElement element)) {
            throw new IllegalArgumentException(type.name() + " is not a message");
        }
        Linker linker = new Linker(files);
        ProtoMessage root = linker.message(type, element);
        while (!linker.undefined.isEmpty()) {
            linker.undefined.pop().run();
        }
        return new ProtobufSchema(id, root, Map.copyOf(linker.messages), null);
    }

    private ProtoMessage message(ProtoFiles.Declared type, MessageElement element) {
        // A schema that was printed from a descriptor spells out the entries of its maps.
        boolean isMapEntry = element.getOptions().stream()
                .anyMatch(option -> option.getName().equals("map_entry") && "true".equals(option.getValue()));
        Scope scope = new Scope(type.name(), type.isProto3(), isMapEntry);
        return message(scope, element.getFields(), element.getGroups(), element.getOneOfs());
    }

    private ProtoMessage message(
            Scope scope, List<FieldElement> fields, List<GroupElement> groups, List<OneOfElement> oneOfs) {
        return messages.computeIfAbsent(scope.name, name -> {
            ProtoMessage message = new ProtoMessage(name, scope.isMapEntry);
            undefined.add(() -> {
                List<Member> members = new ArrayList<>(members(scope, fields, groups, -1));
                for (int index = 0; index < oneOfs.size(); index++) {
                    OneOfElement oneOf = oneOfs.get(index);
                    members.addAll(members(scope, oneOf.getFields(), oneOf.getGroups(), index));
                }
                members.sort(Comparator.<Member>comparingInt(member -> member.location.getLine())
                        .thenComparingInt(member -> member.location.getColumn()));
                List<ProtoField> defined = new ArrayList<>();
                members.forEach(member -> defined.add(member.atSlot.apply(defined.size())));
                message.define(defined);
            });
            return message;
        });
    }

    private List<Member> members(Scope scope, List<FieldElement> fields, List<GroupElement> groups, int oneOf) {
        List<Member> members = new ArrayList<>();
        fields.forEach(field -> members.add(new Member(field.getLocation(), slot -> field(scope, field, slot, oneOf))));
        groups.forEach(group -> members.add(new Member(group.getLocation(), slot -> group(scope, group, slot, oneOf))));
        return members;
    }

    private ProtoField group(Scope scope, GroupElement group, int slot, int oneOf) {
        Scope inner = new Scope(scope.name + "." + group.getName(), false, false);
        return new ProtoField(
                group.getName().toLowerCase(Locale.ROOT),
                group.getTag(),
                slot,
                Primitive.GROUP,
                group.getLabel() == Label.REPEATED,
                oneOf,
                message(inner, group.getFields(), List.of(), List.of()),
                Map.of(),
                null,
                ValueSink::none,
                new ProtoField.Rules(Presence.of(group.getLabel()), false, false));
    }

    private ProtoField field(Scope scope, FieldElement field, int slot, int oneOf) {
        Primitive primitive = PRIMITIVES.get(field.getType());
        boolean isMap = field.getType().startsWith("map<");
        ProtoMessage message = null;
        boolean isOpen = false;
        Map<Integer, byte[]> symbols = new HashMap<>();
        if (isMap) {
            message = entry(scope, field);
        } else if (primitive == null) {
            ProtoFiles.Declared type = files.resolve(scope.name, field.getType());
            if (type.element() instanceof EnumElement names) {
                primitive = Primitive.ENUM;
                isOpen = scope.isProto3 && type.isProto3();
                names.getConstants()
                        .forEach(constant -> symbols.putIfAbsent(
                                constant.getTag(), constant.getName().getBytes(UTF_8)));
            } else {
                message = message(type, (MessageElement) type.element());
            }
        }
        Primitive kind = primitive == null ? Primitive.MESSAGE : primitive;
        boolean hasPresence =
                !scope.isMapEntry && (!scope.isProto3 || oneOf >= 0 || field.getLabel() == Label.OPTIONAL);
        return new ProtoField(
                field.getName(),
                field.getTag(),
                slot,
                kind,
                isMap || field.getLabel() == Label.REPEATED,
                oneOf,
                message,
                symbols,
                message == null ? kind.meaning : meaningOf(message, field),
                !hasPresence
                        ? zero(kind, symbols)
                        : field.getDefaultValue() == null || oneOf >= 0
                                ? ValueSink::none
                                : constant(kind, field.getDefaultValue()),
                new ProtoField.Rules(
                        isMap || (!hasPresence && message == null) ? Presence.NONE : presenceOf(field, oneOf),
                        kind.wireType != FieldIndex.DELIMITED && isPacked(scope, field),
                        isOpen));
    }

    private static Presence presenceOf(FieldElement field, int oneOf) {
        Presence presence = Presence.of(field.getLabel());
        return presence == Presence.OPTIONAL && field.getDefaultValue() != null && oneOf < 0
                ? Presence.DEFAULTED
                : presence;
    }

    private static boolean isPacked(Scope scope, FieldElement field) {
        return field.getOptions().stream()
                .filter(option -> option.getName().equals("packed"))
                .map(option -> "true".equals(option.getValue()))
                .findFirst()
                .orElse(scope.isProto3);
    }

    private ProtoMessage entry(Scope scope, FieldElement map) {
        List<String> types = Splitter.on(',')
                .trimResults()
                .splitToList(
                        map.getType().substring("map<".length(), map.getType().length() - 1));
        List<FieldElement> fields = List.of(
                new FieldElement(map.getLocation(), null, types.get(0), "key", null, null, 1, "", List.of()),
                new FieldElement(map.getLocation(), null, types.get(1), "value", null, null, 2, "", List.of()));
        return message(
                new Scope(scope.name + "." + map.getName() + " entry", true, true), fields, List.of(), List.of());
    }

    /** Confluent's converter states a decimal's precision and scale in an option of the field. */
    private static @Nullable Scalar meaningOf(ProtoMessage message, FieldElement field) {
        Map<Object, Object> parameters = new HashMap<>();
        field.getOptions().stream()
                .filter(option -> option.getName().endsWith("confluent.field_meta"))
                .forEach(option -> collect(option.getValue(), parameters));
        Scalar decimal = message.name.equals(WellKnown.DECIMAL)
                ? ConnectTypes.decimal(
                        String.valueOf(
                                parameters.getOrDefault("precision", parameters.get("connect.decimal.precision"))),
                        String.valueOf(parameters.get("scale")))
                : null;
        return decimal != null ? decimal : WellKnown.meaningOf(message.name);
    }

    private static void collect(@Nullable Object option, Map<Object, Object> parameters) {
        if (option instanceof List<?> list) {
            list.forEach(item -> collect(item, parameters));
        } else if (option instanceof Map<?, ?> map) {
            parameters.put(String.valueOf(map.get("key")), String.valueOf(map.get("value")));
            collect(map.get("params"), parameters);
        }
    }

    private static Consumer<ValueSink> zero(Primitive primitive, Map<Integer, byte[]> symbols) {
        byte[] text = symbols.getOrDefault(0, primitive == Primitive.ENUM ? new byte[] {'0'} : new byte[0]);
        return primitive == Primitive.ENUM
                ? sink -> sink.bytes(text, 0, text.length)
                : sink -> primitive.write(0, text, sink);
    }

    private static Consumer<ValueSink> constant(Primitive primitive, String text) {
        return switch (primitive) {
            case STRING, ENUM, BYTES -> {
                byte[] bytes = text.getBytes(primitive == Primitive.BYTES ? ISO_8859_1 : UTF_8);
                yield sink -> sink.bytes(bytes, 0, bytes.length);
            }
            case BOOL -> sink -> sink.whole(text.equals("true") ? 1 : 0);
            case FLOAT, DOUBLE -> {
                double value =
                        Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN"));
                yield sink -> sink.fraction(primitive == Primitive.FLOAT ? (float) value : value);
            }
            default -> {
                int radix = text.matches("-?0[xX].*") ? 16 : text.matches("-?0.+") ? 8 : 10;
                long value = new BigInteger(text.replaceFirst("0[xX]", ""), radix).longValue();
                yield sink -> sink.whole(value);
            }
        };
    }
}
