package io.sluice.formats.avro;

import io.sluice.api.type.Binary;
import io.sluice.formats.Output;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Target;
import io.sluice.formats.schema.WriterSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The records of one Avro schema. If that is a union, each record starts by picking its type. */
public final class AvroFraming implements Framing {
    final int id;

    private final boolean isUnion;
    private final List<WriterSchema> branches;
    private final Map<String, Schema> records = new HashMap<>();

    /**
     * Throws a RuntimeException that says what is wrong with the schema.
     *
     * @param references the schemas whose types this one names, each after those that it needs itself
     */
    public AvroFraming(int id, String text, Collection<String> references) {
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        references.forEach(parser::parse);
        Schema root = parser.parse(text);
        this.id = id;
        this.isUnion = root.isUnion();
        this.branches = (isUnion ? root.getTypes() : List.of(root))
                .stream()
                        .<WriterSchema>map(branch -> new AvroSchema(this, branch, null))
                        .toList();
        Deque<Schema> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            Schema schema = open.pop();
            switch (schema.getType()) {
                case UNION -> open.addAll(schema.getTypes());
                case ARRAY -> open.add(schema.getElementType());
                case MAP -> open.add(schema.getValueType());
                case RECORD -> {
                    if (records.putIfAbsent(schema.getFullName(), schema) == null) {
                        schema.getFields().forEach(field -> open.add(field.schema()));
                        schema.getAliases().forEach(alias -> records.putIfAbsent(alias, schema));
                    }
                }
                default -> {}
            }
        }
    }

    @Nullable Schema record(String fullName) {
        return records.get(fullName);
    }

    @Override
    public WriterSchema select(Input input) {
        return branches.get(isUnion ? AvroSyntax.choice(input, branches.size()) : 0);
    }

    @Override
    public List<WriterSchema> known() {
        return branches;
    }

    @Override
    public List<Target> targets(List<WriterSchema> seen) {
        List<Target> targets = new ArrayList<>();
        for (int index = 0; index < branches.size(); index++) {
            AvroSchema branch = (AvroSchema) branches.get(index);
            Output header = new Output();
            if (isUnion) {
                header.zigzag(index);
            }
            if (!branch.isNull()) {
                targets.add(new Target(branch.typeName(), new Binary(header.copy()), () -> branch));
            }
        }
        return targets;
    }
}
