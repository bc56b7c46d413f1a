package io.sluice.engine.library;

import io.sluice.engine.function.JsonPath;
import io.sluice.engine.function.JsonText;
import io.sluice.engine.function.JsonWriter;
import java.util.List;

/** JSON, which is held as text. */
final class JsonFunctions {
    private JsonFunctions() {}

    static void addTo(Library library) {
        library.add("JSON(text, text) text", JsonText::field);
        library.add("JSONS(text, text) text", JsonText::fieldOfEach);
        library.add(
                "JSON_VALUE(text, text) text",
                (String json, String path) -> JsonPath.of(path).value(json));
        library.add(
                "JSON_QUERY(text, text) text",
                (String json, String path) -> JsonPath.of(path).query(json));
        library.add(
                "$JSON_QUERY_ALL(text, text) text",
                (String json, String path) -> JsonPath.of(path).all(json));
        library.add(
                "JSON_EXISTS(text, text) boolean",
                (String json, String path) -> JsonPath.of(path).exists(json));
        for (String step : List.of("text", "integer")) {
            library.add("->(text, " + step + ") text", JsonText::child);
            library.add("->>(text, " + step + ") text", JsonText::childText);
        }
        library.addAny("JSON_EXTRACT_PATH_TEXT(text, printed...) text", JsonText::descendantText);
        library.add("JSON_TYPEOF(text) text", JsonText::type);
        library.add(
                "JSON_ARRAY_LENGTH(text) integer",
                (String json) -> JsonText.elements(json).size());
        library.add("JSON_ELEMENTS(text) texts", JsonText::elements);
        library.add("JSON_KEYS(text) texts", JsonText::keys);
        library.add("$AS_JSON(text) text", JsonText::checked);
        library.add("$TRY_JSON(text) text", (String json) -> JsonText.is(json, "VALUE") ? json : null);
        library.add("$IS_JSON(text, text) boolean", JsonText::is);
        library.addByType("TO_JSON(element) text", types -> x -> JsonWriter.write(x[0], types.get(0)));
        library.addTakingNulls("$JSON_ARRAY(boolean, text?...) text", JsonWriter::array);
        library.addTakingNulls("$JSON_OBJECT(boolean, printed?...) text", JsonWriter::object);
    }
}
