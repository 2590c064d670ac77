package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.Installed;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("exhaustive")
class BenchByHandIT {
    /** The script fails unless both ways give the same facts. */
    @Test
    void everyLaneBuildsTheSameStarBothWaysAndLeavesNoFile(@TempDir Path folder) throws IOException {
        Installed.program("sqlite3");
        Installed.program("psql");
        String out = new Shell(folder)
                .run("""
                export TMPDIR=$PWD LOADSTAR=loadstar LOADSTAR_POSTGRES_URL='%s'
                loadstar bench --rows 100 --backends sqlite && "$CHECKOUT/scripts/bench-by-hand" --rows 1000 --runs 1""".formatted(PostgresServer.url()))
                .succeeded()
                .out();
        assertThat(out.lines().filter(line -> line.matches("\\w+-(csv|parquet)( +[\\d.]+( s)?){4}")))
                .hasSize(4);
        assertThat(folder).isDirectoryNotContaining("glob:**/loadstar-{scratch,by-hand}*");
    }
}
