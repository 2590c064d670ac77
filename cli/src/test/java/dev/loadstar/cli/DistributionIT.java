package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive as a user gets it, and what only a real process shows: streams, locale, heap and exit codes. */
class DistributionIT {
    private static final String ENDLESS =
            "'with recursive t(n) as (select 1 union all select n + 1 from t) select n, hex(zeroblob(50)) from t";

    private Shell shell;

    @BeforeEach
    void copyTheShop(@TempDir Path folder) throws IOException {
        shell = new Shell(folder);
        shell.run("cp -R \"$INSTALLED/examples/shop/.\" .").succeeded();
    }

    @Test
    void holdsTheProgramItsDocsAndNoWarehouse() throws IOException {
        assertThat(shell.runUntuned("cd \"$INSTALLED\" && find . -type f").out())
                .contains(
                        "./bin/loadstar\n",
                        "./lib/loadstar-core-",
                        "./docs/reference/commands.md",
                        "./examples/taxi/",
                        "./schema/loadstar.schema.json")
                .doesNotContain("warehouse.", ".loadstar/", "junit", "testkit");
    }

    @Test
    void runsThroughALink() throws IOException {
        assertThat(shell.run("ln -s \"$INSTALLED/bin/loadstar\" link && ./link --version"))
                .isEqualTo(new Outcome(0, "loadstar " + Shell.VERSION + "\n", ""));
    }

    @Test
    void noLibraryPrintsAndTheServerIsRemoved() throws IOException {
        PostgresServer.url();
        Outcome compared = shell.runUntuned("""
            "$INSTALLED/scripts/with-servers" postgres -- sh -c '
              echo "$LOADSTAR_POSTGRES_URL" >url; loadstar compare --backends sqlite,duckdb,postgres && exit 7'""");
        assertThat(compared.exit()).as(compared.err()).isEqualTo(7);
        assertThat(compared.out()).startsWith("step ").contains("The backends agree");
        assertThat(compared.err().lines()).allMatch(line -> line.matches("warning: .*|  .*|.*: \\d+\\.\\d\\d s"));
        shell.run("loadstar build --backend postgres --url \"$(cat url)\"").failed(3, "127.0.0.1");
    }

    @Test
    void argumentsFileNamesAndOutputAreUtf8InAnyLocale() throws IOException {
        Outcome outcome = shell.run("""
            export LC_ALL=C LOADSTAR_JAVA_OPTS='-Duser.language=tr -Duser.country=TR -XX:+UseG1GC'
            mv data données && loadstar build --var data=données >/dev/null; status=$?; mv données data
            [ $status = 0 ] && loadstar sql "select name, length('é') as n from dim_customer where name like '%é%'" --format CSV""");
        assertThat(outcome.succeeded().out()).isEqualTo("name,n\nChloé Martin,1\n");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aClosedPipeIsQuietAndAFullDiskIsNot() throws IOException {
        shell.run("loadstar build").succeeded();
        assertThat(shell.run("loadstar sql " + ENDLESS + "' --format csv | head -n 2 | cut -d, -f1"))
                .isEqualTo(new Outcome(0, "n\n1\n", ""));
        shell.run("loadstar sql 'select 1' >/dev/full").failed(3, "standard output", "No space left");
    }

    @Test
    void aLargeResultStreamsAndAFullHeapIsExplained() throws IOException {
        shell.run("loadstar build").succeeded();
        String small = "LOADSTAR_JAVA_OPTS=-Xmx24m loadstar sql ";
        assertThat(shell.run(small + ENDLESS + " limit 500000' | tail -n 1")
                        .succeeded()
                        .out())
                .isEqualTo("(500,000 rows)\n");
        shell.run(small + "'select hex(zeroblob(6000000))'").failed(3, "LOADSTAR_JAVA_OPTS=-Xmx");
    }

    @Test
    void aTunedInstallationUsesItsArchiveAndStillRunsWhenMoved() throws IOException {
        shell.run("cd \"$INSTALLED\" && test -s lib/classes.jsa && test -s lib/libduckdb_java.so_*")
                .succeeded();
        // With sharing required, Java refuses to start if it cannot use the archive.
        shell.run("LOADSTAR_JAVA_OPTS=-Xshare:on loadstar build --backend duckdb")
                .succeeded();
        assertThat(
                        shell.run(
                                "cp -Rp \"$INSTALLED\" moved && moved/bin/loadstar sql 'select 1 as n' --backend duckdb --format csv"))
                .isEqualTo(new Outcome(0, "n\n1\n", ""));
    }

    @Test
    void saysWhenJavaIsMissingOrTooOld() throws IOException {
        shell.run("JAVA_HOME=$PWD/none loadstar --version").failed(3, "Java 17", "JAVA_HOME");
        shell.run("""
            mkdir -p old/bin && touch old/bin/java && chmod +x old/bin/java && echo 'JAVA_VERSION="11.0.2"' >old/release
            JAVA_HOME=$PWD/old loadstar --version""").failed(3, "Java 17", "11.0.2");
    }
}
