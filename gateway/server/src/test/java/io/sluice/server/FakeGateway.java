package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.server.config.ServerSettings;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

/** Gives each test the real front ends over a fake engine. */
public abstract class FakeGateway {
    protected final FakeSession.Engine engine = new FakeSession.Engine();
    private FrontEnds frontEnds = new FrontEnds(ServerSettings.DEFAULT.withPort(0), engine::openSession);

    protected URI address() {
        return frontEnds.httpAddress();
    }

    protected void restartWithTimeouts(Duration session, Duration cursor) {
        frontEnds.close();
        frontEnds = new FrontEnds(new ServerSettings(null, 0, session, cursor), engine::openSession);
    }

    @AfterEach
    protected void stop() {
        frontEnds.close();
        assertThat(engine.running()).as("queries left running").isZero();
    }
}
