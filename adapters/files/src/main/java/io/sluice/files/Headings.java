package io.sluice.files;

import com.google.common.base.CharMatcher;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names and declared types in a header such as {@code EMPNO:int,NAME:string,CITY}. */
final class Headings {
    private static final Pattern TYPED = Pattern.compile("(?s)(.+):(\\w+(?:\\([\\d, ]+\\))?)");

    /** The names that Calcite's CSV adapter has for types, where SQL has another. */
    private static final Map<String, String> SQL_NAMES = Map.of(
            "string",
            "VARCHAR",
            "char",
            "VARCHAR",
            "byte",
            "TINYINT",
            "short",
            "SMALLINT",
            "long",
            "BIGINT",
            "float",
            "REAL");

    /**
     * One cell of the header.
     *
     * @param name distinct from the others
     */
    record Heading(String name, boolean isNamed, @Nullable DataType type) {}

    private Headings() {}

    static List<Heading> of(DataFile file, List<String> cells) {
        List<Heading> written = new ArrayList<>();
        String mistake = null;
        for (String cell : cells) {
            Matcher parts = TYPED.matcher(cell);
            DataType type = null;
            try {
                if (parts.matches()) {
                    type = DataType.parse(
                            SQL_NAMES.getOrDefault(parts.group(2).toLowerCase(Locale.ROOT), parts.group(2)));
                }
            } catch (IllegalArgumentException notAType) {
                mistake = "the type of '" + parts.group(1) + "' in its header: " + notAType.getMessage();
            }
            if (cell.matches("(?is).*:(decimal|numeric)\\(\\d+")) {
                throw file.refusal("a type with a comma needs quotes in the header, as in \"price:decimal(9,2)\"");
            }
            String name = type == null ? cell : CharMatcher.whitespace().trimFrom(parts.group(1));
            written.add(new Heading(name.isEmpty() ? "column" + (written.size() + 1) : name, !name.isEmpty(), type));
        }
        // In a header that declares no type, a colon is a part of the name.
        if (mistake != null && written.stream().anyMatch(heading -> heading.type() != null)) {
            throw file.refusal(mistake);
        }
        Set<String> taken = written.stream().map(Heading::name).collect(Collectors.toCollection(HashSet::new));
        Map<String, Integer> uses = new HashMap<>();
        List<Heading> distinct = new ArrayList<>();
        for (Heading heading : written) {
            String name = heading.name();
            if (uses.merge(name, 1, Integer::sum) > 1) {
                for (name += "_" + uses.get(name); !taken.add(name); ) {
                    name += "_";
                }
            }
            distinct.add(new Heading(name, heading.isNamed(), heading.type()));
        }
        return distinct;
    }
}
