/** Sessions and their running queries. */
@NullMarked
package io.sluice.engine.session;

import org.jspecify.annotations.NullMarked;
