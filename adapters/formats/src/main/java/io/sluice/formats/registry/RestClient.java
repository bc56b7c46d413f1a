package io.sluice.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Asks a registry over HTTP. It follows no redirect, and quotes no answer, since either could give away credentials. */
final class RestClient {
    private static final int MAX_ANSWER_BYTES = 16 << 20;
    private static final int FIRST_NOT_FOUND_CODE = 40401;
    private static final int LAST_NOT_FOUND_CODE = 40403;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final RegistrySettings settings;
    private final Duration timeout;
    private final Supplier<HttpClient> client;
    private final List<String> addresses;
    private volatile int preferred;

    RestClient(RegistrySettings settings, Duration timeout) {
        this.settings = settings;
        this.timeout = timeout;
        this.addresses = settings.addresses();
        this.client = Suppliers.memoize(() -> HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .sslContext(Tls.context(settings))
                .build());
    }

    /** Empty only if the registry itself says that there is no such subject, version or schema. */
    Optional<JsonNode> get(String path) {
        int first = preferred;
        for (int attempt = 0; ; attempt++) {
            int index = (first + attempt) % addresses.size();
            try {
                Optional<JsonNode> answer = get(addresses.get(index), path);
                preferred = index;
                return answer;
            } catch (SluiceException failure) {
                if (failure.code() != ErrorCode.SOURCE_UNAVAILABLE || attempt == addresses.size() - 1) {
                    throw failure;
                }
            }
        }
    }

    private Optional<JsonNode> get(String address, String path) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int status = send(address, path, body);
        if (status == 401 || status == 403) {
            throw new SluiceException(
                    ErrorCode.SOURCE_REFUSED,
                    "The schema registry at %s refused GET %s with HTTP %d. Check the user and password, or the token, under schema-registry"
                            .formatted(address, path, status));
        }
        JsonNode answer = parse(body.toByteArray());
        int code = answer.path("error_code").asInt();
        if (status == 404 && code >= FIRST_NOT_FOUND_CODE && code <= LAST_NOT_FOUND_CODE) {
            return Optional.empty();
        }
        if (status != 200 || !answer.isContainerNode()) {
            throw unavailable(
                    address,
                    "it answered GET %s with %s".formatted(path, status == 200 ? "no JSON" : "HTTP " + status));
        }
        return Optional.of(answer);
    }

    private int send(String address, String path, ByteArrayOutputStream body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (settings.token() != null) {
            request.header("Authorization", "Bearer " + settings.token());
        } else if (settings.user() != null) {
            byte[] pair = (settings.user() + ":" + settings.password()).getBytes(UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
        }
        CompletableFuture<HttpResponse<Void>> response = client.get()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> {
                    if (body.size() <= MAX_ANSWER_BYTES) {
                        part.ifPresent(body::writeBytes);
                    }
                }));
        try {
            int status = response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            if (body.size() > MAX_ANSWER_BYTES) {
                throw unavailable(address, "its answer is larger than the limit of 16 MB");
            }
            return status;
        } catch (TimeoutException late) {
            throw unavailable(address, "no answer came within " + timeout.toMillis() + " ms");
        } catch (ExecutionException failure) {
            throw unavailable(address, reasonOf(failure));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SluiceException(ErrorCode.CANCELLED, "Stopped waiting for the schema registry", interrupted);
        } finally {
            response.cancel(true);
        }
    }

    private static String reasonOf(ExecutionException failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SSLException) {
                return "TLS failed (" + cause.getMessage() + "). Check trust-store and key-store";
            }
            if (cause instanceof ConnectException) {
                return "its host is unknown, or refused the connection";
            }
        }
        return "the connection broke, or it does not speak this url's protocol";
    }

    private static JsonNode parse(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    private static SluiceException unavailable(String address, String reason) {
        return new SluiceException(
                ErrorCode.SOURCE_UNAVAILABLE, "Cannot use the schema registry at " + address + ": " + reason);
    }
}
