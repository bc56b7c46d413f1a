package io.sluice.examples.adapter;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import io.sluice.api.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes the schemas of {@code type: calendar}, which have one table, {@code days}. */
public final class CalendarFactory implements SourceFactory<CalendarFactory.Settings> {
    /** The keys {@code first-year} and {@code last-year}. */
    public record Settings(int firstYear, int lastYear) {
        public Settings {
            if (firstYear < 1 || lastYear < firstYear || lastYear > 9999) {
                throw new IllegalArgumentException("first-year and last-year are years from 1 to 9999, in order");
            }
        }
    }

    @Override
    public String type() {
        return "calendar";
    }

    @Override
    public Class<Settings> configurationType() {
        return Settings.class;
    }

    @Override
    public Source create(String schemaName, Settings settings) {
        Map<String, Table> tables = Map.of("days", new Days(settings.firstYear(), settings.lastYear()));
        return new Source() {
            @Override
            public Set<String> tableNames() {
                return tables.keySet();
            }

            @Override
            public Optional<Table> table(String name) {
                return Optional.ofNullable(tables.get(name));
            }

            @Override
            public List<String> check() {
                return List.of();
            }

            @Override
            public void close() {}
        };
    }
}
