package io.sluice.hbase.client;

import com.google.common.base.Throwables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.security.sasl.SaslException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/** Puts the client's exceptions, which run to pages of retries and remote stack traces, into one sentence. */
record Failures(String schema, String address) {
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
        String cause =
                failure instanceof TimeoutException ? "it did not answer within the timeout" : firstLine(failure);
        return new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, cluster + " is not available: " + cause, failure);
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
