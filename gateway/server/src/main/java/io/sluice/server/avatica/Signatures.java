package io.sluice.server.avatica;

import io.sluice.api.type.DataType;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.StatementKind;
import io.sluice.server.result.ClientType;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.AvaticaType;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;

/** Describes columns and parameters so that the Java, Go and Python clients all read the right field of a cell. */
final class Signatures {
    private Signatures() {}

    static Meta.Signature of(
            String sql, List<ResultColumn> columns, List<DataType> parameters, StatementKind kind, Rep binaryRep) {
        List<ColumnMetaData> described = new ArrayList<>();
        for (ResultColumn column : columns) {
            described.add(column(described.size(), column, binaryRep));
        }
        List<AvaticaParameter> places = new ArrayList<>();
        for (DataType parameter : parameters) {
            ClientType type = ClientType.of(parameter);
            places.add(new AvaticaParameter(
                    type.isNumber(),
                    precision(type),
                    type.scale(),
                    type.id(),
                    type.name(),
                    type.javaClass().getName(),
                    "?" + places.size()));
        }
        return Meta.Signature.create(
                described,
                sql,
                places,
                Meta.CursorFactory.LIST,
                switch (kind) {
                    case INSERT -> Meta.StatementType.INSERT;
                    case UPSERT -> Meta.StatementType.UPSERT;
                    case UPDATE -> Meta.StatementType.UPDATE;
                    case DELETE -> Meta.StatementType.DELETE;
                    case CREATE_TABLE, CREATE_TABLE_AS, CREATE_VIEW -> Meta.StatementType.CREATE;
                    case DROP_TABLE, DROP_VIEW -> Meta.StatementType.DROP;
                    case QUERY, STREAM, COMMAND -> Meta.StatementType.SELECT;
                });
    }

    /** For Sluice's driver, which gets the elements, keys, values and fields of a type as its columns. */
    static Common.Signature nested(List<ResultColumn> columns, List<DataType> parameters) {
        Common.Signature.Builder signature = Common.Signature.newBuilder();
        columns.forEach(column -> signature.addColumns(nested(column.name(), column.type(), column.nullable())));
        for (DataType parameter : parameters) {
            ClientType type = ClientType.nested(parameter);
            signature.addParameters(Common.AvaticaParameter.newBuilder()
                    .setSigned(type.isNumber())
                    .setPrecision(type.size())
                    .setScale(type.scale())
                    .setParameterType(type.id())
                    .setTypeName(type.name())
                    .setClassName(type.javaClass().getName()));
        }
        return signature.build();
    }

    private static Common.ColumnMetaData nested(String name, DataType dataType, boolean nullable) {
        ClientType type = ClientType.nested(dataType);
        Common.AvaticaType.Builder described =
                Common.AvaticaType.newBuilder().setId(type.id()).setName(type.name());
        dataType.fields().forEach(field -> described.addColumns(nested(field.name(), field.type(), true)));
        return Common.ColumnMetaData.newBuilder()
                .setLabel(name)
                .setType(described)
                .setNullable(nullable ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls)
                .setSigned(type.isNumber())
                .setDisplaySize(displaySize(type))
                .setPrecision(type.size())
                .setScale(type.scale())
                .setColumnClassName(type.javaClass().getName())
                .build();
    }

    private static ColumnMetaData column(int ordinal, ResultColumn column, Rep binaryRep) {
        ClientType type = ClientType.of(column.type());
        AvaticaType avaticaType = type.jdbcType() == JDBCType.ARRAY
                ? ColumnMetaData.array(element(column.type().fieldType(0), binaryRep), type.name(), Rep.ARRAY)
                : ColumnMetaData.scalar(type.id(), type.name(), rep(type, binaryRep));
        return new ColumnMetaData(
                ordinal,
                /* autoIncrement= */ false,
                /* caseSensitive= */ type.jdbcType() == JDBCType.VARCHAR,
                /* searchable= */ true,
                /* currency= */ false,
                column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
                // From 1.27 the Java driver returns unsigned wrapper objects without this.
                /* signed= */ true,
                displaySize(type),
                /* label= */ column.name(),
                // Go shows this one and not the label.
                /* columnName= */ column.name(),
                /* schemaName= */ "",
                precision(type),
                type.scale(),
                /* tableName= */ "",
                /* catalogName= */ "",
                avaticaType,
                /* readOnly= */ true,
                /* writable= */ false,
                /* definitelyWritable= */ false,
                type.javaClass().getName());
    }

    /** The Java driver casts strictly in an array unless the elements are NUMBER. */
    private static AvaticaType element(DataType element, Rep binaryRep) {
        ClientType type = ClientType.of(element);
        Rep rep = rep(type, binaryRep);
        return ColumnMetaData.scalar(
                type.id(), type.name(), Number.class.isAssignableFrom(rep.clazz) ? Rep.NUMBER : rep);
    }

    private static Rep rep(ClientType type, Rep binaryRep) {
        return switch (type.jdbcType()) {
            case BOOLEAN -> Rep.BOOLEAN;
            case TINYINT -> Rep.BYTE;
            case SMALLINT -> Rep.SHORT;
            case INTEGER, DATE, TIME -> Rep.INTEGER;
            case BIGINT, TIMESTAMP -> Rep.LONG;
            case REAL, DOUBLE -> Rep.DOUBLE;
            case DECIMAL -> Rep.NUMBER;
            case VARBINARY -> binaryRep;
            default -> Rep.STRING;
        };
    }

    /** The Java driver prints as many digits of a second as a time's precision says. */
    private static int precision(ClientType type) {
        return type.jdbcType() == JDBCType.TIME || type.jdbcType() == JDBCType.TIMESTAMP ? type.scale() : type.size();
    }

    private static int displaySize(ClientType type) {
        return switch (type.jdbcType()) {
            case BOOLEAN -> "false".length();
            case REAL, DOUBLE -> type.size() + "-.E-308".length();
            case DECIMAL -> type.size() + "-0.".length();
            case ARRAY, STRUCT, JAVA_OBJECT -> Integer.MAX_VALUE;
            default -> type.isNumber() ? type.size() + 1 : type.size();
        };
    }
}
