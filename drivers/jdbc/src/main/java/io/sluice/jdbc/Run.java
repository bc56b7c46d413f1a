package io.sluice.jdbc;

import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A statement's latest run. Any thread may call these. */
interface Run {
    Progress progress();

    @Nullable SQLWarning warnings();

    void clearWarnings();

    void cancel();

    void close();
}
