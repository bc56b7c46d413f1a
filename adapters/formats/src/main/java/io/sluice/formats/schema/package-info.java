/** What the formats with a schema share: the meaning of values, their way into columns, and columns across versions. */
@NullMarked
package io.sluice.formats.schema;

import org.jspecify.annotations.NullMarked;
