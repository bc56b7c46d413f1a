package io.sluice.server.api;

import io.sluice.engine.Session;
import io.sluice.server.session.Cursor;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A format that holds only rows. What else there is to say goes into headers, as long as those have not been sent. */
abstract class FileResult implements ResultWriter {
    /** Proxies refuse large headers. */
    private static final int MOST_WARNINGS = 3;

    final Reply reply;

    FileResult(Reply reply) {
        this.reply = reply;
    }

    abstract void finish() throws IOException;

    static void tell(Reply reply, Cursor cursor) throws IOException {
        List<String> warnings = cursor.warnings();
        if (!warnings.isEmpty()) {
            reply.setJsonHeader("Sluice-Warnings", warnings.subList(0, Math.min(MOST_WARNINGS, warnings.size())));
        }
    }

    @Override
    public final void end(Cursor cursor, boolean more, Session session) throws IOException {
        tell(reply, cursor);
        if (cursor.columns().isEmpty()) {
            reply.writeLine(Map.of("count", cursor.updateCount()));
        } else {
            finish();
        }
    }
}
