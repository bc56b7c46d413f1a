package io.sluice.formats.json;

/** Ends the reading of a record that is not JSON. It has no stack trace, as a topic can hold millions of them. */
final class MalformedJson extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final int position;

    MalformedJson(String problem, int position) {
        super(problem, null, false, false);
        this.problem = problem;
        this.position = position;
    }

    String reason(int recordStart) {
        return "it is not valid JSON (" + problem + " at byte " + (position - recordStart) + ")";
    }
}
