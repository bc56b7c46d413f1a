package io.sluice.spark.client;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The gateway's session on the server, which is replaced when it has expired or the server has restarted. */
final class Sessions {
    /** With the usual 15, a server that is down would hold a query for ten minutes. These take about a second. */
    private static final int RETRIES = 3;

    private static final long SECONDS_TO_RELEASE = 2;

    /** The statements rely on these, whatever the cluster's defaults are. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.ansi.enabled", "true",
            "spark.sql.decimalOperations.allowPrecisionLoss", "false",
            "spark.sql.execution.arrow.compression.codec", "none",
            "spark.sql.session.timeZone", "UTC",
            "spark.sql.variable.substitute", "false");

    private final String url;
    private @Nullable SparkConnectClient current;

    Sessions(String url) {
        this.url = url;
    }

    String url() {
        return url;
    }

    /** A session that has just answered, and has the settings. */
    SparkConnectClient ready() {
        SparkConnectClient client = current();
        try {
            return configured(client);
        } catch (Exception failure) { // Scala throws checked exceptions that it does not declare.
            if (client.isSessionValid() && !String.valueOf(failure.getMessage()).contains("INVALID_HANDLE")) {
                throw failure;
            }
            discard(client);
            return configured(current());
        }
    }

    private static SparkConnectClient configured(SparkConnectClient client) {
        // After many failures, gRPC would wait for up to two minutes before it tries again.
        client.channel().resetConnectBackoff();
        ConfigRequest.Set.Builder settings = ConfigRequest.Set.newBuilder();
        SETTINGS.forEach((key, value) ->
                settings.addPairs(KeyValue.newBuilder().setKey(key).setValue(value)));
        client.config(ConfigRequest.Operation.newBuilder().setSet(settings).build());
        return client;
    }

    private synchronized SparkConnectClient current() {
        if (current == null) {
            RetryPolicy usual = RetryPolicy.defaultPolicy();
            current = SparkConnectClient.builder()
                    .userId("sluice")
                    .userAgent("Sluice")
                    .connectionString(url)
                    .allowArrowBatchChunking(false)
                    .retryPolicy(usual.copy(
                            Option.apply(RETRIES),
                            usual.initialBackoff(),
                            usual.maxBackoff(),
                            usual.backoffMultiplier(),
                            usual.jitter(),
                            usual.minJitterThreshold(),
                            usual.canRetry(),
                            usual.name(),
                            false,
                            Option.empty()))
                    .build();
        }
        return current;
    }

    private synchronized void discard(SparkConnectClient client) {
        if (client.equals(current)) {
            current = null;
            client.shutdown();
        }
    }

    /** The server forgets a session by itself in the end, so one that is slow to answer is not waited for. */
    synchronized void close() {
        SparkConnectClient client = current;
        if (client != null) {
            CompletableFuture.runAsync(client::releaseSession)
                    .exceptionally(failure -> null)
                    .completeOnTimeout(null, SECONDS_TO_RELEASE, TimeUnit.SECONDS)
                    .join();
            discard(client);
        }
    }
}
