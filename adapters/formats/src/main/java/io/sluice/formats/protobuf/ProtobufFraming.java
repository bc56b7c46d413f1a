package io.sluice.formats.protobuf;

import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.formats.Output;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Target;
import io.sluice.formats.schema.WriterSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The records of one .proto file. Each starts with the indexes of its message in the file, as a registry frames it. */
public final class ProtobufFraming implements Framing {
    private final int id;
    private final ProtoFiles files;
    private final Node[] messages;

    /**
     * Throws a RuntimeException that says what is wrong with the schema.
     *
     * @param imports gives the text of an imported file
     */
    public ProtobufFraming(int id, String text, Function<String, Optional<String>> imports) {
        this.id = id;
        this.files = new ProtoFiles(text, imports);
        this.messages = nodes(ProtoFiles.prefixOf(files.root), files.root.getTypes());
    }

    @Override
    public WriterSchema select(Input input) {
        long depth = input.zigzag();
        // No indexes stand for the first message.
        Node node = pick(messages, depth == 0 ? 0 : depth < 0 ? -1 : input.zigzag());
        for (long level = 1; level < depth; level++) {
            node = pick(node.nested, input.zigzag());
        }
        return node.schema();
    }

    @Override
    public List<Target> targets(List<WriterSchema> seen) {
        List<Target> targets = new ArrayList<>();
        addTargets(messages, List.of(), targets);
        return targets;
    }

    private static void addTargets(Node[] nodes, List<Integer> outer, List<Target> targets) {
        for (int index = 0; index < nodes.length; index++) {
            List<Integer> indexes = new ArrayList<>(outer);
            indexes.add(index);
            Output header = new Output();
            if (!indexes.equals(List.of(0))) {
                header.zigzag(indexes.size());
            }
            indexes.forEach(header::zigzag);
            targets.add(new Target(nodes[index].name, new Binary(header.copy()), nodes[index]::schema));
            addTargets(nodes[index].nested, indexes, targets);
        }
    }

    /** Records that are all one message with nothing before it. With no name, the file must leave no choice. */
    public Framing bare(@Nullable String message) {
        if (message == null && messages.length != 1) {
            throw new IllegalArgumentException("set message to the records' type, out of "
                    + Arrays.stream(messages).map(node -> node.name).toList());
        }
        WriterSchema schema = Linker.link(
                id,
                files,
                message == null
                        ? files.resolve("", "." + messages[0].name)
                        : files.resolve(Objects.toString(files.root.getPackageName(), ""), message));
        return new Framing() {
            @Override
            public WriterSchema select(Input input) {
                return schema;
            }

            @Override
            public List<WriterSchema> known() {
                return List.of(schema);
            }

            @Override
            public boolean readsEmptyRecords() {
                return true;
            }
        };
    }

    private Node pick(Node[] nodes, long index) {
        if (index < 0 || index >= nodes.length) {
            throw new BadData("it names a message that schema " + id + " does not have");
        }
        return nodes[(int) index];
    }

    private Node[] nodes(String prefix, List<TypeElement> types) {
        return types.stream()
                .filter(MessageElement.class::isInstance)
                .map(type ->
                        new Node(prefix + type.getName(), nodes(prefix + type.getName() + ".", type.getNestedTypes())))
                .toArray(Node[]::new);
    }

    /** A message, which is linked when a record first names it. */
    private final class Node {
        private final String name;
        private final Node[] nested;
        private volatile @Nullable WriterSchema schema;

        Node(String name, Node[] nested) {
            this.name = name;
            this.nested = nested;
        }

        WriterSchema schema() {
            WriterSchema known = schema;
            return known != null ? known : link();
        }

        private synchronized WriterSchema link() {
            WriterSchema known = schema;
            if (known == null) {
                try {
                    known = Linker.link(id, files, files.resolve("", "." + name));
                } catch (IllegalArgumentException invalid) {
                    throw new SluiceException(
                            ErrorCode.NOT_SUPPORTED,
                            "Cannot use the registry's schema " + id + ": " + invalid.getMessage(),
                            invalid);
                }
                schema = known;
            }
            return known;
        }
    }
}
