package dev.loadstar.cli.tune;

import java.io.IOException;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * A step of {@code bin/loadstar-tune}, which lists the classes to archive by running builds. It has no server to build
 * on, so this adds the classes of the jars that only a server needs.
 */
public final class ListServerClasses {
    private ListServerClasses() {}

    /** Prints the classes of the given jars. */
    public static void main(String[] arguments) throws IOException {
        for (String jar : arguments) {
            try (JarFile contents = new JarFile(jar)) {
                contents.stream()
                        .map(JarEntry::getName)
                        .filter(name -> name.endsWith(".class") && !name.contains("-"))
                        .forEach(name -> System.out.println(name.substring(0, name.length() - ".class".length())));
            }
        }
    }
}
