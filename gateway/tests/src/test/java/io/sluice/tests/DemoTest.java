package io.sluice.tests;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.demo.Demo;
import io.sluice.demo.SampleData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DemoTest {
    @Test
    @Timeout(300)
    void theSuggestedQueriesRunAndTheJoinIsRight() throws Exception {
        SampleData data = SampleData.generate();
        Map<String, String> countries =
                data.users().stream().collect(toMap(SampleData.User::id, SampleData.User::country));
        List<String> expected = data.searches().stream()
                .collect(groupingBy(search -> countries.get(search.userId()), summingInt(SampleData.Search::pageViews)))
                .entrySet()
                .stream()
                .map(views -> views.getKey() + "," + views.getValue())
                .toList();

        Commands.Outcome outcome = Commands.run(
                Commands.java(
                        Commands.classPath("examples/demo"),
                        List.of(),
                        Demo.class.getName(),
                        "--format",
                        "csv",
                        "-e",
                        String.join(";", Demo.SUGGESTIONS)),
                "");

        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        assertThat(outcome.err().lines())
                .as("progress and nothing else")
                .allMatch(line -> line.matches("\\[ *\\d+ s] .*"));
        assertThat(outcome.out()
                        .lines()
                        .dropWhile(line -> !line.startsWith("country,"))
                        .skip(1))
                .containsExactlyInAnyOrderElementsOf(expected);
    }
}
