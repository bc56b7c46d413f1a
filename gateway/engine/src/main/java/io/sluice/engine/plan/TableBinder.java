package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a query names, and rewrites each name to the exact one. Calcite then gets a schema of only
 * those, so it never lists or samples a source itself, and a source that is down fails only its own queries.
 */
final class TableBinder extends SqlBasicVisitor<@Nullable Void> {
    private final Function<TableName, Relation> catalog;
    private final @Nullable String defaultSchema;
    private final Set<Relation> relations = new LinkedHashSet<>();
    private final Set<String> identifiers = new HashSet<>();
    private final Deque<SqlWithItem> withItems = new ArrayDeque<>();
    private final Set<SqlWithItem> usedItems = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The WITH queries that call RANDOM, themselves or through another. */
    private final Set<SqlWithItem> drawingItems = Collections.newSetFromMap(new IdentityHashMap<>());

    private int usesOfDrawingItems;

    TableBinder(Function<TableName, Relation> catalog, @Nullable String defaultSchema) {
        this.catalog = catalog;
        this.defaultSchema = defaultSchema;
    }

    /** Visits a query without looking any table up, and returns its identifiers. This spoils the tree. */
    static Set<String> namesIn(SqlNode query, Consumer<TableName> tables) {
        TableBinder binder = new TableBinder(
                name -> {
                    tables.accept(name);
                    return new FoundView("?", "?", "");
                },
                null);
        query.accept(binder);
        return binder.identifiers;
    }

    Set<Relation> relations() {
        return relations;
    }

    /** Every word that the query uses as a name. */
    Set<String> identifiers() {
        return identifiers;
    }

    @Override
    public @Nullable Void visit(SqlIdentifier id) {
        List<String> table =
                id.names.size() > 3 ? TableName.of(id.names.subList(0, 3), null).parts() : List.of();
        if (table.size() == 2
                && relations.stream()
                        .anyMatch(bound -> bound.schema().equalsIgnoreCase(table.get(0))
                                && bound.label().equalsIgnoreCase(table.get(1)))) {
            id.assignNamesFrom(id.getComponent(1, id.names.size()));
        }
        identifiers.addAll(id.names);
        return null;
    }

    @Override
    public @Nullable Void visit(SqlCall call) {
        if (call instanceof SqlWith with) {
            visitWith(with);
            return null;
        }
        if (call instanceof SqlSelect select && select.getFrom() != null) {
            select.setFrom(bind(select.getFrom(), false));
        } else if (call.getKind() == SqlKind.EXPLICIT_TABLE) {
            call.setOperand(0, bind(call.operand(0), true));
        }
        call.getOperandList().stream().filter(Objects::nonNull).forEach(operand -> operand.accept(this));
        return null;
    }

    private void visitWith(SqlWith with) {
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (item.recursive != null && item.recursive.booleanValue()) {
                throw new SluiceException(ErrorCode.NOT_SUPPORTED, "WITH RECURSIVE is not supported");
            }
            int before = usesOfDrawingItems;
            item.query.accept(this);
            if (usesOfDrawingItems > before || RandomValues.occurIn(item.query)) {
                drawingItems.add(item);
            }
            withItems.push(item);
        }
        with.body.accept(this);
        with.withList.forEach(item -> withItems.pop());
    }

    private SqlNode bind(SqlNode from, boolean hasAlias) {
        if (from instanceof SqlIdentifier id) {
            Optional<SqlWithItem> item = withItems.stream()
                    .filter(named -> id.isSimple() && named.name.getSimple().equalsIgnoreCase(id.getSimple()))
                    .min(Comparator.comparing(named -> !named.name.getSimple().equals(id.getSimple())));
            item.ifPresent(this::use);
            return item.isPresent()
                    ? id.setName(0, item.get().name.getSimple())
                    : exactName(TableName.of(id.names, defaultSchema), id);
        }
        if (from instanceof SqlJoin join) {
            join.setLeft(bind(join.getLeft(), false));
            join.setRight(bind(join.getRight(), false));
        } else if (from.getKind() == SqlKind.COLLECTION_TABLE) {
            return bindFunction((SqlCall) from, hasAlias);
        } else if (from.isA(
                EnumSet.of(SqlKind.AS, SqlKind.TABLESAMPLE, SqlKind.LATERAL, SqlKind.PIVOT, SqlKind.UNPIVOT))) {
            ((SqlCall) from).setOperand(0, bind(((SqlCall) from).operand(0), from.getKind() == SqlKind.AS || hasAlias));
        } else if (from.isA(EnumSet.of(SqlKind.MATCH_RECOGNIZE, SqlKind.SNAPSHOT, SqlKind.TABLE_REF, SqlKind.EXTEND))) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "MATCH_RECOGNIZE, FOR SYSTEM_TIME, EXTEND and table hints are not supported");
        }
        return from;
    }

    private void use(SqlWithItem item) {
        boolean draws = drawingItems.contains(item);
        if (!usedItems.add(item) && draws) {
            throw RandomValues.readTwice("The WITH query " + item.name + " is run for each of its uses");
        }
        usesOfDrawingItems += draws ? 1 : 0;
    }

    private SqlNode bindFunction(SqlCall table, boolean hasAlias) {
        SqlCall call = table.operand(0);
        if (call.operandCount() != 1 || !(call.operand(0) instanceof SqlCharStringLiteral argument)) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "A table function takes the name of a table in single quotes, as in TABLE(kafka.latest('orders'))");
        }
        List<String> names = call.getOperator().getNameAsId().names;
        String tableName = argument.getValueAs(String.class);
        List<String> parts = new ArrayList<>(names.subList(0, names.size() - 1));
        parts.add(tableName);
        SqlIdentifier id = exactName(new TableName(parts, names.get(names.size() - 1), defaultSchema), table);
        return hasAlias ? id : SqlValidatorUtil.addAlias(id, tableName);
    }

    private SqlIdentifier exactName(TableName name, SqlNode place) {
        SqlParserPos position = place.getParserPosition();
        try {
            Relation found = catalog.apply(name);
            relations.add(found);
            return new SqlIdentifier(List.of(found.schema(), found.label()), position);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE && e.code() != ErrorCode.UNKNOWN_SCHEMA) {
                throw e;
            }
            throw new SluiceException(
                    e.code(), ValidationErrors.at(position.getLineNum(), position.getColumnNum()) + e.getMessage(), e);
        }
    }
}
