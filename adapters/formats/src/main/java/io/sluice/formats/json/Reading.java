package io.sluice.formats.json;

import io.sluice.formats.NumberText;
import io.sluice.formats.TextValues;

/** What the readers of one decoder share. */
final class Reading {
    final JsonString string = new JsonString();
    final NumberText number = new NumberText();
    final TextValues textValues = new TextValues();

    /** A declared type converts what it can, such as "12" to a BIGINT. An inferred type is widened instead. */
    final boolean declared;

    /** Why the last value that did not fit did not. */
    String misfit = "";

    boolean sawNewField;

    Reading(boolean declared) {
        this.declared = declared;
    }
}
