package io.sluice.engine.dialect;

import io.sluice.engine.function.Values;
import java.text.CollationKey;
import java.text.Collator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/** Makes text literals that compare by code point, so that Calcite's simplifier agrees with execution. */
public final class SluiceRexBuilder extends RexBuilder {
    public static final RexBuilder INSTANCE = new SluiceRexBuilder();

    private SluiceRexBuilder() {
        super(SluiceTypeFactory.INSTANCE);
    }

    @Override
    @SuppressWarnings("rawtypes") // Calcite's signature
    protected RexLiteral makeLiteral(@Nullable Comparable value, RelDataType type, SqlTypeName typeName) {
        return super.makeLiteral(
                value instanceof NlsString text ? new NlsString(text.getValue(), "UTF-8", CodePoints.COLLATION) : value,
                type,
                typeName);
    }

    /** Equal to the collation of every text type, since collations compare by name, so Calcite keeps it. */
    private static final class CodePoints extends SqlCollation {
        private static final long serialVersionUID = 1L;
        static final SqlCollation COLLATION = new CodePoints();

        private CodePoints() {
            super(Coercibility.IMPLICIT);
        }

        @Override
        public Collator getCollator() {
            return new Collator() {
                @Override
                public int compare(String left, String right) {
                    return Values.compareText(left, right);
                }

                @Override
                public CollationKey getCollationKey(String source) {
                    throw new UnsupportedOperationException("Calcite only compares");
                }

                @Override
                public int hashCode() {
                    return 0;
                }
            };
        }
    }
}
