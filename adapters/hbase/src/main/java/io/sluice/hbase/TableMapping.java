package io.sluice.hbase;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.Hash;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.key.Salt;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * How one HBase table is shown.
 *
 * @param table its name in HBase, if that is another
 * @param key if left out, the whole key is {@code rowkey}
 * @param columns if left out, they are discovered
 */
public record TableMapping(
        @Nullable String table,
        @Nullable List<KeyPartMapping> key,
        @Nullable Salt salt,
        @Nullable Hash hash,
        @Nullable List<ColumnMapping> columns) {
    static final TableMapping NONE = new TableMapping(null, null, null, null, null);

    public TableMapping {
        checkArgument(key == null || !key.isEmpty(), "key needs at least one part");
        checkArgument(salt == null || hash == null, "a key has a salt or a hash, not both");
        checkArgument(key != null || (salt == null && hash == null), "a salt or a hash needs the key's parts");
        Set<String> names = new HashSet<>(Set.of(Column.ERROR.name()));
        for (String name :
                key == null ? List.of(KeyLayout.ROWKEY) : new KeyLayout(key, salt == null ? hash : salt).names()) {
            checkArgument(names.add(name), "the column name '%s' is taken", name);
        }
        for (ColumnMapping column : columns == null ? List.<ColumnMapping>of() : columns) {
            checkArgument(names.add(column.name()), "the column name '%s' is taken", column.name());
        }
    }

    TableName tableName(String sqlName) {
        String name = table == null ? sqlName : table;
        try {
            return TableName.valueOf(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + name + "' cannot be the name of an HBase table", e);
        }
    }

    boolean isPhoenix() {
        return (key != null && key.stream().anyMatch(part -> part.encoding() == Encoding.PHOENIX))
                || (columns != null && columns.stream().anyMatch(column -> column.encoding() == Encoding.PHOENIX));
    }

    KeyLayout layout(DataType discoveredType) {
        return key == null ? KeyLayout.whole(discoveredType) : new KeyLayout(key, salt == null ? hash : salt);
    }

    /** With what was discovered in place of what is left out. */
    TableMapping pinned(String sqlName, DataType keyType, Collection<CellColumn> discovered) {
        return new TableMapping(
                table == null ? sqlName : table,
                key == null ? List.of(KeyPartMapping.of(KeyLayout.ROWKEY, keyType, null)) : key,
                salt,
                hash,
                columns != null || discovered.isEmpty()
                        ? columns
                        : discovered.stream()
                                .filter(found -> found.column().isVisible())
                                .map(TableMapping::mappingOf)
                                .toList());
    }

    private static ColumnMapping mappingOf(CellColumn found) {
        Column column = found.column();
        CellName cell = found.cell();
        return cell == null
                ? new ColumnMapping(column.name(), null, found.family().asText(), column.type(), null, null, null, null)
                : ColumnMapping.of(column.name(), cell.escaped(), column.type(), null);
    }
}
