package io.sluice.jdbc;

/** What the driver and the gateway add to Avatica's {@code WireMessage}, by field number. Not for applications. */
public final class Extensions {
    /** Marks a request of this driver. */
    public static final String CONTENT_TYPE = "application/vnd.sluice.v1+protobuf";

    /** The name that the default schema has among a session's settings. */
    public static final String SCHEMA = "schema";

    // In requests
    public static final int FINISHED = 100;
    public static final int MAX_ROWS = 101;
    public static final int CATALOG_CALL = 102;
    public static final int MAY_HAVE_RUN = 103;
    public static final int WRITE = 104;
    public static final int BATCH = 105;
    public static final int AWAIT = 106;
    public static final int STOP = 107;

    // In replies
    public static final int COLUMNS = 110;
    public static final int QUERY_ID = 111;
    public static final int COUNTERS = 112;
    public static final int WARNINGS = 113;
    public static final int STATE = 114;
    public static final int LIVE = 115;
    public static final int PENDING = 116;
    public static final int FAILURE = 117;
    public static final int WROTE = 118;

    private Extensions() {}
}
