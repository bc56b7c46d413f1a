package io.sluice.formats.schema;

import static java.util.Objects.requireNonNullElse;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.Encoder;
import io.sluice.formats.Output;
import io.sluice.formats.Refusals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks each row's record type, and writes it after its header. */
final class SchemaEncoder implements Encoder {
    private record Plan(Binary header, RecordWriter writer) {}

    private final List<Target> targets;
    private final List<WriterSchema> versions;
    private final boolean declared;
    private final int typeIndex;
    private final String typeColumn;
    private final DataType rowType;
    /** By the name of the type, which is empty for rows that give none. */
    private final Map<String, Plan> plans = new HashMap<>();

    private final Output out = new Output();

    SchemaEncoder(
            List<Column> given,
            @Nullable String typeColumn,
            List<Target> targets,
            List<WriterSchema> versions,
            boolean declared) {
        this.targets = targets;
        this.versions = versions;
        this.declared = declared;
        this.typeIndex = typeColumn == null
                ? -1
                : given.stream().map(Column::name).toList().indexOf(typeColumn);
        this.typeColumn = requireNonNullElse(typeColumn, "_type");
        this.rowType = DataType.row(Typing.fieldsOf(given).stream()
                .filter(field -> !field.name().equals(typeColumn))
                .toList());
    }

    @Override
    public byte[] encode(List<Vector> columns, int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        columns.forEach(column -> values.add(column.get(row)));
        String typeName = typeIndex < 0 ? "" : Objects.toString(values.remove(typeIndex), "");
        Plan plan = plans.computeIfAbsent(typeName, this::plan);
        out.truncate(0);
        out.put(plan.header.bytes());
        plan.writer.write(new Given(null, "", rowType, values, !declared), out);
        return out.copy();
    }

    private Plan plan(String typeName) {
        List<Target> candidates = typeName.isEmpty()
                ? usual()
                : targets.stream()
                        .filter(target -> target.typeName().equals(typeName))
                        .toList();
        List<Target> fitting = candidates.stream().filter(this::hasAllColumns).toList();
        List<Target> best = fitting.isEmpty() ? candidates : fitting;
        if (best.stream().map(Target::typeName).distinct().count() != 1) {
            throw Refusals.of(
                    ErrorCode.INVALID_ARGUMENT,
                    typeColumn,
                    "it must name the record's type, out of "
                            + targets.stream().map(Target::typeName).distinct().toList());
        }
        Target target = best.get(best.size() - 1);
        return new Plan(target.header(), target.schema().get().writer(versionsWith(target)));
    }

    /** The types that the table's records have, or else the first, as a registry's serializers assume. */
    private List<Target> usual() {
        List<Target> seen = targets.stream()
                .filter(target ->
                        versions.stream().anyMatch(version -> version.typeName().equals(target.typeName())))
                .toList();
        return seen.isEmpty() ? targets.stream().limit(1).toList() : seen;
    }

    private boolean hasAllColumns(Target target) {
        return target.schema().get().columns(versionsWith(target)).stream()
                .map(Column::name)
                .toList()
                .containsAll(rowType.fields().stream().map(DataType.Field::name).toList());
    }

    private List<WriterSchema> versionsWith(Target target) {
        return Stream.concat(versions.stream(), Stream.of(target.schema().get()))
                .distinct()
                .sorted(Comparator.comparingInt(WriterSchema::id))
                .toList();
    }
}
