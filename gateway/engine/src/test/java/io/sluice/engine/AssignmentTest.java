package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Assignment;
import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class AssignmentTest {
    @Property(seed = "10", tries = 2000)
    void anExactNumberIsKeptOrRefused(
            @ForAll int digits,
            @ForAll @IntRange(min = 0, max = 6) int scale,
            @ForAll @IntRange(min = 0, max = 5) int targetScale) {
        BigDecimal value = BigDecimal.valueOf(digits, scale);
        DataType target = DataType.decimal(8, targetScale);
        boolean fits = value.stripTrailingZeros().scale() <= targetScale
                && value.abs().compareTo(BigDecimal.TEN.pow(8 - targetScale)) < 0;
        try {
            assertThat((BigDecimal) Assignment.assign(value, DataType.decimal(20, scale), target))
                    .isEqualByComparingTo(value);
            assertThat(fits).isTrue();
        } catch (SluiceException refused) {
            assertThat(fits).isFalse();
        }
    }

    @Property(seed = "11", tries = 2000)
    void everyDoubleComesBackFromItsText(@ForAll long bits) {
        double value = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L) + 0.0;
        Object text = Assignment.assign(value, DataType.DOUBLE, DataType.VARCHAR);
        assertThat(Assignment.assign(text, DataType.VARCHAR, DataType.DOUBLE)).isEqualTo(Double.valueOf(value));
    }
}
