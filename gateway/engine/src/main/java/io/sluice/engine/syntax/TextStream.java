package io.sluice.engine.syntax;

import io.sluice.engine.syntax.generated.SimpleCharStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;

/** A statement's characters for the lexer, read in place. JavaCC's own stream takes ten bytes for each. */
final class TextStream extends SimpleCharStream {
    private final String text;
    private int first;
    private int last = -1;

    /** The character that {@code line} and {@code column} are of. */
    private int located = -1;

    TextStream(String text) {
        super(Reader.nullReader(), 1, 1, 1);
        this.text = text;
        // A column counts characters, so that an editor can find it.
        setTabSize(1);
    }

    /** The end of the text has the place of the last character. */
    @Override
    public char BeginToken() throws IOException {
        first = Math.min(last + 1, text.length() - 1);
        return readChar();
    }

    @Override
    public char readChar() throws IOException {
        if (last + 1 == text.length()) {
            throw new EOFException();
        }
        return text.charAt(++last);
    }

    @Override
    public void backup(int amount) {
        last -= amount;
    }

    @Override
    public String GetImage() {
        return text.substring(first, last + 1);
    }

    @Override
    public char[] GetSuffix(int length) {
        return text.substring(last + 1 - length, last + 1).toCharArray();
    }

    @Override
    public int getBeginLine() {
        locate(first);
        return line;
    }

    @Override
    public int getBeginColumn() {
        locate(first);
        return column;
    }

    @Override
    public int getEndLine() {
        locate(last);
        return line;
    }

    @Override
    public int getEndColumn() {
        locate(last);
        return column;
    }

    /** The lexer asks for places in the order of the text. */
    private void locate(int index) {
        // The superclass also notes each place there, in arrays of one element.
        bufpos = 0;
        while (located < index) {
            UpdateLineColumn(text.charAt(++located));
        }
    }
}
