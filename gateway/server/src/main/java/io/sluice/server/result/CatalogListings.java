package io.sluice.server.result;

import io.sluice.api.Column;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.Catalog;
import io.sluice.engine.Query;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog in the columns and order that {@link DatabaseMetaData} prescribes. There are schemas but no catalogs. */
public final class CatalogListings {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogListings.class);
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";
    private static final String SYSTEM_TABLE = "SYSTEM TABLE";

    private static final DataType CATALOGS = layout("TABLE_CAT VARCHAR");
    private static final DataType SCHEMAS = layout("TABLE_SCHEM VARCHAR, TABLE_CATALOG VARCHAR");
    private static final DataType TABLE_TYPES = layout("TABLE_TYPE VARCHAR");
    private static final DataType TABLES = layout("""
            TABLE_CAT VARCHAR, TABLE_SCHEM VARCHAR, TABLE_NAME VARCHAR, TABLE_TYPE VARCHAR, REMARKS VARCHAR,
            TYPE_CAT VARCHAR, TYPE_SCHEM VARCHAR, TYPE_NAME VARCHAR, SELF_REFERENCING_COL_NAME VARCHAR,
            REF_GENERATION VARCHAR""");
    private static final DataType COLUMNS = layout("""
            TABLE_CAT VARCHAR, TABLE_SCHEM VARCHAR, TABLE_NAME VARCHAR, COLUMN_NAME VARCHAR, DATA_TYPE INTEGER,
            TYPE_NAME VARCHAR, COLUMN_SIZE INTEGER, BUFFER_LENGTH INTEGER, DECIMAL_DIGITS INTEGER,
            NUM_PREC_RADIX INTEGER, NULLABLE INTEGER, REMARKS VARCHAR, COLUMN_DEF VARCHAR, SQL_DATA_TYPE INTEGER,
            SQL_DATETIME_SUB INTEGER, CHAR_OCTET_LENGTH INTEGER, ORDINAL_POSITION INTEGER, IS_NULLABLE VARCHAR,
            SCOPE_CATALOG VARCHAR, SCOPE_SCHEMA VARCHAR, SCOPE_TABLE VARCHAR, SOURCE_DATA_TYPE SMALLINT,
            IS_AUTOINCREMENT VARCHAR, IS_GENERATEDCOLUMN VARCHAR""");
    private static final DataType TYPES = layout("""
            TYPE_NAME VARCHAR, DATA_TYPE INTEGER, PRECISION INTEGER, LITERAL_PREFIX VARCHAR, LITERAL_SUFFIX VARCHAR,
            CREATE_PARAMS VARCHAR, NULLABLE SMALLINT, CASE_SENSITIVE BOOLEAN, SEARCHABLE SMALLINT,
            UNSIGNED_ATTRIBUTE BOOLEAN, FIXED_PREC_SCALE BOOLEAN, AUTO_INCREMENT BOOLEAN, LOCAL_TYPE_NAME VARCHAR,
            MINIMUM_SCALE SMALLINT, MAXIMUM_SCALE SMALLINT, SQL_DATA_TYPE INTEGER, SQL_DATETIME_SUB INTEGER,
            NUM_PREC_RADIX INTEGER""");

    private record TableName(String schema, String name, String type) {}

    private CatalogListings() {}

    public static Query catalogs() {
        return new Listing(CATALOGS, List.of());
    }

    public static Query schemas(Catalog catalog, NamePattern schemas) {
        return whole(
                SCHEMAS, schemas.select(catalog.schemas()).stream().sorted().map(name -> Map.of("TABLE_SCHEM", name)));
    }

    public static Query tableTypes() {
        return whole(TABLE_TYPES, Stream.of(SYSTEM_TABLE, TABLE, VIEW).map(type -> Map.of("TABLE_TYPE", type)));
    }

    /** With no types, lists the tables of all types. */
    public static Query tables(Catalog catalog, NamePattern schemas, NamePattern tables, List<String> types) {
        return whole(
                TABLES,
                find(catalog, schemas, tables).stream()
                        .filter(table -> types.isEmpty() || types.contains(table.type()))
                        .sorted(Comparator.comparing(TableName::type))
                        .map(table -> Map.of(
                                "TABLE_SCHEM",
                                table.schema(),
                                "TABLE_NAME",
                                table.name(),
                                "TABLE_TYPE",
                                table.type())));
    }

    public static Query columns(Catalog catalog, NamePattern schemas, NamePattern tables, NamePattern names) {
        List<TableName> found = find(catalog, schemas, tables);
        List<Listing.Part> parts = new ArrayList<>();
        for (TableName table : found) {
            parts.add(() -> {
                List<Column> columns = readOneOf(found, () -> catalog.columns(table.schema(), table.name()));
                List<Integer> positions =
                        IntStream.range(0, columns.size()).boxed().toList();
                return names.select(positions, position -> columns.get(position).name()).stream()
                        .map(position -> describe(table, columns.get(position), position + 1))
                        .toList();
            });
        }
        return new Listing(COLUMNS, parts);
    }

    public static Query types() {
        return whole(
                TYPES,
                Stream.of(DataType.Kind.values())
                        .map(kind -> kind == DataType.Kind.DECIMAL
                                ? DataType.decimal(DataType.MAX_DECIMAL_PRECISION, DataType.MAX_DECIMAL_PRECISION)
                                : DataType.scalar(kind))
                        .filter(type -> !type.isNested())
                        .sorted(Comparator.comparingInt(
                                type -> ClientType.of(type).id()))
                        .map(CatalogListings::describe));
    }

    private static List<TableName> find(Catalog catalog, NamePattern schemas, NamePattern tables) {
        List<String> searched =
                schemas.select(catalog.schemas()).stream().sorted().toList();
        List<TableName> all = new ArrayList<>();
        for (String schema : searched) {
            readOneOf(searched, () -> catalog.tables(schema))
                    .forEach(name -> all.add(new TableName(schema, name, typeOf(catalog, schema, name))));
        }
        return tables.select(all, TableName::name);
    }

    /** One source that is down must not hide the others. A client that asks for it alone gets the error. */
    private static <T> List<T> readOneOf(List<?> asked, Supplier<List<T>> read) {
        try {
            return read.get();
        } catch (SluiceException failure) {
            if (asked.size() == 1) {
                throw failure;
            }
            LOG.warn("Left out of a catalog listing: {}", failure.getMessage());
            return List.of();
        }
    }

    private static String typeOf(Catalog catalog, String schema, String name) {
        if (Catalog.isBuiltIn(schema)) {
            return SYSTEM_TABLE;
        }
        return catalog.isView(schema, name) ? VIEW : TABLE;
    }

    private static Map<String, Object> describe(TableName table, Column column, int position) {
        ClientType type = ClientType.of(column.type());
        Map<String, Object> row = describe(type);
        row.put("TABLE_SCHEM", table.schema());
        row.put("TABLE_NAME", table.name());
        row.put("COLUMN_NAME", column.name());
        row.put("COLUMN_SIZE", type.size());
        row.put("DECIMAL_DIGITS", type.scale());
        row.put(
                "REMARKS",
                ClientType.travelsAsJson(column.type())
                        ? (column.type() + ", shown as JSON. " + column.remarks()).strip()
                        : column.remarks());
        row.put("ORDINAL_POSITION", position);
        row.put("IS_NULLABLE", "YES");
        row.put("IS_AUTOINCREMENT", "NO");
        row.put("IS_GENERATEDCOLUMN", "NO");
        return row;
    }

    private static Map<String, Object> describe(DataType dataType) {
        ClientType type = ClientType.of(dataType);
        boolean isText = dataType.kind() == DataType.Kind.VARCHAR;
        boolean isDecimal = dataType.kind() == DataType.Kind.DECIMAL;
        Map<String, Object> row = describe(type);
        row.put("PRECISION", type.size());
        if (!type.isNumber() && dataType.kind() != DataType.Kind.BOOLEAN) {
            row.put(
                    "LITERAL_PREFIX",
                    isText ? "'" : dataType.kind() == DataType.Kind.VARBINARY ? "X'" : type.name() + " '");
            row.put("LITERAL_SUFFIX", "'");
        }
        if (isDecimal) {
            row.put("CREATE_PARAMS", "precision,scale");
        }
        row.put("CASE_SENSITIVE", isText);
        row.put("SEARCHABLE", isText ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic);
        row.put("UNSIGNED_ATTRIBUTE", false);
        row.put("FIXED_PREC_SCALE", false);
        row.put("AUTO_INCREMENT", false);
        row.put("MINIMUM_SCALE", isDecimal ? 0 : type.scale());
        row.put("MAXIMUM_SCALE", type.scale());
        return row;
    }

    private static Map<String, Object> describe(ClientType type) {
        Map<String, Object> row = new HashMap<>();
        row.put("DATA_TYPE", type.id());
        row.put("TYPE_NAME", type.name());
        row.put("NULLABLE", DatabaseMetaData.typeNullable);
        if (type.isNumber()) {
            row.put("NUM_PREC_RADIX", 10);
        }
        return row;
    }

    private static DataType layout(String columns) {
        return DataType.parse("ROW(" + columns + ")");
    }

    private static Query whole(DataType layout, Stream<Map<String, Object>> rows) {
        List<Map<String, Object>> all = rows.toList();
        return new Listing(layout, List.of(() -> all));
    }
}
