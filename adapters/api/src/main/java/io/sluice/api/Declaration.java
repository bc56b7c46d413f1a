package io.sluice.api;

import com.google.common.base.CaseFormat;
import io.sluice.api.type.DataType;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a configuration record back into the maps, lists and text that {@link SourceFactory} binds it from. */
public final class Declaration {
    private Declaration() {}

    /** Leaves out what is null or false. The record must be public. */
    public static Map<String, Object> of(Record settings) {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (RecordComponent component : settings.getClass().getRecordComponents()) {
            try {
                Object value = component.getAccessor().invoke(settings);
                if (value != null && !value.equals(false)) {
                    entries.put(CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, component.getName()), plain(value));
                }
            } catch (ReflectiveOperationException failure) {
                throw new LinkageError("Cannot read " + component, failure);
            }
        }
        return entries;
    }

    private static Object plain(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(Declaration::plain).toList();
        }
        if (value instanceof Record nested && !(value instanceof DataType)) {
            return of(nested);
        }
        if (value instanceof Enum<?> constant) {
            return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, constant.name());
        }
        return value instanceof Duration duration ? text(duration) : value.toString();
    }

    private static String text(Duration duration) {
        long amount = duration.toMillis();
        List<String> units = List.of("ms", "s", "m", "h", "d");
        int[] steps = {1000, 60, 60, 24};
        int unit = 0;
        while (unit < steps.length && amount % steps[unit] == 0) {
            amount /= steps[unit++];
        }
        return amount + units.get(unit);
    }
}
