package io.sluice.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.formats.Format;
import io.sluice.formats.avro.AvroFraming;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.protobuf.ProtobufFraming;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.SchemaFormat;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The schemas of one registry, by id. They never change, so each is fetched once. Safe for many threads. */
public final class SchemaRegistry {
    private static final int MAX_REFERENCES = 1000;
    private static final long CACHED_CHARACTERS = 32L << 20;
    private static final Duration MISSING_LIFE = Duration.ofSeconds(5);

    /**
     * @param framing null for JSON Schema, whose records need no schema to be read
     * @param examples for JSON Schema, records that have every property
     * @param rules for JSON Schema, what a record that is written must follow
     */
    record Registered(
            int id, @Nullable Framing framing, List<byte[]> examples, Supplier<JsonSchemaRules> rules, int characters) {
        byte[] header() {
            return Bytes.concat(new byte[1], Ints.toByteArray(id));
        }
    }

    private final RestClient client;
    private final Cache<Integer, Registered> schemas = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARACTERS)
            .weigher((Integer id, Registered schema) -> schema.characters)
            .build();
    private final Cache<Integer, Boolean> missing = Caffeine.newBuilder()
            .expireAfterWrite(MISSING_LIFE)
            .maximumSize(10_000)
            .build();

    /** Makes no call yet. */
    public SchemaRegistry(RegistrySettings settings, Duration timeout) {
        client = new RestClient(settings, timeout);
    }

    /** What is wrong with the registry, if anything. */
    public List<String> check() {
        try {
            var unused = client.get("/schemas/types");
            return List.of();
        } catch (SluiceException failure) {
            return List.of(String.valueOf(failure.getMessage()));
        }
    }

    /** Empty if the registry has no such schema. A registry that cannot say throws. */
    Optional<Registered> find(int id) {
        Registered known = schemas.getIfPresent(id);
        if (known != null || id <= 0 || missing.getIfPresent(id) != null) {
            return Optional.ofNullable(known);
        }
        // No lock is held while fetching, so a registry that is down costs each query one timeout and no more.
        Optional<Registered> fetched = client.get("/schemas/ids/" + id).map(answer -> parse(id, answer));
        if (fetched.isEmpty()) {
            missing.put(id, true);
        }
        return fetched.map(schema -> schemas.get(id, key -> schema));
    }

    /** The format of a topic that has no records yet, from its subject's latest version if there is one. */
    public Optional<Format> formatOf(String subject, List<Column> declared) {
        return findLatest(subject).map(latest -> {
            if (latest.framing == null) {
                Format json = declared.isEmpty() ? JsonFormat.inferred() : JsonFormat.declared(declared);
                return new RegistryJsonFormat(this, json).learn(List.of(latest.header()));
            }
            return new SchemaFormat(new RegistryFraming(this), declared, false)
                    .learn(latest.framing.targets(List.of()).stream()
                            .limit(1)
                            .map(target ->
                                    target.after(latest.header()).header().bytes())
                            .toList());
        });
    }

    /** The subject's latest version as of now, which must be of the kind that the table reads. */
    Registered latest(String subject, Detection.Encoding encoding) {
        Registered latest = findLatest(subject)
                .orElseThrow(
                        () -> new SluiceException(
                                ErrorCode.UNKNOWN_OBJECT,
                                "The schema registry has no version of the subject " + subject
                                        + ". Sluice writes with its latest version and never registers one, so register the schema there first"));
        if ((latest.framing == null) != (encoding == Detection.Encoding.JSON)) {
            throw unusable(
                    latest.id,
                    "it is the latest version of " + subject + ", but the table's records have another format");
        }
        return latest;
    }

    private Optional<Registered> findLatest(String subject) {
        return client.get(versionsOf(subject) + "latest").map(version -> {
            int id = version.path("id").asInt();
            missing.invalidate(id);
            return find(id).orElseThrow(
                            () -> unusable(id, "it is the latest version of " + subject + ", but is missing"));
        });
    }

    private static String versionsOf(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions/";
    }

    private Registered parse(int id, JsonNode answer) {
        Map<String, String> references = new LinkedHashMap<>();
        addReferences(id, answer, references, new HashSet<>());
        String text = answer.path("schema").asText();
        String type = answer.path("schemaType").asText("AVRO");
        int size = text.length()
                + references.values().stream().mapToInt(String::length).sum();
        try {
            Function<String, Optional<String>> referenced = name -> Optional.ofNullable(references.get(name));
            Framing framing =
                    switch (type) {
                        case "AVRO" -> new AvroFraming(id, text, new LinkedHashSet<>(references.values()));
                        case "PROTOBUF" -> new ProtobufFraming(id, text, referenced);
                        case "JSON" -> null;
                        default -> throw new IllegalArgumentException("its type is not Avro, Protobuf or JSON Schema");
                    };
            return new Registered(
                    id,
                    framing,
                    framing == null ? JsonExamples.of(text, referenced) : List.of(),
                    Suppliers.memoize(() -> new JsonSchemaRules(text, referenced)),
                    size);
        } catch (RuntimeException invalid) {
            throw unusable(id, String.valueOf(invalid.getMessage()));
        } catch (StackOverflowError tooDeep) {
            throw unusable(id, "it is nested too deeply");
        }
    }

    /** Adds each referenced schema after those that it refers to. */
    private void addReferences(int id, JsonNode schema, Map<String, String> texts, Set<String> seen) {
        for (JsonNode reference : schema.path("references")) {
            String name = reference.path("name").asText();
            String subject = reference.path("subject").asText();
            int version = reference.path("version").asInt();
            if (!seen.add(name)) {
                continue;
            }
            if (seen.size() > MAX_REFERENCES) {
                throw unusable(id, "it has more than " + MAX_REFERENCES + " references");
            }
            // Old records still need a version that has been deleted.
            JsonNode referenced = client.get(versionsOf(subject) + version + "?deleted=true")
                    .orElseThrow(() -> unusable(
                            id,
                            "it refers to version %d of the subject %s, which is missing".formatted(version, subject)));
            addReferences(id, referenced, texts, seen);
            texts.put(name, referenced.path("schema").asText());
        }
    }

    private static SluiceException unusable(int id, String reason) {
        return new SluiceException(ErrorCode.NOT_SUPPORTED, "Cannot use the registry's schema " + id + ": " + reason);
    }
}
