/** Avro's binary encoding, read straight into columns. The Avro library parses schemas and encodes their defaults. */
@NullMarked
package io.sluice.formats.avro;

import org.jspecify.annotations.NullMarked;
