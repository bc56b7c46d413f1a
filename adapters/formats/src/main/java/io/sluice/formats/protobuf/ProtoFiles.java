package io.sluice.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The types that a schema and its imports declare. An import that cannot be found matters only if a type is missing. */
final class ProtoFiles {
    record Declared(String name, TypeElement element, boolean isProto3) {}

    /** Registries know these files without a reference. Wire brings those under google/protobuf. */
    private static final Map<String, String> COMMON = Map.of(
            "google/type/date.proto",
            "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
            "google/type/timeofday.proto",
            "package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }",
            "google/type/money.proto",
            "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
            "google/type/latlng.proto",
            "package google.type; message LatLng { double latitude = 1; double longitude = 2; }",
            "google/type/decimal.proto",
            "package google.type; message Decimal { string value = 1; }",
            "confluent/type/decimal.proto",
            "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }");

    final ProtoFileElement root;

    private final Map<String, Declared> types = new HashMap<>();
    private final List<String> missing = new ArrayList<>();

    ProtoFiles(String text, Function<String, Optional<String>> imports) {
        root = parse("schema", text);
        Set<String> seen = new HashSet<>();
        Deque<ProtoFileElement> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            ProtoFileElement file = open.pop();
            declare(file, prefixOf(file), file.getTypes());
            for (String path : Iterables.concat(file.getImports(), file.getPublicImports(), file.getWeakImports())) {
                if (seen.add(path)) {
                    imports.apply(path)
                            .or(() -> builtIn(path))
                            .ifPresentOrElse(found -> open.add(parse(path, found)), () -> missing.add(path));
                }
            }
        }
    }

    static String prefixOf(ProtoFileElement file) {
        return file.getPackageName() == null ? "" : file.getPackageName() + ".";
    }

    /** Finds a type as Protobuf does: in the innermost scope first. */
    Declared resolve(String scope, String name) {
        String prefix = name.startsWith(".") ? "" : scope + ".";
        String relative = name.startsWith(".") ? name.substring(1) : name;
        while (true) {
            Declared found = types.get(prefix + relative);
            if (found != null) {
                return found;
            }
            if (prefix.isEmpty()) {
                throw new IllegalArgumentException("the type " + relative + " is not defined"
                        + (missing.isEmpty()
                                ? ""
                                : ", and these imports were not found: " + String.join(", ", missing)));
            }
            prefix = prefix.substring(0, prefix.lastIndexOf('.', prefix.length() - 2) + 1);
        }
    }

    private void declare(ProtoFileElement file, String prefix, List<TypeElement> elements) {
        for (TypeElement element : elements) {
            String name = prefix + element.getName();
            types.putIfAbsent(name, new Declared(name, element, file.getSyntax() == Syntax.PROTO_3));
            declare(file, name + ".", element.getNestedTypes());
        }
    }

    private static ProtoFileElement parse(String path, String text) {
        return ProtoParser.Companion.parse(Location.get(path), text.startsWith("\uFEFF") ? text.substring(1) : text);
    }

    private static Optional<String> builtIn(String path) {
        if (!path.matches("google/protobuf/\\w+\\.proto")) {
            return Optional.ofNullable(COMMON.get(path)).map(body -> "syntax = \"proto3\"; " + body);
        }
        try (InputStream resource = ProtoParser.class.getResourceAsStream("/" + path)) {
            return resource == null ? Optional.empty() : Optional.of(new String(resource.readAllBytes(), UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
