/** Several gateways as one: the link between them, who is up, and where a session lives. It knows no client's protocol. */
@NullMarked
package io.sluice.server.replica;

import org.jspecify.annotations.NullMarked;
