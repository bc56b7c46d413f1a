package io.sluice.faults;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A driver for each of the gateway's ports. */
enum Client {
    SLUICE("Sluice's driver", "jdbc:sluice://127.0.0.1:"),
    PGJDBC("pgjdbc", "jdbc:postgresql://127.0.0.1:");

    final String title;
    private final String prefix;

    Client(String title, String prefix) {
        this.title = title;
        this.prefix = prefix;
    }

    static Client inTurn(int number) {
        return number % 2 == 0 ? SLUICE : PGJDBC;
    }

    /** A query that hangs fails its scenario within five minutes, the default of Sluice's driver. */
    Connection connect(int port) throws SQLException {
        return DriverManager.getConnection(
                prefix + port + (this == PGJDBC ? "/sluice?user=faults&sslmode=disable&socketTimeout=300" : ""));
    }
}
