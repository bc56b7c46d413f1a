package io.sluice.server.api;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Catalog;
import io.sluice.engine.ListedFunction;
import io.sluice.engine.Vocabulary;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sqlline.ExtensibleSqlLine;

/** The catalog as the API shows it. None of these runs a statement. */
final class Browsing {
    record Entry(String name, boolean view) {}

    record Column(String name, String type, boolean hidden, String remarks) {}

    record Table(String remarks, @Nullable String storedName, List<Column> columns) {}

    record Words(List<String> reserved, List<ListedFunction> functions) {}

    private Browsing() {}

    static List<Entry> tables(Catalog catalog, String schema) {
        return catalog.tables(schema).stream()
                .map(name -> new Entry(name, catalog.isView(schema, name)))
                .toList();
    }

    static Table table(Catalog catalog, String schema, String name) {
        List<Column> columns = Stream.concat(
                        catalog.columns(schema, name).stream(), catalog.hiddenColumns(schema, name).stream())
                .map(column ->
                        new Column(column.name(), column.type().toString(), !column.isVisible(), column.remarks()))
                .toList();
        if (columns.isEmpty()) {
            throw new SluiceException(ErrorCode.UNKNOWN_TABLE, "The schema " + schema + " has no table " + name);
        }
        return new Table(
                catalog.remarks(schema, name), catalog.storedName(schema, name).orElse(null), columns);
    }

    static Words words(Catalog catalog) {
        return new Words(
                Streams.concat(
                                ExtensibleSqlLine.standardReservedWords().stream(),
                                Splitter.on(',').splitToStream(Vocabulary.KEYWORDS.commaSeparated()))
                        .sorted()
                        .toList(),
                catalog.listFunctions());
    }
}
