package io.sluice.engine.library;

import static io.sluice.engine.library.Library.optional;

import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Encodings;
import io.sluice.engine.function.LikePattern;
import io.sluice.engine.function.Regexes;
import io.sluice.engine.function.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Text, bytes and patterns. */
final class TextFunctions {
    private TextFunctions() {}

    static void addTo(Library library) {
        measuring(library);
        cutting(library);
        building(library);
        bytes(library);
        patterns(library);
    }

    private static void measuring(Library library) {
        library.add("LENGTH(text) integer", Texts::length);
        library.add("LENGTH(bytes) integer", (Binary bytes) -> bytes.bytes().length);
        library.alias("LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH");
        library.add("OCTET_LENGTH(text) integer", (String text) -> Utf8.encodedLength(text));
        library.add("OCTET_LENGTH(bytes) integer", (Binary bytes) -> bytes.bytes().length);
        library.add("ASCII(text) integer", (String text) -> text.isEmpty() ? 0 : text.codePointAt(0));
        library.addAny(
                "POSITION(text, text, integer?) integer",
                x -> Texts.position((String) x[1], (String) x[0], optional(x, 2, 1L)));
        library.alias("POSITION", "LOCATE");
        library.add("STRPOS(text, text) integer", (String text, String part) -> Texts.position(text, part, 1));
    }

    private static void cutting(Library library) {
        library.addAny(
                "SUBSTRING(text, integer, integer?) text",
                x -> Texts.substring((String) x[0], (Long) x[1], optional(x, 2, Long.MAX_VALUE)));
        library.add("SUBSTRING(subject, text) text", Regexes::firstGroup);
        library.addAny(
                "SUBSTRING(bytes, integer, integer?) bytes",
                x -> Encodings.slice((Binary) x[0], (Long) x[1], optional(x, 2, Long.MAX_VALUE)));
        library.alias("SUBSTRING", "SUBSTR");
        library.add("LEFT(text, integer) text", Texts::left);
        library.add("RIGHT(text, integer) text", Texts::right);
        library.addAny("BTRIM(text, text?) text", x -> Texts.trim((String) x[0], optional(x, 1, " "), true, true));
        library.addAny("LTRIM(text, text?) text", x -> Texts.trim((String) x[0], optional(x, 1, " "), true, false));
        library.addAny("RTRIM(text, text?) text", x -> Texts.trim((String) x[0], optional(x, 1, " "), false, true));
        library.add("SPLIT_PART(text, text, integer) text", Texts::splitPart);
        library.add("STRING_TO_ARRAY(text, text) texts", Texts::split);
        library.alias("STRING_TO_ARRAY", "SPLIT");
    }

    private static void building(Library library) {
        library.add("||(text, text) text", (String left, String right) -> Texts.join(List.of(left, right), ""));
        library.addTakingNulls("CONCAT(printed...) text", x -> Texts.join(Arrays.asList(x), ""));
        library.addTakingNulls(
                "CONCAT_WS(text, printed...) text",
                x -> x[0] instanceof String separator
                        ? Texts.join(Arrays.asList(x).subList(1, x.length), separator)
                        : null);
        library.add("UPPER(text) text", (String text) -> text.toUpperCase(Locale.ROOT));
        library.add("LOWER(text) text", (String text) -> text.toLowerCase(Locale.ROOT));
        library.add("INITCAP(text) text", Texts::capitalize);
        library.addAny("OVERLAY(text, text, integer, integer?) text", Texts::overlay);
        library.add("REPLACE(text, text, text) text", Texts::replace);
        library.add("TRANSLATE(text, text, text) text", Texts::translate);
        library.add("REPEAT(text, integer) text", Texts::repeat);
        library.add("SPACE(integer) text", (Long count) -> Texts.repeat(" ", count));
        library.addAny(
                "LPAD(text, integer, text?) text",
                x -> Texts.pad((String) x[0], (Long) x[1], optional(x, 2, " "), true));
        library.addAny(
                "RPAD(text, integer, text?) text",
                x -> Texts.pad((String) x[0], (Long) x[1], optional(x, 2, " "), false));
        library.add("CHR(integer) text", Texts::character);
        library.alias("CHR", "CHAR");
    }

    private static void bytes(Library library) {
        library.add("||(bytes, bytes) bytes", (Binary left, Binary right) -> {
            Texts.checkLength((long) left.bytes().length + right.bytes().length);
            return new Binary(Bytes.concat(left.bytes(), right.bytes()));
        });
        library.add("TO_HEX(bytes) text", (Binary bytes) -> Encodings.encode(bytes, "hex"));
        library.addByType(
                "TO_HEX(integer) text",
                types -> x -> types.get(0).kind() == DataType.Kind.BIGINT
                        ? Long.toHexString((Long) x[0])
                        : Integer.toHexString(((Long) x[0]).intValue()));
        library.add("ENCODE(bytes, text) text", Encodings::encode);
        library.add("DECODE(text, text) bytes", Encodings::decode);
        library.add(
                "SHA256(bytes) bytes",
                (Binary bytes) ->
                        new Binary(Hashing.sha256().hashBytes(bytes.bytes()).asBytes()));
    }

    private static void patterns(Library library) {
        library.addAny(
                "REGEXP_LIKE(subject, text, text?) boolean",
                x -> Regexes.finds((CharSequence) x[0], (String) x[1], optional(x, 2, "")));
        for (String operator : List.of("~", "~*", "!~", "!~*")) {
            String flags = operator.endsWith("*") ? "i" : "";
            library.add(
                    operator + "(subject, text) boolean",
                    (CharSequence text, String pattern) ->
                            Regexes.finds(text, pattern, flags) != operator.startsWith("!"));
        }
        library.addAny(
                "$SIMILAR_TO(subject, text, text?) boolean",
                x -> Regexes.isSimilar((CharSequence) x[0], (String) x[1], optional(x, 2, LikePattern.DEFAULT_ESCAPE)));
        library.addAny(
                "REGEXP_REPLACE(subject, text, text, text?) text",
                x -> Regexes.replace((CharSequence) x[0], (String) x[1], (String) x[2], optional(x, 3, "")));
        library.addAny(
                "REGEXP_EXTRACT(subject, text, integer?) text",
                x -> Regexes.extract((CharSequence) x[0], (String) x[1], optional(x, 2, 0L), 1).stream()
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
        library.addAny(
                "REGEXP_EXTRACT_ALL(subject, text, integer?) texts",
                x -> Regexes.extract((CharSequence) x[0], (String) x[1], optional(x, 2, 0L), Integer.MAX_VALUE));
        library.add(
                "REGEXP_COUNT(subject, text) integer",
                (CharSequence text, String pattern) ->
                        Regexes.extract(text, pattern, 0, Integer.MAX_VALUE).size());
        library.addAny(
                "REGEXP_MATCH(subject, text, text?) texts",
                x -> Regexes.groups((CharSequence) x[0], (String) x[1], optional(x, 2, "")));
        library.addAny(
                "REGEXP_SPLIT_TO_ARRAY(subject, text, text?) texts",
                x -> Regexes.split((CharSequence) x[0], (String) x[1], optional(x, 2, "")));
        library.alias("REGEXP_SPLIT_TO_ARRAY", "REGEXP_SPLIT");
    }
}
