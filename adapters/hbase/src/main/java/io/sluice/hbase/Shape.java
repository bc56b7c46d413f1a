package io.sluice.hbase;

import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.TextValues;
import io.sluice.hbase.codec.RawCodec;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** What has been seen of a table's keys and cells, and the columns that follow from it. For one thread. */
final class Shape {
    /** A family with more qualifiers than this holds data in their names. */
    static final int MAX_COLUMNS_IN_A_FAMILY = 500;

    private static final class Qualifier {
        private int rows;
        private boolean text = true;
        private boolean shown;
    }

    private static final class Family {
        private final SortedMap<Binary, Qualifier> qualifiers = new TreeMap<>();
        private boolean open;
        private boolean textQualifiers = true;
        private boolean textValues = true;
    }

    private final SortedMap<Binary, Family> families = new TreeMap<>();
    private final Set<CellName> misfits = new HashSet<>();
    private boolean textKeys = true;
    private int rows;

    /** Drops what is known of any other family. */
    void setFamilies(Collection<Binary> names) {
        families.keySet().retainAll(names);
        names.forEach(name -> families.computeIfAbsent(name, unused -> new Family()));
    }

    Set<Binary> families() {
        return Set.copyOf(families.keySet());
    }

    void addKey(byte[] key) {
        rows++;
        addKeyType(key);
    }

    void addKeyType(byte[] key) {
        textKeys &= TextValues.looksLikeText(key);
    }

    void add(Cell cell) {
        Family family = families.computeIfAbsent(new Binary(CellUtil.cloneFamily(cell)), unused -> new Family());
        if (CellName.isMarker(cell)) {
            return;
        }
        Binary name = new Binary(CellUtil.cloneQualifier(cell));
        boolean textName = TextValues.looksLikeText(name.bytes());
        boolean textValue = TextValues.looksLikeText(CellUtil.cloneValue(cell));
        family.textQualifiers &= textName;
        family.textValues &= textValue;
        if (textName && family.qualifiers.size() < MAX_COLUMNS_IN_A_FAMILY) {
            family.qualifiers.putIfAbsent(name, new Qualifier());
        }
        Qualifier qualifier = family.qualifiers.get(name);
        if (qualifier == null) {
            family.open = true;
        } else {
            qualifier.rows++;
            qualifier.text &= textValue;
        }
    }

    /** Remembers that a cell is not text, even in a family that has too many qualifiers to remember each. */
    void addBinary(Cell cell) {
        add(cell);
        misfits.add(CellName.of(cell));
    }

    DataType keyType() {
        return typeOf(textKeys);
    }

    /** The cells that have held something other than text. */
    Set<CellName> binaryCells() {
        Set<CellName> cells = new HashSet<>(misfits);
        families.forEach((name, family) -> family.qualifiers.forEach((qualifierName, qualifier) -> {
            if (!qualifier.text) {
                cells.add(new CellName(name, qualifierName));
            }
        }));
        return cells;
    }

    /**
     * A column for each qualifier. An open-ended family is a MAP, beside columns for the qualifiers that most rows have
     * and for those that were columns before.
     */
    List<CellColumn> columns(Collection<String> takenNames) {
        Map<CellName, DataType> cells = new TreeMap<>();
        families.forEach((name, family) -> family.qualifiers.forEach((qualifierName, qualifier) -> {
            qualifier.shown |= !family.open || (rows > 1 && qualifier.rows > rows / 2);
            if (qualifier.shown) {
                cells.put(new CellName(name, qualifierName), typeOf(qualifier.text));
            }
        }));
        Set<String> used = new HashSet<>(takenNames);
        Set<String> ambiguous = new HashSet<>();
        for (CellName cell : cells.keySet()) {
            String name = cell.qualifier().asText();
            if (!used.add(name) || name.isEmpty() || name.contains(":")) {
                ambiguous.add(name);
            }
        }

        List<CellColumn> columns = new ArrayList<>();
        cells.forEach((cell, type) -> {
            String qualifier = cell.qualifier().asText();
            String name = ambiguous.contains(qualifier) ? unique(cell.toString(), used) : qualifier;
            columns.add(CellColumn.of(name, Column.Role.DATA, cell, new RawCodec(type)));
        });
        families.forEach((name, family) -> {
            if (family.open) {
                DataType values = typeOf(family.textValues);
                Column column =
                        Column.of(unique(name.asText(), used), DataType.map(typeOf(family.textQualifiers), values));
                columns.add(new CellColumn(column, name, null, new RawCodec(values)));
            }
        });
        return columns;
    }

    private static String unique(String wanted, Set<String> used) {
        StringBuilder name = new StringBuilder(wanted);
        while (!used.add(name.toString())) {
            name.append('_');
        }
        return name.toString();
    }

    static DataType typeOf(boolean text) {
        return text ? DataType.VARCHAR : DataType.VARBINARY;
    }
}
