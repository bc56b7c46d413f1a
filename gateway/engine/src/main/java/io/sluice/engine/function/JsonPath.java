package io.sluice.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Streams;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.formats.json.JsonLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path of members, elements and wildcards, such as {@code $.items[*].sku}. As the standard has it, text that is not
 * JSON gives NULL or false.
 *
 * @param steps each is a member's name, an element's index from 0, or a wildcard
 */
public record JsonPath(List<Object> steps) {
    private static final int MAX_LENGTH = 1000;
    private static final Pattern ROOT = Pattern.compile("(?i) *(?:(?:lax|strict) +)?\\$");
    private static final Pattern STEP = Pattern.compile(
            "\\.([\\p{L}\\p{M}\\p{N}_$@-]+)|\\.\"([^\"]*)\"|\\.?\\['([^']*)']|\\.?\\[\"([^\"]*)\"]|\\[([0-9]{1,9})]|\\.\\*|\\[\\*]");
    private static final Cache<String, JsonPath> KNOWN =
            Caffeine.newBuilder().maximumSize(1000).build();

    private enum Wildcard {
        ALL
    }

    public static JsonPath of(String path) {
        return KNOWN.get(path, JsonPath::parse);
    }

    private static JsonPath parse(String path) {
        Matcher root = ROOT.matcher(path);
        if (path.length() > MAX_LENGTH || !root.lookingAt()) {
            throw unsupported(path);
        }
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int start = root.end(); start < path.length(); start = step.end()) {
            if (!step.region(start, path.length()).lookingAt()) {
                throw unsupported(path);
            }
            steps.add(
                    step.group(5) != null
                            ? Integer.valueOf(step.group(5))
                            : IntStream.rangeClosed(1, 4)
                                    .<Object>mapToObj(step::group)
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElse(Wildcard.ALL));
        }
        return new JsonPath(List.copyOf(steps));
    }

    private static SluiceException unsupported(String path) {
        return new SluiceException(
                ErrorCode.INVALID_ARGUMENT,
                "A JSON path is $ and then steps such as .name, .\"any name\", [0] and [*], in at most " + MAX_LENGTH
                        + " characters, unlike " + Texts.quote(path));
    }

    public boolean hasWildcard() {
        return steps.contains(Wildcard.ALL);
    }

    /** The one scalar that the path leads to. */
    public @Nullable String value(String json) {
        if (!hasWildcard()) {
            byte[] bytes = json.getBytes(UTF_8);
            return new JsonLookup(steps).scalar(bytes, 0, bytes.length);
        }
        List<JsonNode> found = find(json);
        return found.size() == 1 && found.get(0).isValueNode() ? JsonText.text(found.get(0)) : null;
    }

    /** The array or object that the path leads to. What a wildcard finds comes as an array. */
    public @Nullable String query(String json) {
        if (hasWildcard()) {
            return all(json);
        }
        return find(json).stream()
                .filter(JsonNode::isContainerNode)
                .map(JsonNode::toString)
                .findFirst()
                .orElse(null);
    }

    /** An array of all that the path leads to. */
    public @Nullable String all(String json) {
        List<JsonNode> found = find(json);
        return found.isEmpty()
                ? null
                : JsonNodeFactory.instance.arrayNode().addAll(found).toString();
    }

    public boolean exists(String json) {
        return !find(json).isEmpty();
    }

    private List<JsonNode> find(String json) {
        List<JsonNode> found = JsonText.tryParse(json).stream().toList();
        for (Object step : steps) {
            found = found.stream()
                    .flatMap(node -> step instanceof Wildcard
                            ? Streams.stream(node)
                            : Stream.ofNullable(
                                    step instanceof Integer index ? node.get(index) : node.get((String) step)))
                    .toList();
        }
        return found;
    }
}
