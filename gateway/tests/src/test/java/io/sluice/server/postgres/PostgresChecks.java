package io.sluice.server.postgres;

import static com.google.common.base.Verify.verify;

import io.sluice.api.SluiceException;
import java.nio.ByteBuffer;

/** The fuzz target of the PostgreSQL front end, in its package. */
public final class PostgresChecks {
    private static final int[] OIDS = {
        16, 17, 20, 21, 23, 25, 26, 700, 701, 1082, 1083, 1114, 1184, 1700, 2950, 1000, 1001, 1007, 1009, 1022, 1182,
        1185, 1231
    };

    private PostgresChecks() {}

    /** The input is the text of a message, and after its first byte a parameter of the type which that byte picks. */
    public static void commandsAndParameters(byte[] input) {
        refusedOrDone(() -> verify(
                !CommandParser.parse(Message.text(ByteBuffer.wrap(input))).isEmpty()));
        if (input.length > 0) {
            int oid = OIDS[Math.floorMod(input[0], OIDS.length)];
            ByteBuffer value = ByteBuffer.wrap(input, 1, input.length - 1);
            refusedOrDone(() -> new ParameterValues().read(1, value.slice(), oid, true, true));
            refusedOrDone(() -> new ParameterValues().read(1, value.slice(), oid, true, false));
            refusedOrDone(() -> new ParameterValues().read(1, value.slice(), oid, false, false));
        }
    }

    private static void refusedOrDone(Runnable work) {
        try {
            work.run();
        } catch (Refusal | SluiceException refused) {
            verify(!refused.getMessage().isBlank());
        }
    }
}
