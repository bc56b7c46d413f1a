/**
 * JSON as RFC 8259 defines it, read straight from UTF-8 bytes into vectors. The scanner is Sluice's own because a scan
 * skips most fields, and the libraries that skip quickly do not check what they skip.
 */
@NullMarked
package io.sluice.formats.json;

import org.jspecify.annotations.NullMarked;
