package io.sluice.calcite;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.expression.CalciteValues;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** A table that hands Calcite's columns and conditions to the engine. */
final class SourceTable extends AbstractTable implements ProjectableFilterableTable {
    private static final Duration WAIT = Duration.ofMillis(100);
    private static final int MILLISECOND_DIGITS = 3;

    private final Session session;
    private final String from;
    private final Supplier<List<Column>> columns;

    SourceTable(Session session, String from, Supplier<List<Column>> columns) {
        this.session = session;
        this.from = from;
        this.columns = columns;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return factory.createStructType(
                columns.get().stream()
                        .map(column -> typeOf(column.type(), factory))
                        .toList(),
                names());
    }

    private static RelDataType typeOf(DataType type, RelDataTypeFactory factory) {
        RelDataType own = Types.toCalcite(type, factory);
        // Calcite's default would hide the milliseconds.
        return type.equals(DataType.TIME) || type.equals(DataType.TIMESTAMP)
                ? factory.createTypeWithNullability(
                        factory.createSqlType(own.getSqlTypeName(), MILLISECOND_DIGITS), true)
                : own;
    }

    private List<String> names() {
        return columns.get().stream().map(Column::name).toList();
    }

    @Override
    @SuppressWarnings("NullAway") // It cannot see the nullness of type arguments in compiled classes.
    public Enumerable<@Nullable Object[]> scan(DataContext root, List<RexNode> filters, int @Nullable [] projects) {
        List<String> names = names();
        Conditions conditions = new Conditions(names, root);
        // Calcite tests the filters that stay in the list.
        filters.removeIf(conditions::add);
        List<Column> wanted = projects == null
                ? columns.get()
                : IntStream.of(projects).mapToObj(columns.get()::get).toList();
        String sql = Sql.select(wanted.stream().map(Column::name).toList(), from, conditions.texts());
        AtomicBoolean cancelled = DataContext.Variable.CANCEL_FLAG.get(root);
        return new AbstractEnumerable<@Nullable Object[]>() {
            @Override
            public Enumerator<@Nullable Object[]> enumerator() {
                return new Rows(session.execute(sql, conditions.parameters(), OptionalLong.empty()), wanted, cancelled);
            }
        };
    }

    private static final class Rows implements Enumerator<@Nullable Object[]> {
        private final Query query;
        private final List<RelDataType> types;
        private final @Nullable AtomicBoolean cancelled;
        private Batch batch = Batch.EMPTY;
        private int row;

        Rows(Query query, List<Column> columns, @Nullable AtomicBoolean cancelled) {
            this.query = query;
            this.cancelled = cancelled;
            types = columns.stream()
                    .map(column -> Types.toCalcite(column.type()))
                    .toList();
            List<DataType> found = query.columns().stream()
                    .limit(columns.size())
                    .map(io.sluice.engine.ResultColumn::type)
                    .toList();
            if (!found.equals(columns.stream().map(Column::type).toList())) {
                query.close();
                throw new SluiceException(ErrorCode.DATA_LOST, "The table's columns have changed. Connect again");
            }
        }

        @Override
        public boolean moveNext() {
            for (row++; row >= batch.size(); row = 0) {
                if (cancelled != null && cancelled.get()) {
                    query.close();
                }
                Batch next = query.poll(WAIT);
                if (next == null) {
                    return false;
                }
                batch = next;
            }
            return true;
        }

        @Override
        public @Nullable Object[] current() {
            @Nullable Object[] values = new Object[types.size()];
            for (int index = 0; index < values.length; index++) {
                values[index] = CalciteValues.toCalcite(batch.column(index).get(row), types.get(index));
            }
            return values;
        }

        @Override
        public void reset() {
            throw new UnsupportedOperationException("A scan cannot start again");
        }

        @Override
        public void close() {
            query.close();
        }
    }
}
