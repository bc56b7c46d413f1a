/** Protobuf's wire format, read straight into columns. Wire parses the text of schemas. */
@NullMarked
package io.sluice.formats.protobuf;

import org.jspecify.annotations.NullMarked;
