/** INSERT, UPSERT, UPDATE and DELETE: queries give the rows, and a source takes them. */
@NullMarked
package io.sluice.engine.write;

import org.jspecify.annotations.NullMarked;
