package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** A state of several parts is a ROW. */
final class States {
    private States() {}

    static DataType row(List<DataType> parts) {
        return DataType.row(
                parts.stream().map(part -> new DataType.Field("", part)).toList());
    }

    static Batch fields(Vector states) {
        return new Batch(
                states.size(),
                IntStream.range(0, states.type().fields().size())
                        .mapToObj(((RowVector) states)::field)
                        .toList());
    }
}
