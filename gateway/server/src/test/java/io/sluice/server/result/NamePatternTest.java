package io.sluice.server.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class NamePatternTest {
    @Property(seed = "1")
    void matchesAsTheRegularExpressionWould(
            @ForAll @Chars({'a', 'b', '%', '_'}) @StringLength(min = 1, max = 6) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 6) String name) {
        assertThat(!NamePattern.of(pattern).select(List.of(name)).isEmpty())
                .isEqualTo(name.matches(pattern.replace("_", ".").replace("%", ".*")));
    }

    @Example
    void escapesAndCase() {
        List<String> names = List.of("a_b", "a.b", "a%b", "a🙂b", "A_B", "a\\");
        assertThat(NamePattern.of("a\\_b").select(names)).containsExactly("a_b");
        assertThat(NamePattern.of("a\\%b").select(names)).containsExactly("a%b");
        assertThat(NamePattern.of("a_b").select(names)).containsExactly("a_b", "a.b", "a%b", "a🙂b");
        assertThat(NamePattern.of("A.B").select(names)).containsExactly("a.b");
        assertThat(NamePattern.of("a\\\\").select(names)).containsExactly("a\\");
        assertThat(NamePattern.of("%a".repeat(50) + "b").select(List.of("a".repeat(200))))
                .isEmpty();
    }
}
