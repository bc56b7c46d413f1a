package io.sluice.hbase.scan;

import io.sluice.api.type.Binary;
import io.sluice.formats.TextValues;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A family and a qualifier. They sort as the cells of a row do. */
public record CellName(Binary family, Binary qualifier) implements Comparable<CellName> {
    /** Of the cell that only says that its row exists. It is no column, and no entry of a map. */
    public static final Binary MARKER = Binary.ofText("_sluice");

    private static final Comparator<CellName> ORDER =
            Comparator.comparing(CellName::family).thenComparing(CellName::qualifier);

    /** Reads {@code family:qualifier}, or returns null. */
    public static @Nullable CellName parse(String text) {
        int colon = text.indexOf(':');
        return colon < 1
                ? null
                : new CellName(Binary.ofText(text.substring(0, colon)), Binary.ofText(text.substring(colon + 1)));
    }

    /** As {@link #parse}, but a qualifier with {@code \xNN} in it is read as the HBase shell prints bytes. */
    public static @Nullable CellName parseEscaped(String text) {
        CellName name = parse(text);
        return name == null || !name.qualifier.asText().matches("\\p{ASCII}*\\\\x[0-9A-F]{2}\\p{ASCII}*")
                ? name
                : new CellName(name.family, new Binary(Bytes.toBytesBinary(name.qualifier.asText())));
    }

    /** The text that {@link #parseEscaped} reads as this name. */
    public String escaped() {
        return equals(parseEscaped(toString()))
                ? toString()
                : family.asText() + ":" + Bytes.toStringBinary(qualifier.bytes());
    }

    public static CellName of(Cell cell) {
        return new CellName(new Binary(CellUtil.cloneFamily(cell)), new Binary(CellUtil.cloneQualifier(cell)));
    }

    public static boolean isMarker(Cell cell) {
        return is(MARKER, cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    }

    /** Quicker than a comparison, since names are short. */
    boolean names(Cell cell) {
        return is(qualifier, cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength())
                && is(family, cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
    }

    private static boolean is(Binary name, byte[] data, int start, int length) {
        byte[] bytes = name.bytes();
        if (bytes.length != length) {
            return false;
        }
        for (int index = 0; index < length; index++) {
            if (bytes[index] != data[start + index]) {
                return false;
            }
        }
        return true;
    }

    int compareToCell(Cell cell) {
        int comparison = compare(family, cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
        return comparison != 0
                ? comparison
                : compare(qualifier, cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    }

    private static int compare(Binary name, byte[] data, int start, int length) {
        return Arrays.compareUnsigned(name.bytes(), 0, name.bytes().length, data, start, start + length);
    }

    @Override
    public int compareTo(CellName other) {
        return ORDER.compare(this, other);
    }

    /** Text as it is, and other bytes as the HBase shell prints them. */
    public static String printable(byte[] bytes) {
        return TextValues.looksLikeText(bytes) ? new Binary(bytes).asText() : Bytes.toStringBinary(bytes);
    }

    @Override
    public String toString() {
        return family.asText() + ":" + qualifier.asText();
    }
}
