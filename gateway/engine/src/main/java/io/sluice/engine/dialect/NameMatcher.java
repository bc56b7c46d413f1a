package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Names match in any case, and an exact match comes first. */
public final class NameMatcher implements SqlNameMatcher {
    public static final SqlNameMatcher INSTANCE = new NameMatcher();

    private static final SqlNameMatcher ANY_CASE = SqlNameMatchers.withCaseSensitive(false);

    private NameMatcher() {}

    public static Optional<String> find(Collection<String> names, String name) {
        if (names.contains(name)) {
            return Optional.of(name);
        }
        List<String> matches = names.stream()
                .filter(name::equalsIgnoreCase)
                .distinct()
                .sorted()
                .toList();
        if (matches.size() > 1) {
            throw new SluiceException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "'" + name + "' could be any of " + matches + ": write it in the exact case");
        }
        return matches.stream().findFirst();
    }

    /** A sentence that offers the nearest name, or nothing if none is near. */
    public static String suggest(Collection<String> names, String name) {
        LevenshteinDistance distance = new LevenshteinDistance(Math.max(2, name.length() / 3));
        Map<String, Integer> distances = new TreeMap<>();
        for (String candidate : names) {
            distances.put(candidate, distance.apply(candidate.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)));
        }
        return distances.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .min(Comparator.comparing(Map.Entry::getValue))
                .map(entry -> ". Did you mean \"" + entry.getKey() + "\"?")
                .orElse("");
    }

    /** True, because Calcite otherwise calls two columns that differ by case alone ambiguous. */
    @Override
    public boolean isCaseSensitive() {
        return true;
    }

    @Override
    public boolean matches(String string, String name) {
        return ANY_CASE.matches(string, name);
    }

    @Override
    public <K extends List<String>, V> @Nullable V get(Map<K, V> map, List<String> prefixNames, List<String> names) {
        return ANY_CASE.get(map, prefixNames, names);
    }

    @Override
    public String bestString() {
        return ANY_CASE.bestString();
    }

    @Override
    public @Nullable RelDataTypeField field(RelDataType rowType, String fieldName) {
        RelDataTypeField exact = rowType.getField(fieldName, true, false);
        return exact != null || !rowType.isStruct()
                ? exact
                : find(rowType.getFieldNames(), fieldName)
                        .map(name -> rowType.getField(name, true, false))
                        .orElse(null);
    }

    @Override
    public int frequency(Iterable<String> names, String name) {
        int exact = SqlNameMatchers.withCaseSensitive(true).frequency(names, name);
        return exact > 0 ? exact : ANY_CASE.frequency(names, name);
    }

    @Override
    public Set<String> createSet() {
        return new LinkedHashSet<>();
    }
}
