package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV files as people and spreadsheets save them. */
class SavedFilesTest {
    private static final String HEADER = "name,amount,day\n";
    private static final String ROWS = "Zoë,1234.50,2024-01-31\nBo,-7.25,2023-02-01\n";

    @TempDir
    Path directory;

    private Table table(String text, FileOptions options) {
        return new Folder(directory, options).write("t.csv", text);
    }

    private List<String> lines(String text) {
        return Folder.lines(table(text, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER + ROWS,
                "\uFEFF" + HEADER + ROWS,
                "name,amount,day\rZoë,1234.50,2024-01-31\r\rBo,-7.25,2023-02-01",
                "name ; amount ; day;\r\n Zoë ; 1.234,50; 31.01.2024;\r\n;;;\r\n  \r\nBo;-7,25;1.2.2023;\r\n;;;\r\n",
                "name\tamount\tday\nZoë\t1,234.50\t1/31/2024\nBo\t(7.25)\t2/1/2023\n",
                "sep=|\nname|amount|day\nZoë|1\u00a0234,50|31/01/2024\nBo|7,25-|01/02/2023\n",
                "\"name\",\"amount\",\"day\"\n\"Zoë\",\"１２３４.50\",\"Jan 31, 2024\"\n\"Bo\",\"\u22127.25\",\"1 February 2023\"\n",
                "name,amount,day\nZoë,1.2345E+03,2024/01/31\nBo,-7.25,01-Feb-2023\n",
                "Sales report\n\n" + HEADER + ROWS,
                "Sales report,,\n" + HEADER + ROWS,
                "Exported,2024-05-01\nBy,Ann\n\n" + HEADER + ROWS,
                "# made by a program\n" + HEADER + ROWS,
                "Who,What,\n" + HEADER + ROWS,
                HEADER + ROWS + "Total,1227.25,\n",
                HEADER + "Zoë,1234.50,2024-01-31\n" + HEADER + "Bo,-7.25,2023-02-01\n"
            })
    void readsLikeTheCleanFile(String text) {
        assertThat(lines(text))
                .containsExactly(
                        "name VARCHAR|amount DECIMAL(38,2)|day DATE", "Zoë|1234.50|2024-01-31", "Bo|-7.25|2023-02-01");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1~007|VARCHAR~1~007",
                "+4915112345678~+3312345678|VARCHAR~+4915112345678~+3312345678",
                "12E3~14E2|VARCHAR~12E3~14E2",
                "(1)~(2)|VARCHAR~(1)~(2)",
                "123 456 789~234 567 890|VARCHAR~123 456 789~234 567 890",
                "192.168.100.200~10.100.100.100|VARCHAR~192.168.100.200~10.100.100.100",
                "\"1,2\"~\"3,4\"|VARCHAR~1,2~3,4",
                "1/2/24~3/4/24|VARCHAR~1/2/24~3/4/24",
                "31/01/2024~01/31/2024|VARCHAR~31/01/2024~01/31/2024",
                "NA~NULL|VARCHAR~NA~NULL",
                "1~2~x|VARCHAR~1~2~x",
                "1~n/a|BIGINT~1~null",
                "1.234~5.678|DECIMAL(38,3)~1.234~5.678",
                "12345678901234567890123~1|DECIMAL(38,0)~12345678901234567890123~1",
                "0.12345678901234567890123~1|DECIMAL(38,23)~0.12345678901234567890123~1.00000000000000000000000",
                "1.5~NaN~-inf|DOUBLE~1.5~NaN~-Infinity",
                "TRUE~false|BOOLEAN~true~false",
                "2024-01-31~1/31/2024 12:05 AM~2024-01-31T10:00:00+02:00|TIMESTAMP~2024-01-31T00:00:00Z~2024-01-31T00:05:00Z~2024-01-31T08:00:00Z"
            })
    void findsATypeThatChangesNoValue(String values, String expected) {
        assertThat(String.join("~", lines("v\n" + values.replace('~', '\n')))).isEqualTo("v " + expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a,b~x,01/02/2024|line 2: column 'b' holds a date that could have the day or the month first. Set date-order",
                "a;b~x;1.234|line 2: column 'b' holds a number whose point or comma",
                "a,b~x,\"1,234\"|Set decimal-mark",
                "1,Fred~2,Eric|line 1 holds numbers or dates",
                "Title~a,b~x,y|its header could be line 1 or line 2",
                "a,b~,kg~1,2~3,4|line 2 has text above columns of numbers",
                "a,b~1,2~~3~4,5|line 4: it has 1 field between ',', but the header has 2",
                "a,b~1,2~3,4,5~6,7|line 3: it has 3 fields",
                "a,b~1,2,3~4,5,6|line 2: it has 3 fields",
                "a,b~1,\"x~y\"~2,\"z|line 4: a quote is never closed",
                "a:int,b:itn~1,2|the type of 'b' in its header",
                "a:int,b~1,x~3000000000,y|line 3: column 'a' holds a value that does not fit INTEGER",
                "~|it is empty"
            })
    void namesTheCause(String text, String message) {
        assertThatThrownBy(() -> lines(text.replace('~', '\n')))
                .isInstanceOf(SluiceException.class)
                .hasMessageContainingAll("t.csv", message);
    }

