package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./loadstar} in a copy of the checkout that has never been built. */
class LauncherIT {
    private static final String COMPILING = "Compiling loadstar";

    @Test
    void compilesOnceForEachStateOfTheSources(@TempDir Path folder) throws IOException {
        Shell shell = new Shell(folder);
        shell.run("""
            mkdir 'a clone' && ln -s 'a clone/loadstar' link
            (cd "$CHECKOUT" && tar -cf - loadstar pom.xml .mvn */pom.xml */src/main) | tar -xf - -C 'a clone'
            cp -R "$INSTALLED/examples" 'a clone'""").succeeded();
        String version = "loadstar " + Shell.VERSION + "\n";

        Outcome both = shell.run("./link --version & first=$!; ./link --version && wait $first");
        assertThat(both.succeeded().out()).isEqualTo(version + version);
        assertThat(both.err()).contains(COMPILING);

        Outcome built = shell.run("cd 'a clone' && touch pom.xml && ./loadstar build examples/shop --json");
        assertThat(built.succeeded().json()).containsEntry("status", "ok");
        assertThat(built.err()).doesNotContain(COMPILING);
        assertThat(folder.resolve("a clone/examples/shop/warehouse.sqlite")).exists();

        String needed = "'a clone/core/src/main/java/dev/loadstar/failure/Fault.java'";
        Outcome broken = shell.run("mv " + needed + " aside && ./link --version");
        assertThat(broken.failed(3, "could not be compiled", "Fault").out()).isEmpty();
        assertThat(shell.run("mv aside " + needed + " && ./link --version")).isEqualTo(new Outcome(0, version, ""));
    }
}
