/**
 * The Avatica protocol over the session core. A {@link io.sluice.server.avatica.Serialization} decodes a request and
 * calls one method of an {@link io.sluice.server.avatica.Exchange}, which holds the protocol's rules.
 */
@NullMarked
package io.sluice.server.avatica;

import org.jspecify.annotations.NullMarked;
