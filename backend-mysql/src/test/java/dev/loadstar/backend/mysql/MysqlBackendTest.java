package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.BackendContract;
import dev.loadstar.testkit.InterruptedSwitch;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new MysqlBackend();
    }

    @Override
    protected Optional<String> url() {
        return Optional.of(Databases.server().replace("/mysql?", "/loadstar?"));
    }

    /** Each build looks through every database on the server for foreign keys and views that name its tables. */
    @Override
    protected void discard(Target target) throws SQLException {
        try (Connection connection = target.warehouse().connect(Warehouse.Access.WRITE)) {
            Statements.execute(
                    connection, "drop database if exists " + target.schema().orElseThrow());
        }
    }

    @Test
    void aJournalWithoutItsShadowsIsRefused() throws SQLException {
        new InterruptedSwitch(target(), true, true).checkWithoutShadows();
    }

    @Test
    void everyTableIsInnoDbWhateverTheDefault() throws SQLException {
        Target target = Target.fresh(
                backend(), folder, url().map(url -> url + "&sessionVariables=default_storage_engine=MyISAM"));
        assertUsable(target);
        try (Workbench workbench = new Workbench(target)) {
            assertThat(workbench.texts(
                            "select distinct engine from information_schema.tables where table_schema = database()"))
                    .containsExactly("InnoDB");
        }
    }

    @Test
    void replacingRowsByKeyReadsEachOnlyAFewTimes() throws SQLException {
        try (Workbench workbench = new Workbench(target())) {
            workbench.createStar().publish(LongStream.range(0, 1000).toArray());
            workbench.execute("create table changed as select item_key + 500 as k from fact_sale", "flush status");
            try (Publication publication = workbench.begin()) {
                publication.delete(
                        Workbench.FACT,
                        Optional.of(Sql.of("item_key in (select c.k + 0 from {} c)", Sql.table("changed"))));
                publication.commit();
            }
            long reads = 0;
            try (Statement statement = workbench.connection().createStatement();
                    ResultSet status = statement.executeQuery("show session status like 'Handler_read%'")) {
                while (status.next()) {
                    reads += status.getLong(2);
                }
            }
            assertThat(reads).isBetween(500L, 20_000L);
            assertThat(workbench.texts("select count(*) from fact_sale")).containsExactly("500");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedSwitchShowsTheOldStarOrTheNew(boolean reshapes) throws SQLException {
        assertThat(new InterruptedSwitch(target(), true, reshapes).check()).containsExactly("3", "30");
    }

    /** The rows that the server has read, or written to any copy. */
    @Override
    protected OptionalLong readSoFar(Target target) throws SQLException {
        try (Connection connection = target.warehouse().connect(Warehouse.Access.READ)) {
            return OptionalLong.of(Statements.rows(
                            connection,
                            "show global status where variable_name regexp '^Handler_(read|write|tmp_write)'")
                    .stream()
                    .mapToLong(counter -> Long.parseLong(counter.get(1)))
                    .sum());
        }
    }
}
