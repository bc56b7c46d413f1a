package io.sluice.hbase.write;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.Binary;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.hbase.codec.ValueEncoder;
import io.sluice.hbase.key.KeyPart;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.SeenRow;
import io.sluice.hbase.write.RowWrite.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;

/** Turns one request's batches into keys and cells, for one thread. */
final class RowEncoder {
    private record Input(int position, CellColumn mapped, ValueEncoder encoder) {}

    private final RowTarget target;
    private final WriteKind kind;
    private final int maxCellBytes;
    private final int[] keyPositions;
    private final List<ValueEncoder> keyEncoders;
    private final List<Input> inputs = new ArrayList<>();
    /** Whether two of the columns can hold the same cell. */
    private final boolean overlaps;

    RowEncoder(WriteRequest request) {
        this.target = (RowTarget) request.target();
        this.kind = request.kind();
        target.check(kind, request.columns());
        this.maxCellBytes = target.remote().maxCellBytes();
        List<String> names = request.columns().stream().map(Column::name).toList();
        this.keyPositions =
                target.layout().names().stream().mapToInt(names::indexOf).toArray();
        this.keyEncoders = target.layout().parts().stream()
                .map(part -> part.codec().encoder())
                .toList();
        int position = kind.choosesRows() ? target.identity().size() : 0;
        for (Column column : request.columns()) {
            if (!target.layout().names().contains(column.name())) {
                CellColumn mapped = target.cellColumn(column);
                inputs.add(new Input(position, mapped, mapped.codec().encoder()));
            }
            position++;
        }
        List<CellName> cells = inputs.stream()
                .flatMap(input -> Stream.ofNullable(input.mapped().cell()))
                .toList();
        this.overlaps = Set.copyOf(cells).size() < inputs.size();
    }

    /** The families that the rows replace as a whole. */
    List<Binary> mapFamilies() {
        return inputs.stream()
                .map(Input::mapped)
                .filter(mapped -> mapped.cell() == null)
                .map(CellColumn::family)
                .toList();
    }

    List<RowWrite> encode(Batch batch) {
        List<RowWrite> rows = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            SeenRow seen = kind.choosesRows() ? SeenRow.parse(((BytesVector) batch.column(0)).getBytes(row)) : null;
            List<byte[]> keys =
                    seen == null ? keys(batch, row) : List.of(seen.key().bytes());
            List<Change> changes = new ArrayList<>(inputs.size());
            for (Input input : inputs) {
                try {
                    addChanges(input, batch.column(input.position()), row, keys.get(0), changes);
                } catch (SluiceException e) {
                    throw unfit(input.mapped().column(), e);
                }
            }
            rows.add(new RowWrite(keys, overlaps ? merged(changes) : changes, seen));
        }
        return rows;
    }

    private List<byte[]> keys(Batch batch, int row) {
        byte[][] fields = new byte[keyPositions.length][];
        for (int index = 0; index < fields.length; index++) {
            KeyPart part = target.layout().parts().get(index);
            Vector values = batch.column(keyPositions[index]);
            if (values.isNull(row)) {
                throw new SluiceException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "%s cannot be NULL, since it is part of the row key of %s"
                                .formatted(part.name(), target.name()));
            }
            try {
                fields[index] = keyEncoders.get(index).encode(values, row);
                part.check(fields[index]);
            } catch (SluiceException e) {
                throw unfit(part.column(), e);
            }
        }
        List<byte[]> keys = target.layout().keysOf(fields);
        int length = keys.get(0).length;
        if (length == 0 || length > HConstants.MAX_ROW_LENGTH) {
            throw new SluiceException(
                    length == 0 ? ErrorCode.INVALID_ARGUMENT : ErrorCode.VALUE_TOO_LONG,
                    "The row key (%s) of %s would have %d bytes, and HBase takes from 1 to %d"
                            .formatted(
                                    String.join(", ", target.layout().names()),
                                    target.name(),
                                    length,
                                    HConstants.MAX_ROW_LENGTH));
        }
        return keys;
    }

    private void addChanges(Input input, Vector values, int row, byte[] key, List<Change> changes) {
        CellName cell = input.mapped().cell();
        if (values.isNull(row)) {
            if (cell != null && kind != WriteKind.INSERT) {
                changes.add(new Change(cell, null));
            }
        } else if (cell != null) {
            changes.add(put(cell, input.encoder().encode(values, row), key));
        } else {
            ListVector map = (ListVector) values;
            if (map.start(row) == map.end(row)) {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT, "an empty map has no cells, and would be read as NULL");
            }
            for (int entry = map.start(row); entry < map.end(row); entry++) {
                if (map.child(0).isNull(entry) || map.child(1).isNull(entry)) {
                    throw new SluiceException(
                            ErrorCode.NULL_NOT_ALLOWED, "an entry with a NULL has no cell, and would be lost");
                }
                Binary qualifier = new Binary(((BytesVector) map.child(0)).getBytes(entry));
                changes.add(put(
                        new CellName(input.mapped().family(), qualifier),
                        input.encoder().encode(map.child(1), entry),
                        key));
            }
        }
    }

    private Change put(CellName cell, byte[] value, byte[] key) {
        Change change = new Change(cell, value);
        if (change.bytes(key) > maxCellBytes) {
            throw new SluiceException(
                    ErrorCode.VALUE_TOO_LONG,
                    "its cell would have %d bytes, and hbase.client.keyvalue.maxsize allows %d"
                            .formatted(change.bytes(key), maxCellBytes));
        }
        if (cell.qualifier().equals(CellName.MARKER)) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "the qualifier " + CellName.MARKER.asText() + " is Sluice's own");
        }
        return change;
    }

    /** One change for each cell. A value counts for more than a NULL. */
    private List<Change> merged(List<Change> changes) {
        Map<CellName, Change> byCell = new LinkedHashMap<>();
        for (Change change : changes) {
            byCell.merge(change.cell(), change, (first, second) -> {
                if (first.value() != null && second.value() != null && !Arrays.equals(first.value(), second.value())) {
                    throw new SluiceException(
                            ErrorCode.INVALID_ARGUMENT,
                            "A row gives two values for the cell %s of %s"
                                    .formatted(first.cell().escaped(), target.name()));
                }
                return first.value() == null ? second : first;
            });
        }
        return List.copyOf(byCell.values());
    }

    private SluiceException unfit(Column column, SluiceException reason) {
        return new SluiceException(
                reason.code(),
                "A value does not fit %s (%s) of %s: %s"
                        .formatted(column.name(), column.type(), target.name(), reason.getMessage()),
                reason);
    }
}
