package io.sluice.api.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeepTypeTest {
    @ParameterizedTest
    @CsvSource({"ARRAY<,>,1", "'ROW(a ',),1", "'',' ARRAY',1", "ARRAY<,> ARRAY,2"})
    void aTypeNestsAHundredDeep(String open, String close, int levels) {
        int most = 100 / levels;
        DataType deepest = DataType.parse(open.repeat(most) + "INT" + close.repeat(most));
        assertThat(DataType.parse(deepest.toString())).isEqualTo(deepest);
        for (int count : new int[] {most + 1, 15_000}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> DataType.parse(open.repeat(count) + "INT" + close.repeat(count)))
                    .withMessageEndingWith("a type can nest at most 100 deep");
        }
    }
}
