package io.sluice.engine.plan;

import io.sluice.engine.dialect.SluiceTypeFactory;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/** INTERSECT ALL and EXCEPT ALL. Once the copies of each row are numbered, they are plain INTERSECT and EXCEPT. */
final class CountedSetOperations extends RelHomogeneousShuttle {
    @Override
    public RelNode visit(RelNode other) {
        RelNode step = super.visit(other);
        if (!(step instanceof SetOp operation) || !operation.all || step instanceof Union) {
            return step;
        }
        RelBuilder builder = RelFactories.LOGICAL_BUILDER.create(step.getCluster(), null);
        RelDataType row = step.getRowType();
        RelDataType common = SluiceTypeFactory.INSTANCE.createTypeWithNullability(row, true);
        builder.push(step.getInput(0));
        for (RelNode input : step.getInputs().subList(1, step.getInputs().size())) {
            numberCopies(builder.convert(common, false));
            numberCopies(builder.push(input).convert(common, false));
            if (operation.kind == SqlKind.INTERSECT) {
                builder.intersect(false);
            } else {
                builder.minus(false);
            }
            builder.projectExcept(builder.field(row.getFieldCount()));
        }
        return builder.convert(row, true).build();
    }

    private static void numberCopies(RelBuilder builder) {
        builder.projectPlus(builder.aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
                .over()
                .partitionBy(builder.fields())
                .rowsTo(builder.currentRow())
                .toRex());
    }
}
