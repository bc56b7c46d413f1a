package io.sluice.formats.schema;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;

/** Writes a nested value as JSON, for a column of text. It adds the commas itself. */
public final class JsonText implements ValueSink {
    private final StringBuilder out = new StringBuilder();
    private Scalar scalar = Scalar.TEXT;
    private boolean needsComma;

    /** Starts the text of a value for a column, which must be VARCHAR. */
    public static JsonText startFor(VectorBuilder builder) {
        if (builder.type().kind() != DataType.Kind.VARCHAR) {
            throw BadData.misfit("a nested value", builder.type());
        }
        return new JsonText();
    }

    public void appendTo(VectorBuilder builder) {
        ((BytesVector.Builder) builder).append(out.toString());
    }

    public void open(char bracket) {
        separate();
        out.append(bracket);
        needsComma = false;
    }

    public void close(char bracket) {
        out.append(bracket);
        needsComma = true;
    }

    public void name(String name) {
        quote(name);
        out.append(':');
        needsComma = false;
    }

    /** Turns the value that follows into the name of a member. */
    public void name(Runnable value) {
        separate();
        needsComma = false;
        int start = out.length();
        value.run();
        if (out.charAt(start) != '"') {
            out.insert(start, '"').append('"');
        }
        out.append(':');
        needsComma = false;
    }

    /** Says what the next value means. */
    public ValueSink as(Scalar meaning) {
        scalar = meaning;
        return this;
    }

    @Override
    public void none() {
        separate();
        out.append("null");
    }

    @Override
    public void whole(long value) {
        text(scalar.text(value));
    }

    @Override
    public void fraction(double value) {
        if (Double.isFinite(value)) {
            text(scalar.text(value));
        } else {
            quote(scalar.text(value));
        }
    }

    @Override
    public void bytes(byte[] data, int start, int end) {
        text(scalar.text(data, start, end));
    }

    @Override
    public void text(String text) {
        if (scalar.isNumber() || scalar.kind() == Scalar.Kind.BOOLEAN) {
            separate();
            out.append(text);
        } else {
            quote(text);
        }
    }

    private void quote(String text) {
        separate();
        out.append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, out);
        out.append('"');
    }

    private void separate() {
        if (needsComma) {
            out.append(',');
        }
        needsComma = true;
    }
}
