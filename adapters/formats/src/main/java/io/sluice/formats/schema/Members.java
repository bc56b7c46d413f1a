package io.sluice.formats.schema;

import io.sluice.api.ErrorCode;
import io.sluice.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the given value of each field of one record type, for one thread. */
public final class Members {
    private final List<List<String>> names;
    private @Nullable DataType matched;
    private int[] sources = {};

    /** Takes each field's names across versions, the current one first. */
    public Members(List<List<String>> names) {
        this.names = names;
    }

    /** Null for a field that is not given. Throws if a value other than NULL has no field. */
    public @Nullable Given[] of(Given record) {
        List<Given> members = record.members();
        if (record.type().kind() != DataType.Kind.ROW || !record.type().equals(matched)) {
            matched = record.type();
            sources = Typing.match(
                    names,
                    members.stream()
                            .map(member -> new DataType.Field(member.name(), member.type()))
                            .toList());
        }
        @Nullable Given[] fields = new Given[sources.length];
        boolean[] taken = new boolean[members.size()];
        for (int field = 0; field < fields.length; field++) {
            if (sources[field] >= 0) {
                fields[field] = members.get(sources[field]);
                taken[sources[field]] = true;
            }
        }
        for (int member = 0; member < taken.length; member++) {
            if (!taken[member] && !members.get(member).isNull()) {
                throw members.get(member)
                        .refusal(ErrorCode.UNKNOWN_COLUMN, "the schema that is written has no such field");
            }
        }
        return fields;
    }
}
