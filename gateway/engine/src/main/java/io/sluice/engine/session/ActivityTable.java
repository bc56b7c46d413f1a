package io.sluice.engine.session;

import io.sluice.api.Column;
import io.sluice.api.ListTable;
import io.sluice.api.Table;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.OtherReplicas.Activity;
import io.sluice.engine.Principal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code system.queries} or {@code system.sessions}, as one user sees it on all replicas. */
public final class ActivityTable implements Table {
    private static final Column REPLICA = Column.of("replica", DataType.VARCHAR);

    private final SharedState shared;
    private final Activity kind;
    private final Principal viewer;
    private final List<Column> columns;

    public ActivityTable(SharedState shared, Activity kind, Principal viewer) {
        this.shared = shared;
        this.kind = kind;
        this.viewer = viewer;
        this.columns = Stream.concat(
                        (kind == Activity.QUERIES ? RunningQuery.COLUMNS : EngineSession.COLUMNS).stream(),
                        Stream.of(REPLICA))
                .toList();
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    /** By the names of the columns, since a replica of another version can have others. NULL is left out. */
    public List<Map<String, Object>> ownRows() {
        List<Map<String, Object>> rows = new ArrayList<>();
        if (kind == Activity.QUERIES) {
            shared.queries.all().stream()
                    .filter(query -> isVisible(query.owner()))
                    .forEach(query -> rows.add(named(query.row())));
        } else {
            shared.sessions.stream()
                    .filter(session -> isVisible(session.principal()))
                    .forEach(session -> rows.add(named(session.row())));
        }
        return rows;
    }

    private boolean isVisible(Principal owner) {
        return shared.options.accessPolicy().mayManageQueriesOf(viewer, owner);
    }

    private Map<String, Object> named(List<@Nullable Object> values) {
        Map<String, Object> row = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            Object value =
                    index < values.size() ? values.get(index) : shared.others().ownName();
            if (value != null) {
                row.put(columns.get(index).name(), value);
            }
        }
        return row;
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        return listing(context).splits(request, context);
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        return listing(context).open(split, request, context);
    }

    private ListTable listing(QueryContext context) {
        return new ListTable(
                columns,
                () -> Stream.concat(ownRows().stream(), shared.others().rows(kind, viewer, context::warn).stream())
                        .map(row -> columns.stream()
                                .map(column -> row.get(column.name()))
                                .toList())
                        .toList());
    }
}
