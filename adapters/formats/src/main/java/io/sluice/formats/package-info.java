/** How the bytes of a record become columns, wherever the record is stored. Each larger format has its own package. */
@NullMarked
package io.sluice.formats;

import org.jspecify.annotations.NullMarked;
