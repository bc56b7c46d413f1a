/** The parts of a row key, and the keys and ranges of keys that a constraint leaves. */
@NullMarked
package io.sluice.hbase.key;

import org.jspecify.annotations.NullMarked;