    @Test
    void prefersSemicolonsToACommaInEveryRow() {
        assertThat(lines("name;price, EUR\nA;1,5\nB;2,5\n"))
                .containsExactly("name VARCHAR|price, EUR DECIMAL(38,1)", "A|1.5", "B|2.5");
    }

    @Test
    void noValueMisfitsAnInferredType() {
        List<String> spellings = List.of(
                ("1~-0~+5~1.~.5~1.234~1,234~1,5~1.5~1.234,5~1,234.5~1 234~(1.5)~2-~1e5~1.5e300~1E+400~1.5e-400~1,5E+3"
                                + "~99999999999999999999~0.1234567890123456~１２~\u22123~NaN~n/a~~true~10:00:00~2024-02-29~2024-01-31 10:00"
                                + "~2024-01-31T10:00:00.123456+01:00~1/2/2024~31/1/2024~1/31/2024~1.2.2024~2024-01-31 25:00:00~x")
                        .split("~", -1));
        Random random = new Random(1);
        Supplier<String> spelling = () -> '"' + spellings.get(random.nextInt(spellings.size())) + '"';
        for (int attempt = 0; attempt < 4000; attempt++) {
            String text = "id;a;b\n"
                    + IntStream.range(0, 2)
                            .mapToObj(row -> row + ";" + spelling.get() + ";" + spelling.get() + "\n")
                            .collect(Collectors.joining());
            Batch rows = Folder.read(table(text.replace(';', attempt % 2 == 0 ? ';' : ','), null));
            assertThat(rows.size()).as(text).isEqualTo(2);
            assertThat(rows.badRows()).as(text).allMatch(bad -> bad.reason().contains("could"));
        }
    }

    @Test
    void readsATypedHeader() {
        assertThat(lines("EMPNO:int,ZIP:string,JOINEDAT:date,\"PAY:decimal(9,2)\",N\n007,12,\"1996-08-03\",1.5,3\n"))
                .containsExactly(
                        "EMPNO INTEGER|ZIP VARCHAR|JOINEDAT DATE|PAY DECIMAL(9,2)|N BIGINT", "7|12|1996-08-03|1.50|3");
    }

    @Test
    void namesEveryColumn() {
        assertThat(lines(",a,a,a_2,x:y\n0,b,\"\",,\" c \"\n"))
                .containsExactly("column1 BIGINT|a VARCHAR|a_2_ VARCHAR|a_2 VARCHAR|x:y VARCHAR", "0|b||null| c ");
    }

    @Test
    void keepsARowThatIsOnlyNamedLikeTotals() {
        assertThat(lines("firm,staff\nShell,1\nBP,2\nTotal,4\n")).endsWith("Total|4");
        assertThat(lines("firm,staff\nShell,1\nBP,2\nTotal,3\nEni,5\n")).endsWith("Total|3", "Eni|5");
    }

    @Test
    void saysWhyAColumnOfNumbersIsText() {
        assertThat(table("a,b\n1,1\n2,#DIV/0!\n3,3\n", null).columns().get(1).remarks())
                .isEqualTo("Text, because line 3 holds no number");
        assertThat(table("a,b\n1,$1.50\n2,$2\n", null).columns().get(1).remarks())
                .contains("currency sign");
    }

    @Test
    void emptyQuotesAreNullOnlyWhereEveryCellIsQuoted() {
        assertThat(lines("a,b\n\"1\",\"\"\n")).endsWith("1|null");
        assertThat(lines("a,b\n\"1\",\"\"\n\"2\",\n")).endsWith("1|", "2|null");
    }

    @Test
    void followsItsOptions() {
        FileOptions options = new FileOptions("windows-1252", null, null, 2, FileOptions.DateOrder.DAY_FIRST, ",");
        byte[] bytes = "\"x;y;z\né;b;c\né;1.234;01/02/2024\n".getBytes(Charset.forName("windows-1252"));
        assertThat(Folder.lines(new Folder(directory, options).write("t.csv", bytes)))
                .containsExactly("é VARCHAR|b BIGINT|c DATE", "é|1234|2024-02-01");
        assertThatThrownBy(() -> Folder.lines(new Folder(directory, null).write("t.csv", bytes)))
                .hasMessageContaining("t.csv");
        assertThat(Folder.lines(table("1,\"a\n", new FileOptions(null, null, "", 0, null, null))))
                .containsExactly("column1 BIGINT|column2 VARCHAR", "1|\"a");
    }

    @Test
    void asksForTheEncodingOfOtherText() {
        for (String encoding : List.of("UTF-16", "windows-1252")) {
            byte[] bytes = (HEADER + ROWS).getBytes(Charset.forName(encoding));
            assertThatThrownBy(() -> Folder.lines(new Folder(directory, null).write("t.csv", bytes)))
                    .hasMessageContaining("set its encoding");
        }
    }
}
