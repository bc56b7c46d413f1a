package io.sluice.engine.plan;

import com.google.common.collect.Sets;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.GuardedRelation;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.dialect.ClockTimes;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.dialect.Operators;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.dialect.SluiceValidator;
import io.sluice.engine.dialect.SyntaxRewriter;
import io.sluice.engine.dialect.UserOperator;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.jspecify.annotations.Nullable;

/** Validates one statement and turns it into a logical plan. Each view is translated by itself, as if it stood alone. */
final class Translator {
    private static final int MAX_VIEW_DEPTH = 50;

    private static final SqlToRelConverter.Config CONVERSION = SqlToRelConverter.config()
            .withExpand(false)
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRemoveSortInSubQuery(false)
            // Merging projections would move the columns that a subquery refers to.
            .addRelBuilderConfigTransform(builder -> builder.withBloat(-1));

    record Translation(RelRoot root, List<DataType> parameters, ClockTimes.HasKinds kinds, boolean isStream) {}

    private final UserCatalog catalog;
    private final boolean followsPostgres;
    private final RelOptCluster cluster = Optimizer.newCluster();
    private final Map<TableName, Relation> relations = new LinkedHashMap<>();
    private final Deque<FoundView> openViews = new ArrayDeque<>();

    /** How many guarded relations enclose what is being translated. */
    private int guards;

    Translator(UserCatalog catalog, boolean followsPostgres) {
        this.followsPostgres = followsPostgres;
        this.catalog = catalog;
    }

    /** What each name so far has stood for, inside views too. */
    Map<TableName, Relation> relations() {
        return relations;
    }

    Translation translate(
            Statement.Select select, Map<Integer, DataType> parameterTypes, @Nullable String defaultSchema) {
        return translate(select, parameterTypes, defaultSchema, relation -> Set.of(), UnaryOperator.identity());
    }

    private Translation translate(
            Statement.Select select,
            Map<Integer, DataType> parameterTypes,
            @Nullable String defaultSchema,
            Function<Relation, Set<String>> vital,
            UnaryOperator<Set<String>> written) {
        boolean asDefiner = guards > 0;
        boolean isStream = Streams.takeKeyword(select.query());
        SqlNode query = SyntaxRewriter.rewrite(select.query(), select.parameterIndexes(), parameterTypes);
        TableBinder binder = new TableBinder(
                name -> relations.computeIfAbsent(
                        asDefiner
                                ? name.byDefiner()
                                : followsPostgres && openViews.isEmpty() ? name.inPostgresFirst() : name,
                        catalog::find),
                defaultSchema);
        query.accept(binder);
        CalciteSchema root = CalciteSchema.createRootSchema(false, false);
        List<String> columnNames = new ArrayList<>();
        for (Relation relation : binder.relations()) {
            if (asDefiner && relation instanceof FoundTable found) {
                ExactNames.require(
                        found.table().columns(),
                        Sets.filter(
                                written.apply(binder.identifiers()),
                                name -> !name.equals(found.schema()) && !name.equals(found.label())));
            }
            AbstractTable table = relation instanceof FoundTable found
                    ? new PlannedTable(found, binder.identifiers(), vital.apply(relation))
                    : relation instanceof GuardedRelation guarded
                            ? guard(guarded, binder.identifiers())
                            : new PlannedView((FoundView) relation);
            CalciteSchema schema = root.getSubSchema(relation.schema(), true);
            (schema != null ? schema : root.add(relation.schema(), new AbstractSchema())).add(relation.label(), table);
            columnNames.addAll(table.getRowType(SluiceTypeFactory.INSTANCE).getFieldNames());
        }
        CalciteCatalogReader reader = new Reader(root);
        SluiceValidator validator = new SluiceValidator(
                reader, columnNames, UserOperator.table(catalog.functions(asDefiner), defaultSchema));
        try {
            SqlNode validated = validator.validate(query);
            List<DataType> parameters = validator.parameterTypes(validated);
            return new Translation(
                    new SqlToRelConverter(null, validator, reader, cluster, Operators.CONVERTLETS, CONVERSION)
                            .convertQuery(validated, false, true),
                    parameters,
                    column -> validator.clockTimes().kindOfColumn(validated, column),
                    isStream);
        } catch (CalciteContextException e) {
            throw ValidationErrors.translate(e, columnNames);
        } catch (CalciteException e) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, String.valueOf(e.getMessage()), e);
        }
    }

    private PlannedGuard guard(GuardedRelation relation, Set<String> identifiers) {
        List<Column> whole = relation.whole() instanceof FoundTable found
                ? found.table().withColumnsNamed(identifiers).columns()
                : catalog.wholeColumns(relation);
        return new PlannedGuard(relation, whole, identifiers, (query, vital, written) -> {
            guards++;
            try {
                return translate(
                        query,
                        Map.of(),
                        relation.schema(),
                        read -> read.equals(relation.whole()) ? vital : Set.of(),
                        all -> written);
            } finally {
                guards--;
            }
        });
    }

    RelNode translate(FoundView view) {
        return translateView(view).root.project(true);
    }

    private Translation translateView(FoundView view) {
        if (openViews.contains(view) || openViews.size() == MAX_VIEW_DEPTH) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    openViews.contains(view)
                            ? "The view refers to itself"
                            : "Views can nest at most " + MAX_VIEW_DEPTH + " deep");
        }
        openViews.push(view);
        try {
            Translation translation = StatementParser.parse(view.sql()) instanceof Statement.Select select
                    ? translate(select, Map.of(), view.searchSchema())
                    : null;
            if (translation == null || !translation.parameters.isEmpty()) {
                throw new SluiceException(ErrorCode.INVALID_QUERY, "A view is a query with no parameters");
            }
            if (translation.isStream) {
                throw Streams.refusal("A view cannot have STREAM. Define it without, and SELECT STREAM from it");
            }
            return translation;
        } catch (SluiceException e) {
            throw new SluiceException(
                    e.code(), "In the view " + view.schema() + "." + view.name() + ": " + e.getMessage(), e);
        } finally {
            openViews.pop();
        }
    }

    private final class PlannedView extends AbstractTable implements TranslatableTable, ClockTimes.HasKinds {
        private final FoundView view;
        private final RelDataType rowType;
        private final ClockTimes.HasKinds kinds;
        private @Nullable RelNode unused;

        PlannedView(FoundView view) {
            Translation translation = translateView(view);
            RelNode plan = translation.root.project(true);
            this.kinds = translation.kinds;
            this.view = view;
            this.rowType = plan.getRowType();
            this.unused = plan;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory factory) {
            return rowType;
        }

        @Override
        public ClockTimes.Kind kindOf(int column) {
            return kinds.kindOf(column);
        }

        /** Each use has a plan of its own, since the names of correlated rows must differ. */
        @Override
        public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
            RelNode plan = unused != null ? unused : translate(view);
            unused = null;
            return plan;
        }
    }

    private static final class Reader extends CalciteCatalogReader {
        Reader(CalciteSchema root) {
            super(
                    root,
                    NameMatcher.INSTANCE,
                    List.of(List.of()),
                    SluiceTypeFactory.INSTANCE,
                    CalciteConnectionConfig.DEFAULT);
        }
    }
}
