package io.sluice.hbase.client;

import com.google.common.base.Throwables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.sasl.SaslException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.hadoop.hbase.ipc.CallTimeoutException;
import org.apache.hadoop.hbase.ipc.FailedServerException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/** Puts the client's exceptions, which run to pages of retries and remote stack traces, into one sentence. */
record Failures(String schema, String address) {
    private static final Pattern CALLED_SERVER = Pattern.compile("Call to address=([^\\s,]+)");

    static SluiceException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new SluiceException(ErrorCode.CANCELLED, "The query was stopped while it waited for HBase", cause);
    }

    static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return Throwables.getCausalChain(failure).stream().anyMatch(type::isInstance);
    }

    SluiceException explain(Throwable failure, @Nullable TableName table) {
        String subject = "The HBase table " + table + " of the schema " + schema;
        if (table != null && causedBy(failure, TableNotFoundException.class)) {
            return new SluiceException(ErrorCode.UNKNOWN_TABLE, subject + " does not exist", failure);
        }
        if (table != null && causedBy(failure, TableNotEnabledException.class)) {
            return new SluiceException(
                    ErrorCode.SOURCE_UNAVAILABLE, subject + " is disabled. Enable it to query it.", failure);
        }
        if (causedBy(failure, NoSuchColumnFamilyException.class)) {
            return new SluiceException(
                    ErrorCode.UNKNOWN_COLUMN, subject + " no longer has a column family that the query reads", failure);
        }
        if (causedBy(failure, RowTooBigException.class)) {
            return new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    subject + " has a row above hbase.table.max.rowsize. Read it through " + schema + ".cells.",
                    failure);
        }
        String cluster = "HBase (schema " + schema + ", " + address + ")";
        if (causedBy(failure, AccessDeniedException.class) || causedBy(failure, SaslException.class)) {
            return new SluiceException(
                    ErrorCode.SOURCE_REFUSED, cluster + " refused access: " + firstLine(failure), failure);
        }
        return new SluiceException(
                ErrorCode.SOURCE_UNAVAILABLE, cluster + " is not available: " + outage(failure), failure);
    }

    /** One server of many can be the cause, and the root of the failure does not say which. */
    private static String outage(Throwable failure) {
        if (failure instanceof TimeoutException) {
            return "it did not answer within the timeout";
        }
        String server = Throwables.getCausalChain(failure).stream()
                .map(cause -> CALLED_SERVER.matcher(String.valueOf(cause.getMessage())))
                .filter(Matcher::lookingAt)
                .map(call -> "its server at " + call.group(1))
                .findFirst()
                .orElse("one of its servers");
        if (causedBy(failure, CallTimeoutException.class)) {
            return server + " did not answer within the timeout";
        }
        if (causedBy(failure, ConnectException.class) || causedBy(failure, FailedServerException.class)) {
            return server + " takes no connections. If it has died, try again when HBase has moved its work to another";
        }
        return firstLine(failure);
    }

    static String firstLine(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        Throwable root = chain.get(chain.size() - 1);
        String message = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        if (message.startsWith("KeeperErrorCode = NoNode")) {
            return "ZooKeeper has no HBase under that parent (" + message + ")";
        }
        if (root instanceof ConnectionClosedException) {
            return "a server closed the connection, as one does when it stops or when it needs a Kerberos login";
        }
        return message.startsWith("KeeperErrorCode = ConnectionLoss")
                ? "ZooKeeper cannot be reached"
                : message.lines().findFirst().orElse(message);
    }
}
