package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for a schema registry, on loopback. It answers the calls of Confluent's published REST API that read a
 * schema. Schemas are registered from Java, and are not checked.
 */
public final class RegistrySandbox implements AutoCloseable {
    public enum Type {
        AVRO,
        PROTOBUF,
        JSON
    }

    /** Its name is a type's full name in Avro, the path of an import in Protobuf, or a $ref in JSON Schema. */
    public record Reference(String name, String subject, int version) {}

    private record Schema(Type type, String text, List<Reference> references) {}

    private record Answer(int status, String body) {}

    private static final Pattern BY_ID = Pattern.compile("/schemas/ids/(\\d{1,10})");
    private static final Pattern BY_VERSION = Pattern.compile("/subjects/([^/]+)/versions/(latest|-1|\\d{1,9})");

    private final HttpServer server;
    private final List<Schema> schemas = new ArrayList<>();
    private final Map<String, List<Integer>> subjects = new HashMap<>();
    private @Nullable String authorization;
    private int outage;
    private int requests;

    private RegistrySandbox(HttpServer server) {
        this.server = server;
    }

    public static RegistrySandbox start() {
        return start(null);
    }

    /** With a context, serves TLS and asks every client for a certificate. */
    public static RegistrySandbox start(@Nullable SSLContext tls) {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            RegistrySandbox registry =
                    new RegistrySandbox(tls == null ? HttpServer.create(address, 0) : secure(address, tls));
            registry.server.createContext("/", registry::handle);
            registry.server.start();
            return registry;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static HttpServer secure(InetSocketAddress address, SSLContext tls) throws IOException {
        HttpsServer server = HttpsServer.create(address, 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters settings = tls.getDefaultSSLParameters();
                settings.setNeedClientAuth(true);
                parameters.setSSLParameters(settings);
            }
        });
        return server;
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** Adds a version to the subject, and returns the schema's id. Equal schemas share one. */
    public synchronized int register(String subject, Type type, String text, Reference... references) {
        Schema schema = new Schema(type, text, List.of(references));
        if (!schemas.contains(schema)) {
            schemas.add(schema);
        }
        int id = schemas.indexOf(schema) + 1;
        List<Integer> versions = subjects.computeIfAbsent(subject, name -> new ArrayList<>());
        if (!versions.contains(id)) {
            versions.add(id);
        }
        return id;
    }

    /** A record as a registry's serializer writes it. For Protobuf, the payload starts with the message's indexes. */
    public static byte[] frame(int id, byte[] payload) {
        return ByteBuffer.allocate(1 + Integer.BYTES + payload.length)
                .put((byte) 0)
                .putInt(id)
                .put(payload)
                .array();
    }

    /** Refuses requests whose Authorization header is not this one. */
    public synchronized void require(String header) {
        authorization = header;
    }

    /** Answers every request with this HTTP status, or as usual again for 0. */
    public synchronized void failWith(int status) {
        outage = status;
    }

    public synchronized int requests() {
        return requests;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            byte[] body = answer.body.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(answer.status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private synchronized Answer answer(HttpExchange exchange) {
        requests++;
        if (outage != 0) {
            return error(outage, outage, "Unavailable");
        }
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            return error(401, 401, "Unauthorized");
        }
        if (!exchange.getRequestMethod().equals("GET")) {
            return error(405, 405, "Method not allowed");
        }
        String path = exchange.getRequestURI().getRawPath();
        Matcher byId = BY_ID.matcher(path);
        if (byId.matches()) {
            long id = Long.parseLong(byId.group(1));
            return id < 1 || id > schemas.size()
                    ? error(404, 40403, "Schema not found")
                    : new Answer(200, "{" + members((int) id) + "}");
        }
        Matcher byVersion = BY_VERSION.matcher(path);
        if (byVersion.matches()) {
            return version(URLDecoder.decode(byVersion.group(1), UTF_8), byVersion.group(2));
        }
        return path.equals("/schemas/types")
                ? new Answer(200, "[\"JSON\",\"PROTOBUF\",\"AVRO\"]")
                : error(404, 404, "HTTP 404 Not Found");
    }

    private Answer version(String subject, String name) {
        List<Integer> versions = subjects.get(subject);
        if (versions == null) {
            return error(404, 40401, "Subject not found");
        }
        int version = name.matches("\\d+") ? Integer.parseInt(name) : versions.size();
        if (version < 1 || version > versions.size()) {
            return error(404, 40402, "Version not found");
        }
        int id = versions.get(version - 1);
        return new Answer(
                200,
                "{\"subject\":%s,\"version\":%d,\"id\":%d,%s}".formatted(quote(subject), version, id, members(id)));
    }

    /** The API leaves out the type of an Avro schema, and an empty list of references. */
    private String members(int id) {
        Schema schema = schemas.get(id - 1);
        String references = schema.references.stream()
                .map(reference -> "{\"name\":%s,\"subject\":%s,\"version\":%d}"
                        .formatted(quote(reference.name), quote(reference.subject), reference.version))
                .collect(Collectors.joining(","));
        return (schema.type == Type.AVRO ? "" : "\"schemaType\":\"" + schema.type + "\",")
                + (references.isEmpty() ? "" : "\"references\":[" + references + "],")
                + "\"schema\":" + quote(schema.text);
    }

    private static Answer error(int status, int code, String message) {
        return new Answer(status, "{\"error_code\":%d,\"message\":%s}".formatted(code, quote(message)));
    }

    private static String quote(String text) {
        return text.chars()
                .mapToObj(unit -> unit < ' ' || unit > '~' || unit == '"' || unit == '\\'
                        ? "\\u%04x".formatted(unit)
                        : Character.toString(unit))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
