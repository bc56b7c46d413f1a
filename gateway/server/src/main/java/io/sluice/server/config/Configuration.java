package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.auth.AuthSettings;
import io.sluice.auth.Watched;
import io.sluice.auth.tls.ServerTls;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.Catalog;
import io.sluice.engine.DefinitionStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The whole configuration.
 *
 * @param defaultSchema null for the first schema
 * @param schemas in the order of the file
 * @param auth null where nobody logs in, and everyone may do everything
 * @param definitions null to keep what SQL defines in the data directory
 * @param replicas null for a gateway that stands alone
 */
public record Configuration(
        ServerSettings server,
        EngineSettings engine,
        @Nullable String defaultSchema,
        Map<String, SchemaSettings<?>> schemas,
        @Nullable AuthSettings auth,
        @Nullable DefinitionSettings definitions,
        @Nullable ReplicaSettings replicas,
        LogSettings logs,
        MetricsSettings metrics) {
    private static final Path DATA_DIRECTORY = Path.of("data");

    public Configuration(
            @Nullable ServerSettings server,
            @Nullable EngineSettings engine,
            @Nullable String defaultSchema,
            @Nullable Map<String, SchemaSettings<?>> schemas,
            @Nullable AuthSettings auth,
            @Nullable DefinitionSettings definitions,
            @Nullable ReplicaSettings replicas,
            @Nullable LogSettings logs,
            @Nullable MetricsSettings metrics) {
        this.logs = requireNonNullElse(logs, LogSettings.DEFAULT);
        this.metrics = requireNonNullElse(metrics, MetricsSettings.DEFAULT);
        this.definitions = definitions;
        this.replicas = replicas;
        this.auth = auth;
        this.server = requireNonNullElse(server, ServerSettings.DEFAULT);
        this.engine = requireNonNullElse(engine, EngineSettings.DEFAULT);
        Mounts mounts = Mounts.of(requireNonNullElse(schemas, Map.of()), defaultSchema);
        this.defaultSchema = mounts.defaultSchema();
        this.schemas = mounts.schemas();
        checkArgument(
                definitions == null || this.schemas.containsKey(definitions.schema()),
                "definitions.schema must be one of the schemas: %s",
                String.join(", ", this.schemas.keySet()));
        checkArgument(
                auth == null || auth.clientCertificates() == null || this.server.tls() != null,
                "auth.client-certificates needs server.tls, because the gateway sees a certificate only in its own handshake");
        checkArgument(
                this.schemas.keySet().stream().noneMatch(Catalog::isBuiltIn),
                "the schema names system and information_schema are Sluice's own, so choose another");
        checkArgument(
                this.defaultSchema == null
                        || Catalog.isBuiltIn(this.defaultSchema)
                        || this.schemas.containsKey(this.defaultSchema),
                "default-schema must be one of the schemas: %s",
                String.join(", ", this.schemas.keySet()));
    }

    public static Configuration read(Path file, Map<String, String> environment) {
        String text;
        try {
            text = Files.readString(file);
        } catch (IOException failure) {
            throw Watched.unreadable(file, failure);
        }
        return parse(file, text, environment);
    }

    /** Reads text as if it were in the file, which errors name and relative paths start at. */
    public static Configuration parse(Path file, String text, Map<String, String> environment) {
        Entry root = Entry.parse(file.toString(), text);
        Entry auth = root.fields().get("auth");
        if (auth != null && auth.isNull()) {
            throw auth.error(
                    "the section is empty, which would let everyone in. Indent its keys under it, or remove it.");
        }
        Path directory = file.toAbsolutePath().resolveSibling("");
        Configuration read = new Binder(directory, environment).bind(root, Configuration.class);
        return read.server.dataDir() == null ? read.withDataDir(directory.resolve(DATA_DIRECTORY)) : read;
    }

    /** The schemas {@code kafka}, {@code hbase}, {@code files} and a model's, each only if it is given. */
    public static Configuration ofFlags(
            @Nullable String kafka,
            @Nullable String registry,
            @Nullable String hbase,
            @Nullable Path files,
            @Nullable Path model) {
        return ofFlags(kafka, registry, hbase, files, model, false);
    }

    /** Only {@code kafka} and {@code hbase} can be writable. */
    public static Configuration ofFlags(
            @Nullable String kafka,
            @Nullable String registry,
            @Nullable String hbase,
            @Nullable Path files,
            @Nullable Path model,
            boolean writable) {
        Map<String, Object> schemas = new LinkedHashMap<>();
        if (kafka != null) {
            Map<String, Object> keys =
                    new LinkedHashMap<>(Map.of("type", "kafka", "bootstrap-servers", kafka, "writable", writable));
            if (registry != null) {
                keys.put("schema-registry", Map.of("url", registry));
            }
            schemas.put("kafka", keys);
        }
        if (hbase != null) {
            schemas.put("hbase", Map.of("type", "hbase", "zookeeper", hbase, "writable", writable));
        }
        if (files != null) {
            schemas.put("files", Map.of("type", "files", "directory", files.toString()));
        }
        if (model != null) {
            schemas.put("model", Map.of("type", "calcite-model", "model", model.toString()));
        }
        return ofSchemas("the command line", Path.of(""), schemas, Map.of());
    }

    /** Reads the entries of {@code schemas} as if they were in a file in the directory. Errors name their origin. */
    public static Configuration ofSchemas(
            String origin, Path directory, Map<String, ?> schemas, Map<String, String> environment) {
        return new Binder(directory.toAbsolutePath(), environment)
                .bind(Entry.of(origin, Map.of("schemas", schemas)), Configuration.class);
    }

    /** Binds the entry of a table that another gateway has sent. */
    public static <T> T bindTable(Map<String, Object> entry, Class<T> type) {
        return Binder.ofGateway(entry, type);
    }

    /** Reads the files of {@code server.tls}, if it is given. */
    public @Nullable ServerTls readTls() {
        AuthSettings.ClientCertificates clients = auth == null ? null : auth.clientCertificates();
        return server.tls() == null
                ? null
                : new ServerTls(server.tls(), clients == null ? null : clients.trustedCertificates());
    }

    public Configuration withPostgresPort(String port) {
        return new Configuration(
                server.withPostgresPort(port),
                engine,
                defaultSchema,
                schemas,
                auth,
                definitions,
                replicas,
                logs,
                metrics);
    }

    public Configuration withDataDir(Path directory) {
        return new Configuration(
                server.withDataDir(directory),
                engine,
                defaultSchema,
                schemas,
                auth,
                definitions,
                replicas,
                logs,
                metrics);
    }

    /** Where what SQL defines is kept, given the sources of {@link #schemas}. */
    public DefinitionStorage definitionStorage(Map<String, Source> sources) {
        if (definitions == null && replicas != null) {
            return new DefinitionStorage(new NoSharedDefinitions(), null, Binder::ofStatement);
        }
        if (definitions == null) {
            return DefinitionStorage.in(requireNonNullElse(server.dataDir(), DATA_DIRECTORY), Binder::ofStatement);
        }
        return new DefinitionStorage(
                Objects.requireNonNull(sources.get(definitions.schema()))
                        .definitionStore(definitions.topic())
                        .orElseThrow(() -> new SluiceException(
                                ErrorCode.INVALID_CONFIGURATION, "definitions.schema must be a Kafka schema")),
                new AccessPolicy.Name(definitions.schema(), definitions.topic()),
                Binder::ofStatement);
    }

    public Configuration withPort(int port) {
        return new Configuration(
                server.withPort(port), engine, defaultSchema, schemas, auth, definitions, replicas, logs, metrics);
    }
}
