/**
 * A directory of files as tables. One pass over each version of a file finds its columns and cuts it into parts that
 * end with a record, so that queries can read the parts in parallel even where a value holds a line break.
 */
@NullMarked
package io.sluice.files;

import org.jspecify.annotations.NullMarked;
