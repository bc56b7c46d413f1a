package io.sluice.engine.dialect;

import com.google.common.collect.Sets;
import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with hidden columns, metadata columns, and nested fields that need no table alias. */
public final class SluiceValidator extends SqlValidatorImpl {
    /** What the validator needs to know of a table, beyond its row type. */
    public interface HasColumns {
        List<Column> columns();
    }

    private static final SqlValidator.Config CONFIG = SqlValidator.Config.DEFAULT
            .withConformance(Conformance.INSTANCE)
            .withIdentifierExpansion(true)
            .withTypeCoercionFactory(Coercion::new);

    private final List<String> columnNames;
    private final Set<SqlNode> rewritten = Sets.newIdentityHashSet();
    private final Map<Integer, RelDataType> inferredTypes = new HashMap<>();
    private final ClockTimes clockTimes = new ClockTimes(this);

    /** The names are those of all columns of the statement's tables. */
    public SluiceValidator(SqlValidatorCatalogReader catalog, List<String> columnNames, SqlOperatorTable operators) {
        super(operators, catalog, SluiceTypeFactory.INSTANCE, CONFIG);
        this.columnNames = columnNames;
    }

    /** The type of each parameter of the statement that was validated. A number that it leaves out is text. */
    public List<DataType> parameterTypes(SqlNode validated) {
        List<DataType> types = new ArrayList<>();
        for (SqlDynamicParam parameter : parametersOf(validated)) {
            types.addAll(Collections.nCopies(parameter.getIndex() - types.size(), DataType.VARCHAR));
            types.add(Types.of(getValidatedNodeType(parameter)));
        }
        return List.copyOf(types);
    }

