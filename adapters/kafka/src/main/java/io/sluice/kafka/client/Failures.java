package io.sluice.kafka.client;

import com.google.common.base.Throwables;
import io.sluice.api.ErrorCode;
import io.sluice.api.Secrets;
import io.sluice.api.SluiceException;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Words the failures of the Kafka clients for users. */
final class Failures {
    private final ClientSettings settings;

    Failures(ClientSettings settings) {
        this.settings = settings;
    }

    /** @param action what failed, as in "cannot read topic 'orders'" without the "cannot" */
    SluiceException of(Throwable thrown, String action) {
        Throwable cause =
                thrown instanceof ExecutionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof SluiceException known) {
            return known;
        }
        String prefix = "Cannot " + action + ": ";
        if (cause instanceof InterruptedException || cause instanceof InterruptException) {
            Thread.currentThread().interrupt();
            return new SluiceException(ErrorCode.CANCELLED, "The query was cancelled", cause);
        }
        if (cause instanceof UnknownTopicOrPartitionException) {
            return new SluiceException(ErrorCode.UNKNOWN_TABLE, prefix + settings + " has no such topic", cause);
        }
        if (cause instanceof TopicAuthorizationException) {
            return refusal(prefix + "Sluice's Kafka user needs the ACLs Describe and Read on the topic", cause);
        }
        if (cause instanceof AuthorizationException) {
            return refusal(prefix + "Sluice's Kafka user lacks an ACL (" + cause.getMessage() + ")", cause);
        }
        if (cause instanceof AuthenticationException) {
            return refusal(prefix + "authentication with " + settings + " failed (" + rootMessage(cause) + ")", cause);
        }
        String problem = cause instanceof TimeoutException
                ? " did not answer within %d ms. Is it running, and are the security properties right? %s says more"
                        .formatted(settings.timeout().toMillis(), checkCommand())
                : " failed (" + rootMessage(cause) + ")";
        return new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, prefix + settings + problem, cause);
    }

    /** The flag takes no properties, so a cluster that needs some is checked through the file that has them. */
    private String checkCommand() {
        return settings.properties().isEmpty()
                ? "'./sluice check --kafka " + settings.bootstrapServers().replace(" ", "") + "'"
                : "'./sluice check --config FILE', with the gateway's file,";
    }

    SluiceException ofSetUp(RuntimeException thrown) {
        // The JAAS parser quotes the text that it trips over, which can be a password.
        boolean inJaas = Throwables.getCausalChain(thrown).stream()
                .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
        return new SluiceException(
                ErrorCode.INVALID_CONFIGURATION,
                "Cannot set up a client for " + settings + ": "
                        + (inJaas ? "sasl.jaas.config is not valid JAAS syntax" : rootMessage(thrown)),
                inJaas ? null : thrown);
    }

    private static SluiceException refusal(String message, Throwable cause) {
        return new SluiceException(ErrorCode.SOURCE_REFUSED, message, cause);
    }

    String rootMessage(Throwable thrown) {
        Throwable root = Throwables.getRootCause(thrown);
        String message = root.getMessage() == null ? root.toString() : root.getMessage();
        // Any property can come from the environment, or hold a password by mistake.
        return Secrets.hide(
                settings.secrets(),
                message.replaceFirst("(?s)^Invalid value .* for configuration ", "Invalid value for configuration "));
    }
}
