package io.sluice.api;

/** The kinds of failure that users can see, each with its SQLSTATE (PostgreSQL's, where it has one). */
public enum ErrorCode {
    SOURCE_UNAVAILABLE("58000"),
    SOURCE_REFUSED("42501"),
    /** Data that a running query had planned to read is gone. */
    DATA_LOST("72000"),
    BAD_RECORD("22000"),
    INVALID_CONFIGURATION("F0000"),

    SYNTAX_ERROR("42601"),
    INVALID_QUERY("42000"),
    UNKNOWN_SCHEMA("3F000"),
    UNKNOWN_TABLE("42P01"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_FUNCTION("42883"),
    UNKNOWN_OBJECT("42704"),
    AMBIGUOUS_NAME("42702"),
    WRONG_TYPE("42804"),
    ACCESS_DENIED("42501"),
    NOT_SUPPORTED("0A000"),

    OUT_OF_RANGE("22003"),
    DIVISION_BY_ZERO("22012"),
    INVALID_CAST("22018"),
    INVALID_ARGUMENT("22023"),
    TOO_MANY_ROWS("21000"),
    WRONG_PARAMETERS("07001"),

    READ_ONLY("25006"),
    /** A rollback came after a write. */
    NOT_UNDONE("25000"),
    VALUE_TOO_LONG("22001"),
    NULL_NOT_ALLOWED("23502"),
    DUPLICATE_KEY("23505"),
    /** Someone else changed a row between the statement's read and its write. */
    WRITE_CONFLICT("40001"),
    ALREADY_EXISTS("42P07"),

    CANCELLED("57014"),
    AUDIT_FAILED("58030"),
    DISK_FULL("53100"),
    OUT_OF_MEMORY("53200"),
    TOO_BUSY("53300"),
    LIMIT_EXCEEDED("54000"),

    LOGIN_REFUSED("28000"),
    NO_SUCH_SESSION("08003"),
    OUTCOME_UNKNOWN("08007"),
    PROTOCOL_VIOLATION("08P01"),
    NO_SUCH_STATEMENT("26000"),
    CURSOR_CLOSED("24000"),
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }
}
