package io.sluice.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.Resources;
import io.sluice.server.avatica.AvaticaChecks;
import io.sluice.server.postgres.PostgresChecks;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** What can be fuzzed. A check returns if its input gave the right value or the documented error, and throws if not. */
public enum Target {
    JSON(RecordChecks::json),
    AVRO(RecordChecks::avro),
    PROTOBUF(RecordChecks::protobuf),
    CSV(RecordChecks::csv),
    CONNECT(RecordChecks::connect),
    SCALAR(TextChecks::scalar),
    TYPE(TextChecks::type),
    FUNCTION(TextChecks::function),
    HBASE(HBaseChecks::codecAndKey),
    SQL(SqlChecks::statement),
    DEFINITION(SqlChecks::definition),
    QUERY(SqlChecks::query),
    POSTGRES(PostgresChecks::commandsAndParameters),
    AVATICA(AvaticaChecks::request);

    interface Check {
        void run(byte[] input) throws Exception;
    }

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
    private final Check check;

    Target(Check check) {
        this.check = check;
    }

    public void check(byte[] input) throws Exception {
        check.run(input);
    }

    /** The seeds and past findings. */
    List<byte[]> inputs() throws IOException {
        String prefix = this + " ";
        return Resources.readLines(Resources.getResource(Target.class, "inputs.txt"), ISO_8859_1).stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).translateEscapes().getBytes(ISO_8859_1))
                .toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