    /** In their order, and each once. */
    static Collection<SqlDynamicParam> parametersOf(SqlNode node) {
        TreeMap<Integer, SqlDynamicParam> parameters = new TreeMap<>();
        node.accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlDynamicParam parameter) {
                parameters.put(parameter.getIndex(), parameter);
                return null;
            }
        });
        return parameters.values();
    }

    public ClockTimes clockTimes() {
        return clockTimes;
    }

    /** The scope of the operands of VALUES or UNNEST. */
    SqlValidatorScope scopeOf(SqlNode query) {
        return Objects.requireNonNull(scopes.get(query));
    }

    /** A column named {@code user} or {@code pi} wins over the function of that name. */
    @Override
    public @Nullable SqlCall makeNullaryCall(SqlIdentifier id) {
        SqlCall call = id.isSimple() ? super.makeNullaryCall(id) : null;
        return call == null || columnNames.stream().anyMatch(id.getSimple()::equalsIgnoreCase) ? null : call;
    }

    /** A parameter whose place gives it no type is text, until a value says otherwise. */
    @Override
    protected void inferUnknownTypes(RelDataType inferredType, SqlValidatorScope scope, SqlNode node) {
        if (node instanceof SqlDynamicParam parameter) {
            RelDataType type = inferredType.equals(unknownType) ? Types.toCalcite(DataType.VARCHAR) : inferredType;
            super.inferUnknownTypes(inferredTypes.computeIfAbsent(parameter.getIndex(), index -> type), scope, node);
            return;
        }
        rewriteOnce(scope, node);
        if (node instanceof SqlCase choice) {
            // COALESCE is by now a CASE that tests a parameter and then returns it. The other results decide its type.
            List<SqlNode> results = new ArrayList<>(choice.getThenOperands());
            results.add(Objects.requireNonNull(choice.getElseOperand()));
            results.replaceAll(
                    result -> result.getKind() == SqlKind.CAST_NOT_NULL ? ((SqlCall) result).operand(0) : result);
            results.stream()
                    .filter(result -> !(result instanceof SqlDynamicParam) && !SqlUtil.isNullLiteral(result, false))
                    .findFirst()
                    .ifPresent(typed -> results.stream()
                            .filter(SqlDynamicParam.class::isInstance)
                            .forEach(result -> inferUnknownTypes(deriveType(scope, typed), scope, result)));
        }
        super.inferUnknownTypes(inferredType, scope, node);
    }

    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        if (node instanceof SqlDynamicParam parameter && inferredTypes.containsKey(parameter.getIndex())) {
            inferUnknownTypes(unknownType, scope, node);
        }
        rewriteOnce(scope, node);
        return super.deriveType(scope, node);
    }

    /** Calcite asks for a call's type many times, and each rewrite asks for the types of the calls below. */
    private void rewriteOnce(SqlValidatorScope scope, SqlNode node) {
        if (node instanceof SqlCall call && rewritten.add(node)) {
            ParameterPlaces.typeOperands(
                    call,
                    operand -> deriveType(scope, operand),
                    (parameter, type) -> inferredTypes.putIfAbsent(parameter.getIndex(), type));
            TypedRewrites.apply(node, scope, clockTimes);
        }
    }

    @Override
    protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
        // Calcite takes hold of the list now, so stars are expanded in place later, in a list that allows it.
        select.setSelectList(
                new SqlNodeList(select.getSelectList(), select.getSelectList().getParserPosition()));
        qualifyNestedFields(select, (SelectScope) getWhereScope(select));
        super.validateSelect(select, targetRowType);
    }

    /** Calcite calls this right after FROM, which is the first moment at which a star can be expanded. */
    @Override
    protected void validateWhereClause(SqlSelect select) {
        SelectScope scope = (SelectScope) getWhereScope(select);
        List<SqlNode> items = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            if (item instanceof SqlIdentifier id && id.isStar()) {
                expandStar(SqlNodeList.of(item), select, false).stream()
                        .filter(expanded -> !isHidden(SqlUtil.stripAs(expanded), scope))
                        .forEach(items::add);
                scope.setExpandedSelectList(null);
            } else {
                items.add(item);
            }
        }
        select.getSelectList().clear();
        select.getSelectList().addAll(items);
        ClauseNames names = new ClauseNames(this, select);
        select.setWhere(names.withJoinColumns(select.getWhere()));
        select.setHaving(names.withJoinColumns(select.getHaving()));
        super.validateWhereClause(select);
    }

    @Override
    protected void validateUnnest(SqlCall call, SqlValidatorScope scope, RelDataType targetRowType) {
        // Calcite infers nothing here.
        call.getOperandList().stream()
                .filter(operand ->
                        operand instanceof SqlCall && !parametersOf(operand).isEmpty())
                .forEach(operand -> inferUnknownTypes(unknownType, scopeOf(call), operand));
        super.validateUnnest(call, scope, targetRowType);
    }

    @Override
    protected void validateGroupClause(SqlSelect select) {
        new ClauseNames(this, select).resolveGroup();
        super.validateGroupClause(select);
    }

    @Override
    protected void validateOrderList(SqlSelect select) {
        new ClauseNames(this, select).resolveOrder();
        // Calcite infers nothing here.
        for (SqlNode item : Objects.requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY)) {
            if (!parametersOf(item).isEmpty()) {
                inferUnknownTypes(unknownType, getOrderScope(select), item);
            }
        }
        super.validateOrderList(select);
    }

    @Override
    public SqlNode expandSelectExpr(SqlNode item, SelectScope scope, SqlSelect select, Map<String, SqlNode> known) {
        SqlNode expanded = super.expandSelectExpr(item, scope, select, known);
        return select.getFrom() instanceof SqlJoin ? ClauseNames.withoutInnerAliases(expanded) : expanded;
    }

    /** Spells a NATURAL JOIN out, so that it ignores metadata columns. */
    @Override
    protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
        if (join.isNatural()) {
            List<String> right = dataColumns(join.getRight());
            SqlParserPos position = join.getParserPosition();
            List<SqlIdentifier> common = dataColumns(join.getLeft()).stream()
                    .filter(name -> NameMatcher.find(right, name).isPresent())
                    .distinct()
                    .map(name -> new SqlIdentifier(name, position))
                    .toList();
            boolean none = common.isEmpty();
            join.setOperand(1, SqlLiteral.createBoolean(false, position));
            join.setOperand(4, (none ? JoinConditionType.ON : JoinConditionType.USING).symbol(position));
            join.setOperand(5, none ? SqlLiteral.createBoolean(true, position) : new SqlNodeList(common, position));
        }
        super.validateJoin(join, scope);
    }

    private List<String> dataColumns(SqlNode from) {
        if (from instanceof SqlJoin join) {
            return Stream.concat(dataColumns(join.getLeft()).stream(), dataColumns(join.getRight()).stream())
                    .toList();
        }
        SqlValidatorNamespace namespace = Objects.requireNonNull(getNamespace(from));
        return namespace.getRowType().getFieldNames().stream()
                .filter(name -> column(namespace, name)
                        .map(column -> column.role() == Column.Role.DATA)
                        .orElse(true))
                .toList();
    }

    private static boolean isHidden(SqlNode item, SelectScope scope) {
        if (!(item instanceof SqlIdentifier id) || id.names.size() != 2) {
            return false;
        }
        SqlValidatorScope.ResolvedImpl table = new SqlValidatorScope.ResolvedImpl();
        scope.resolve(id.names.subList(0, 1), NameMatcher.INSTANCE, false, table);
        return table.count() == 1
                && column(table.only().namespace, id.names.get(1))
                        .filter(column -> !column.isVisible())
                        .isPresent();
    }

    private static Optional<Column> column(SqlValidatorNamespace namespace, String name) {
        SqlValidatorTable table = namespace.resolve().getTable();
        return Optional.ofNullable(table == null ? null : table.unwrap(HasColumns.class)).stream()
                .flatMap(known -> known.columns().stream())
                .filter(column -> column.name().equals(name))
                .findFirst();
    }

    /** Turns {@code address.city} into {@code t.address.city} where no table is named {@code address}. */
    private void qualifyNestedFields(SqlSelect select, SelectScope scope) {
        SqlBasicVisitor<@Nullable Void> qualifier = new SqlBasicVisitor<>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                return call.isA(SqlKind.QUERY) ? null : super.visit(call);
            }

            @Override
            public @Nullable Void visit(SqlIdentifier id) {
                if (id.names.size() > 1) {
                    qualify(id, scope);
                }
                return null;
            }
        };
        Stream.concat(
                        select.getOperandList().stream().filter(operand -> operand != select.getFrom()),
                        joinConditions(select.getFrom()))
                .filter(Objects::nonNull)
                .forEach(operand -> operand.accept(qualifier));
    }

    private static Stream<SqlNode> joinConditions(@Nullable SqlNode from) {
        return from instanceof SqlJoin join
                ? Stream.of(
                                joinConditions(join.getLeft()),
                                joinConditions(join.getRight()),
                                Stream.ofNullable(join.getCondition()))
                        .flatMap(conditions -> conditions)
                : Stream.empty();
    }

    private static void qualify(SqlIdentifier id, SelectScope scope) {
        SqlValidatorScope.ResolvedImpl asTable = new SqlValidatorScope.ResolvedImpl();
        scope.resolve(id.names.subList(0, 1), NameMatcher.INSTANCE, false, asTable);
        if (asTable.count() > 0) {
            return;
        }
        Map<String, ?> owners = scope.findQualifyingTableNames(id.names.get(0), id, NameMatcher.INSTANCE);
        if (owners.size() == 1) {
            id.assignNamesFrom(id.add(0, owners.keySet().iterator().next(), id.getParserPosition()));
        }
    }
}
