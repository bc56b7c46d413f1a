package io.sluice.engine.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.AccessPolicy.Name;

/** A definition as its store has it: a key and a value, each one line of JSON. */
final class DefinedFormat {
    private static final int VERSION = 1;

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private DefinedFormat() {}

    static String key(Name name) {
        return JSON.createArrayNode().add(name.schema()).add(name.table()).toString();
    }

    static String value(Defined defined) {
        ObjectNode value = JSON.createObjectNode().put("format", VERSION);
        value.set("definition", JSON.valueToTree(defined));
        return value.toString();
    }

    /** An error does not quote the entry, since any user can get it. */
    static Defined read(String key, String value) {
        try {
            JsonNode tree = JSON.readTree(value);
            int version = tree.path("format").asInt();
            if (version > VERSION) {
                throw new SluiceException(
                        ErrorCode.INVALID_CONFIGURATION,
                        "A stored definition has format " + version + ", and this Sluice reads format " + VERSION
                                + ". Run a newer Sluice. Nothing was changed");
            }
            Defined defined = version == VERSION ? JSON.treeToValue(tree.path("definition"), Defined.class) : null;
            if (defined == null || !key(defined.name()).equals(key)) {
                throw damaged();
            }
            return defined;
        } catch (JsonProcessingException | IllegalArgumentException quotesTheEntry) {
            throw damaged();
        }
    }

    private static SluiceException damaged() {
        return new SluiceException(
                ErrorCode.INVALID_CONFIGURATION,
                "The store of definitions holds an entry that is no definition. Remove it, or restore a backup. Nothing was changed");
    }
}
