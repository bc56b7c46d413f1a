package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** PostgreSQL's literal for bytes, {@code '\x00ff'}, which its drivers write in place of a parameter. */
public final class HexBytes {
    private static final Pattern FORM = Pattern.compile("\\\\x\\p{XDigit}*+");

    private HexBytes() {}

    /** For a place that takes bytes. Anything but such a literal is returned as it is. */
    public static SqlNode decode(SqlNode node) {
        if (!(node instanceof SqlCharStringLiteral literal)) {
            return node;
        }
        String text = literal.getValueAs(String.class);
        if (!FORM.matcher(text).matches()) {
            return node;
        }
        if (text.length() % 2 != 0) {
            throw Syntax.error(node, ErrorCode.INVALID_CAST, "Bytes after \\x take two hexadecimal digits each");
        }
        return SqlLiteral.createBinaryString(HexFormat.of().parseHex(text, 2, text.length()), node.getParserPosition());
    }
}
