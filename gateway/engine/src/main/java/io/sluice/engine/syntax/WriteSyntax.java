package io.sluice.engine.syntax;

import io.sluice.api.write.WriteKind;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that writes rows, as it was typed. */
public sealed interface WriteSyntax {
    WriteKind kind();

    SqlIdentifier table();

    List<SqlIdentifier> columns();

    /** INSERT or UPSERT. It has no columns if the statement lists none. */
    record Insert(WriteKind kind, SqlIdentifier table, List<SqlIdentifier> columns, SqlNode rows)
            implements WriteSyntax {}

    /** UPDATE, with a value for each column, or DELETE. */
    record Change(
            WriteKind kind,
            SqlIdentifier table,
            @Nullable SqlIdentifier alias,
            List<SqlIdentifier> columns,
            List<SqlNode> values,
            @Nullable SqlNode condition)
            implements WriteSyntax {}
}
