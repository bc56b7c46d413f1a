package io.sluice.server.config;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A YAML value that knows where it stands. Scalars stay text until they are bound, so a password such as {@code 0123}
 * or a topic named {@code no} is never read as something else.
 *
 * @param path the keys that lead here, such as {@code schemas.kafka.tables}
 */
record Entry(String source, @Nullable Mark mark, String path, Node node) {
    static Entry parse(String source, String text) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            return root == null ? of(source, Map.of()) : new Entry(source, null, "", root);
        } catch (MarkedYAMLException failure) {
            // The parser's full message quotes the line, and its problem can end with a part of it.
            String problem = failure.getProblem()
                    .replaceFirst("(?s)(,? but (found|got)|(?<=alias|character|handle) |(?<=tag)).*", "");
            throw error(
                    source,
                    failure.getProblemMark(),
                    failure.getProblem().contains("(TAB)")
                            ? "this is not valid YAML: indent with spaces, not tabs."
                            : "this is not valid YAML: " + problem
                                    + ". Put quotes around a value that holds ${NAME}, a colon or other punctuation.");
        } catch (YAMLException failure) {
            throw error(source, null, "this is not valid YAML: " + failure.getMessage());
        }
    }

    static Entry of(String source, Map<String, ?> values) {
        return new Entry(source, null, "", new Yaml().represent(values));
    }

    boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw error("expected a single value");
    }

    List<Entry> items() {
        if (node instanceof SequenceNode sequence) {
            List<Node> items = sequence.getValue();
            return IntStream.range(0, items.size())
                    .mapToObj(index -> new Entry(
                            source, items.get(index).getStartMark(), path + "[" + (index + 1) + "]", items.get(index)))
                    .toList();
        }
        throw error("expected a list");
    }

    /** A key with nothing after it is an empty section. */
    Map<String, Entry> fields() {
        Map<String, Entry> fields = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple tuple : mapping.getValue()) {
                Mark keyMark = tuple.getKeyNode().getStartMark();
                String key = new Entry(source, keyMark, path, tuple.getKeyNode()).text();
                // Without the space in "password: x", the value becomes a part of the key.
                String shown = key.replaceFirst("(?s)([:=]).+", "$1...");
                Entry field =
                        new Entry(source, keyMark, path.isEmpty() ? shown : path + "." + shown, tuple.getValueNode());
                if (fields.put(key, field) != null) {
                    throw field.error("this key is given twice");
                }
            }
        } else if (!isNull()) {
            throw error("expected keys with values");
        }
        return fields;
    }

    SluiceException error(String problem) {
        return error(source, mark, path.isEmpty() ? problem : path + ": " + problem);
    }

    private static SluiceException error(String source, @Nullable Mark mark, String problem) {
        return new SluiceException(
                ErrorCode.INVALID_CONFIGURATION,
                "In " + source + (mark == null ? "" : ", line " + (mark.getLine() + 1)) + ": " + problem);
    }
}
