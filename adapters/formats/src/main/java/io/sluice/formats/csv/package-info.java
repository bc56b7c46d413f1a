/** Records that are one line of CSV each. */
@NullMarked
package io.sluice.formats.csv;

import org.jspecify.annotations.NullMarked;
