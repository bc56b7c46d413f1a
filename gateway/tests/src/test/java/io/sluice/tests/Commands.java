package io.sluice.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/** Runs Sluice's commands in processes of their own, on the class paths that the launcher gives them. */
final class Commands {
    static final Path HOME = Path.of(System.getProperty("sluice.home")).normalize();

    /** What the launcher adds that Spark's client needs. */
    static final List<String> FOR_SPARK =
            List.of("-Dsluice.home=" + HOME, "--add-opens=java.base/java.nio=ALL-UNNAMED");

    record Outcome(int exitCode, String out, String err) {}

    private Commands() {}

    static String classPath(String module) {
        Path target = HOME.resolve(module).resolve("target");
        try {
            return target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("classpath"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static ProcessBuilder java(String classPath, List<String> options, String main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                "-Dfile.encoding=UTF-8"));
        command.addAll(options);
        command.add(main);
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    static ProcessBuilder sluice(List<String> options, String... arguments) {
        return java(classPath("gateway/server"), options, "io.sluice.server.cli.Main", arguments);
    }

    static Outcome run(ProcessBuilder command, String input) throws Exception {
        Process process = command.start();
        try {
            FutureTask<String> out = read(process.getInputStream());
            FutureTask<String> err = read(process.getErrorStream());
            try (var writer = process.outputWriter(UTF_8)) {
                writer.write(input);
            }
            return new Outcome(process.waitFor(), out.get(), err.get());
        } finally {
            process.destroy();
        }
    }

    private static FutureTask<String> read(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        new Thread(text).start();
        return text;
    }
}
