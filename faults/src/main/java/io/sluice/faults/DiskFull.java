package io.sluice.faults;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** A sort fills the spill disk. The next one needs most of that disk, so it shows that the space came back. */
final class DiskFull implements Scenario {
    private static final int DISK_MEGABYTES = 96;
    private static final int ROWS = 60_000;

    @Override
    public void run(Trial trial) throws Exception {
        Path disk = Files.createTempDirectory(trial.world.directory, "spill");
        // The mount is in a namespace of the gateway's own, and goes with it.
        List<String> wrapper = List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=" + DISK_MEGABYTES + "m tmpfs \"$0\" && exec \"$@\"",
                disk.toString());
        boolean isMounted = works(wrapper);
        if (!isMounted) {
            wrapper = List.of("sh", "-c", "ulimit -f " + DISK_MEGABYTES * 2048 + " && exec \"$@\"", "sh");
        }
        trial.figure(
                "The disk",
                (isMounted ? "A tmpfs of " : "No tmpfs may be mounted, so a file-size limit of ") + DISK_MEGABYTES
                        + " MB");
        GatewayProcess gateway = trial.keep(trial.world.launch(
                wrapper,
                "engine: {spill-directory: '%s', cache-size: 0}\n".formatted(disk) + trial.world.schemas(),
                "-Xmx128m"));

        Query rows = Store.KAFKA.range("kafka", 0, ROWS);
        Query fitting = new Query(rows.sql() + " ORDER BY payload", rows.expected());
        Query tooLarge = new Query(
                "SELECT id, payload FROM (" + rows.sql()
                        + ") CROSS JOIN (VALUES 1, 2, 3) AS copies (n) ORDER BY n, payload",
                rows.expected().plus(rows.expected()).plus(rows.expected()));
        for (Client client : trial.isShort() ? List.of(Client.SLUICE) : List.of(Client.values())) {
            Connection connection = trial.keep(gateway.connect(client));
            trial.figure(
                    "A sort of 180 MB, through " + client.title,
                    Outcome.of(() -> tooLarge.check(connection))
                            .requireError(
                                    "53100", isMounted ? "No space left on device" : "File too large", Trial.PATIENCE));
            Trial.await("the spill files to go", Trial.PATIENCE, () -> Census.openFiles(gateway, disk.toString()) == 0);
        }
        try (PausedScan sort = new PausedScan(gateway.connect(Client.SLUICE), fitting)) {
            Trial.require(Census.openFiles(gateway, disk.toString()) > 0, "The second sort did not spill");
            trial.figure("Then a sort of 60 MB, which spills too", sort.finish().requireExact());
        }
    }

    private static boolean works(List<String> wrapper) throws InterruptedException {
        List<String> command = new ArrayList<>(wrapper);
        command.add("true");
        try {
            return new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }
}
