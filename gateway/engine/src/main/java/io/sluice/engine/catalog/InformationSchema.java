package io.sluice.engine.catalog;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ListTable;
import io.sluice.api.Table;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.Catalog;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.function.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The standard's views of a user's catalog. Sluice has schemas but no catalogs, so those columns hold one name. */
final class InformationSchema {
    private static final String CATALOG = "sluice";
    private static final String TABLE = "table_catalog VARCHAR, table_schema VARCHAR, table_name VARCHAR, ";
    private static final String CONSTRAINT =
            "constraint_catalog VARCHAR, constraint_schema VARCHAR, constraint_name VARCHAR, ";

    private final UserCatalog catalog;

    private InformationSchema(UserCatalog catalog) {
        this.catalog = catalog;
    }

    static Map<String, Table> tables(UserCatalog catalog) {
        InformationSchema views = new InformationSchema(catalog);
        return Map.of(
                "schemata",
                new ListTable(
                        columns("catalog_name VARCHAR, schema_name VARCHAR"),
                        () -> Lists.transform(catalog.schemas(), name -> List.of(CATALOG, name))),
                "tables",
                views.new ForEachTable("table_type VARCHAR", catalog::tables, views::kind),
                "views",
                views
                .new ForEachTable(
                        "view_definition VARCHAR", schema -> new TreeSet<>(catalog.viewsOf(schema)), views::definition),
                "columns",
                views.new ForEachTable("""
                        column_name VARCHAR, ordinal_position INTEGER, column_default VARCHAR, is_nullable VARCHAR, data_type VARCHAR,
                        character_maximum_length INTEGER, numeric_precision INTEGER, numeric_scale INTEGER, datetime_precision INTEGER,
                        full_data_type VARCHAR, remarks VARCHAR""", catalog::tables, views::columns),
                "table_constraints",
                views.new ForEachTable(CONSTRAINT + "constraint_type VARCHAR", catalog::tables, views::constraints),
                "key_column_usage",
                views
                .new ForEachTable(
                        CONSTRAINT + "column_name VARCHAR, ordinal_position INTEGER",
                        catalog::tables,
                        views::keyColumns));
    }

    private static List<Column> columns(String list) {
        return Lists.transform(
                DataType.parse("ROW(" + list + ")").fields(), field -> Column.of(field.name(), field.type()));
    }

    private List<List<?>> kind(String schema, String table) {
        return List.of(List.of(
                catalog.isView(schema, table) || schema.equals(Catalog.INFORMATION_SCHEMA) ? "VIEW" : "BASE TABLE"));
    }

    private List<List<?>> definition(String schema, String table) {
        return catalog.isView(schema, table)
                ? List.of(Collections.singletonList(
                        catalog.definition(schema, table).orElse(null)))
                : List.of();
    }

    private List<List<?>> columns(String schema, String table) {
        List<List<?>> rows = new ArrayList<>();
        for (Column column : catalog.columns(schema, table)) {
            DataType type = column.type();
            boolean exact = Numbers.isExact(type);
            boolean hasTime = type.kind() == DataType.Kind.TIME || type.kind() == DataType.Kind.TIMESTAMP;
            rows.add(Arrays.asList(
                    column.name(),
                    rows.size() + 1L,
                    null,
                    "YES",
                    type.kind().name(),
                    null,
                    exact ? (long) Types.toCalcite(type).getPrecision() : null,
                    exact ? (long) type.scale() : null,
                    hasTime ? 3L : null,
                    type.toString(),
                    column.remarks()));
        }
        return rows;
    }

    private List<List<?>> constraints(String schema, String table) {
        return catalog.key(schema, table).isEmpty()
                ? List.of()
                : List.of(List.of(CATALOG, schema, Catalog.keyName(table), "PRIMARY KEY"));
    }

    private List<List<?>> keyColumns(String schema, String table) {
        List<Column> key = catalog.key(schema, table);
        return IntStream.range(0, key.size())
                .<List<?>>mapToObj(index -> List.of(
                        CATALOG, schema, Catalog.keyName(table), key.get(index).name(), index + 1L))
                .toList();
    }

    private record Named(String schema, String table) implements Split {}

    /** Rows for each table. A condition on the schema or the name spares the other sources and tables a visit. */
    private final class ForEachTable implements Table {
        private final List<Column> columns;
        private final Function<String, Collection<String>> names;
        private final BiFunction<String, String, List<List<?>>> rows;

        ForEachTable(
                String ownColumns,
                Function<String, Collection<String>> names,
                BiFunction<String, String, List<List<?>>> rows) {
            this.columns = List.copyOf(InformationSchema.columns(TABLE + ownColumns));
            this.names = names;
            this.rows = rows;
        }

        @Override
        public List<Column> columns() {
            return columns;
        }

        @Override
        public List<Split> splits(ScanRequest request, QueryContext context) {
            return catalog.schemas().stream()
                    .filter(request.constraint().valuesOf("table_schema")::contains)
                    .<Split>flatMap(schema -> names.apply(schema).stream()
                            .filter(request.constraint().valuesOf("table_name")::contains)
                            .map(table -> new Named(schema, table)))
                    .toList();
        }

        @Override
        public SplitReader open(Split split, ScanRequest request, QueryContext context) {
            Named named = (Named) split;
            List<?> start = List.of(CATALOG, named.schema, named.table);
            Table whole = new ListTable(
                    columns,
                    () -> Lists.transform(
                            rows.apply(named.schema, named.table),
                            row -> Stream.concat(start.stream(), row.stream()).toList()));
            return whole.open(split, request, context);
        }
    }
}
