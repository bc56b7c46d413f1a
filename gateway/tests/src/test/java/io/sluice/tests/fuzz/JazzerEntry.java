package io.sluice.tests.fuzz;

import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Jazzer reads every class on its class path as it starts, which takes minutes. So only this class is put there. */
public final class JazzerEntry {
    private static MethodHandle check;

    private JazzerEntry() {}

    /** Takes the name of a {@link Target}. */
    public static void fuzzerInitialize(String[] arguments) throws Throwable {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("fuzz.classpath").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new));
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> targets = loader.loadClass(JazzerEntry.class.getPackageName() + ".Target");
        check = MethodHandles.publicLookup()
                .findVirtual(targets, "check", MethodType.methodType(void.class, byte[].class))
                .bindTo(targets.getField(arguments[0]).get(null));
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        check.invokeExact(input);
    }
}
