package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** An export through the HTTP API, as the console's downloads and curl make it, beside the same one through the driver. */
final class ApiExport {
    static final String NAME = "api";

    private ApiExport() {}

    static String run(Stores stores, double scale, int rounds) throws Exception {
        Workload export = KafkaWorkloads.all(scale).stream()
                .filter(workload -> workload.shape() == Workload.Shape.EXPORT)
                .findFirst()
                .orElseThrow();
        export.data().load(stores);
        String sql = export.query().apply(0).sql();
        long rows = Long.parseLong(sql.substring(sql.lastIndexOf(' ') + 1));
        try (JdbcServer gateway = JdbcServer.sluice(stores, "")) {
            Connection connection = gateway.connect(JdbcServer.Driver.SLUICE);
            List<Peer.Way> ways = new ArrayList<>(
                    List.of(JdbcWork.way("Sluice's driver", () -> connection, export, same -> same, 0)));
            // A header, or the brackets of the array, have lines of their own.
            ways.add(way(gateway, "csv", sql, rows + 1));
            ways.add(way(gateway, "json", sql, rows + 2));
            List<Double> times = InTurn.medians(ways, rounds);
            StringJoiner table = new StringJoiner("\n")
                    .add("| " + export.title() + " | Median |")
                    .add("|---|---|");
            for (int index = 0; index < ways.size(); index++) {
                table.add(String.format(
                        Locale.ROOT, "| %s | %,.0f ms |", ways.get(index).tuning(), times.get(index)));
            }
            return table.toString();
        }
    }

    private static Peer.Way way(JdbcServer gateway, String format, String sql, long lines) {
        return new Peer.Way("`format=" + format + "`", () -> {
            HttpURLConnection request =
                    (HttpURLConnection) URI.create("http://" + gateway.address() + "/api/query?format=" + format)
                            .toURL()
                            .openConnection();
            request.setDoOutput(true);
            request.getOutputStream().write(sql.getBytes(UTF_8));
            try (BufferedReader body =
                    new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8), 1 << 16)) {
                long count = body.lines().count();
                return () -> count == lines;
            }
        });
    }
}
