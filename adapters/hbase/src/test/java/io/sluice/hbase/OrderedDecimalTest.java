package io.sluice.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.hbase.codec.Encoding;
import java.math.BigDecimal;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedDecimalTest {
    @ParameterizedTest
    @ValueSource(strings = {"1e30", "-1e30", "1e-30", "-1e-30", "12e990", "-12e990", "12e-990", "-12e-990"})
    void theWidestExponentsOfADecimalAreRead(BigDecimal number) {
        DataType type = DataType.decimal(1000, Math.max(0, number.scale()));
        SimplePositionedMutableByteRange cell = new SimplePositionedMutableByteRange(20);
        int length = OrderedBytes.encodeNumeric(cell, number, Order.ASCENDING);
        VectorBuilder read = VectorBuilder.of(type, 1);

        assertThat(Encoding.ORDERED.codec(type, null).decoder().decode(cell.getBytes(), 0, length, read))
                .isNull();
        assertThat((BigDecimal) read.build().get(0)).isEqualByComparingTo(number);
    }
}
