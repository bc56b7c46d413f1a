package io.sluice.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;

class ProtobufRowEncoderTest {
    private static final List<DataType> TYPES =
            List.of(DataType.BIGINT, DataType.VARCHAR, DataType.DOUBLE, DataType.array(DataType.VARCHAR));

    /** Texts have the lengths at which a cell's, a row's or their own length needs one more byte. */
    @Provide
    Arbitrary<List<List<Object>>> rows() {
        Arbitrary<String> texts = Arbitraries.oneOf(
                        Arbitraries.integers().between(0, 140),
                        Arbitraries.integers().between(16_350, 16_400))
                .map("x"::repeat)
                .injectNull(0.1);
        return Combinators.combine(
                        Arbitraries.longs().injectNull(0.1),
                        texts,
                        Arbitraries.doubles(),
                        texts.list().ofMaxSize(3).injectNull(0.1))
                .as((whole, text, fraction, array) -> Arrays.<Object>asList(whole, text, fraction, array))
                .list()
                .ofMaxSize(8);
    }

    @Property(seed = "1", tries = 500)
    void avaticaReadsBackWhatWasWritten(@ForAll("rows") List<List<Object>> rows) throws IOException {
        Vector[] columns = Batch.ofRows(TYPES, rows).columns().toArray(Vector[]::new);
        RowEncoder encoder = new ProtobufRowEncoder(0);
        for (int row = 0; row < rows.size(); row++) {
            encoder.append(columns, row);
        }
        List<Object> read = new ArrayList<>();
        Meta.Frame.fromProto(Common.Frame.parseFrom(encoder.finish())).rows.forEach(read::add);
        assertThat(read).isEqualTo(rows);
    }
}
