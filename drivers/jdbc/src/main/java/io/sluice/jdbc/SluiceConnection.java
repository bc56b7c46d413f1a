package io.sluice.jdbc;

import com.google.protobuf.UnknownFieldSet;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/** A connection. Several threads may run statements on it at once. */
final class SluiceConnection extends StatementFactory implements Unwrappable {
    private static final String READ_ONLY = "default_transaction_read_only";

    final RemoteSession session;
    private final Options options;

    private volatile boolean autoCommit = true;
    private final AtomicBoolean wroteSinceCommit = new AtomicBoolean();
    private @Nullable SQLWarning warnings;
    private final Set<String> warned = new HashSet<>();

    SluiceConnection(Options options) throws SQLException {
        this.options = options;
        this.session = new RemoteSession(options);
    }

    String url() {
        return options.url;
    }

    /** The gateway's answer to a call of {@link DatabaseMetaData}. */
    ResultSet catalogCall(String call, @Nullable String... arguments) throws SQLException {
        List<Common.TypedValue> parameters = new ArrayList<>();
        for (String argument : arguments) {
            parameters.add(Parameters.encode(argument));
        }
        SluiceStatement statement = createStatement();
        statement.closeOnCompletion();
        return statement.requireRows(statement.run(
                call,
                parameters,
                UnknownFieldSet.newBuilder()
                        .mergeVarintField(Extensions.CATALOG_CALL, 1)
                        .build()));
    }

    @Override
    public SluiceStatement createStatement() throws SQLException {
        checkOpen();
        return new SluiceStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        checkOpen();
        return new SluicePreparedStatement(this, sql);
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new SluiceDatabaseMetaData(this);
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        checkOpen();
        return sql;
    }

    @Override
    public @Nullable String getSchema() throws SQLException {
        checkOpen();
        return session.setting(Property.SCHEMA);
    }

    @Override
    public void setSchema(@Nullable String schema) throws SQLException {
        checkOpen();
        if (schema == null || schema.isEmpty()) {
            throw Errors.invalid("The schema has no name");
        }
        session.sync(schema, new Call());
    }

    @Override
    public @Nullable String getCatalog() throws SQLException {
        checkOpen();
        return null;
    }

    /** JDBC asks a driver without catalogs to ignore this. */
    @Override
    public void setCatalog(String catalog) throws SQLException {
        checkOpen();
    }

    /** There are no transactions, but pools and frameworks set this and expect to read it back. */
    @Override
    public void setAutoCommit(boolean value) throws SQLException {
        checkOpen();
        autoCommit = value;
        if (value) {
            commit();
        }
    }

    void noteWrite() {
        if (!autoCommit) {
            wroteSinceCommit.set(true);
        }
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        checkOpen();
        return autoCommit;
    }

    @Override
    public void commit() throws SQLException {
        checkOpen();
        wroteSinceCommit.set(false);
    }

    /** It ends the transaction even when it fails, so that a pool can go on using the connection. */
    @Override
    public void rollback() throws SQLException {
        checkOpen();
        if (wroteSinceCommit.getAndSet(false)) {
            throw Errors.of("25000", Writes.NOT_UNDONE);
        }
    }

    @Override
    public void setReadOnly(boolean value) throws SQLException {
        if (value != isReadOnly()) {
            try (Statement statement = createStatement()) {
                statement.execute("SET " + READ_ONLY + (value ? " = 'on'" : " = 'off'"));
            }
        }
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        checkOpen();
        String setting = session.setting(READ_ONLY);
        return "on".equalsIgnoreCase(setting) || "true".equalsIgnoreCase(setting);
    }

    /** Decides whether records of other programs' open and aborted transactions are read. */
    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        if (level == getTransactionIsolation() || level == TRANSACTION_NONE) {
            return;
        }
        if (level != TRANSACTION_READ_COMMITTED && level != TRANSACTION_READ_UNCOMMITTED) {
            throw Errors.unsupported("An isolation level above read committed");
        }
        try (Statement statement = createStatement()) {
            statement.execute(
                    level == TRANSACTION_READ_COMMITTED
                            ? "SET isolation = 'read_committed'"
                            : "SET isolation = 'read_uncommitted'");
        }
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        checkOpen();
        return "read_uncommitted".equalsIgnoreCase(session.setting(Property.ISOLATION))
                ? TRANSACTION_READ_UNCOMMITTED
                : TRANSACTION_READ_COMMITTED;
    }

    /** Asks the gateway. */
    @Override
    public boolean isValid(int seconds) throws SQLException {
        Call call = new Call(Call.millis(Errors.requireNotNegative(seconds, "The timeout")));
        try {
            checkOpen();
            session.sync("", call);
            return true;
        } catch (SQLException unreachable) {
            return false;
        }
    }

    @Override
    public void setNetworkTimeout(@Nullable Executor executor, int millis) throws SQLException {
        checkOpen();
        session.transport.setTimeoutMillis(Errors.requireNotNegative(millis, "The timeout"));
    }

    @Override
    public int getNetworkTimeout() throws SQLException {
        checkOpen();
        return session.transport.timeoutMillis();
    }

    @Override
    public void close() {
        session.close(Runnable::run);
    }

    @Override
    public void abort(@Nullable Executor executor) throws SQLException {
        if (executor == null) {
            throw Errors.invalid("The executor is null");
        }
        session.close(executor);
    }

    @Override
    public boolean isClosed() {
        return session.isClosed();
    }

    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw Errors.connectionClosed();
        }
    }

    @Override
    synchronized void warn(String message) {
        if (warned.add(message)) {
            warnings = Errors.chain(warnings, message);
        }
    }

    @Override
    public synchronized @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return warnings;
    }

    @Override
    public synchronized void clearWarnings() throws SQLException {
        checkOpen();
        warnings = null;
        warned.clear();
    }

    @Override
    public Map<String, Class<?>> getTypeMap() {
        return new HashMap<>();
    }

    @Override
    public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
        Errors.requireNoTypeMap(types);
    }

    /** JDBC asks for a warning where a driver does not know the name. */
    @Override
    public void setClientInfo(String name, @Nullable String value) {
        warn("The gateway keeps no client information, such as " + name);
    }

    @Override
    public void setClientInfo(Properties properties) {
        properties.stringPropertyNames().forEach(name -> setClientInfo(name, properties.getProperty(name)));
    }

    @Override
    public @Nullable String getClientInfo(String name) {
        return null;
    }

    @Override
    public Properties getClientInfo() {
        return new Properties();
    }
}
