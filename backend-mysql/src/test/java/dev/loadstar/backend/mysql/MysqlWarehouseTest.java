package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlWarehouseTest {
    private final Backend backend = new MysqlBackend();

    @Test
    void oneBuildHoldsTheLock() throws SQLException {
        Warehouse warehouse = Databases.fresh();
        assertThatThrownBy(() -> warehouse.connect(Access.READ)).isInstanceOf(Refusals.NotBuilt.class);
        try (Connection first = warehouse.connect(Access.WRITE);
                Connection second = warehouse.connect(Access.WRITE)) {
            Warehouse.BuildLock lock = warehouse.lock(first);
            assertThat(warehouse.isBuilding(second)).isTrue();
            assertThatThrownBy(() -> warehouse.lock(second)).hasMessageContaining("Another build is running");
            lock.close();
            assertThat(warehouse.isBuilding(second)).isFalse();
        }
    }

    @Test
    void aReaderSeesTheRelationsAndCannotChangeThem() throws SQLException {
        Warehouse warehouse = Databases.fresh();
        try (Connection connection = Databases.create(warehouse)) {
            Statements.execute(connection, "create table t (a bigint)", "create view v as select a from t");
        }
        assertThat(warehouse.size()).isPositive();
        try (Connection reader = warehouse.connect(Access.READ)) {
            assertThat(warehouse.relations(reader)).containsExactly("t", "v");
            assertThat(warehouse.catalog(reader).viewDefinition("v")).isPresent();
            assertThat(warehouse.catalog(reader).viewDefinition("t")).isEmpty();
            for (String write : List.of(
                    "insert into t values (1)", "drop table t", "create table u (a bigint)", "select 1; select 2")) {
                assertThatExceptionOfType(SQLException.class)
                        .as(write)
                        .isThrownBy(() -> Statements.execute(reader, write))
                        .matches(failure -> backend.classify(failure) == SqlFailure.STATEMENT);
            }
        }
    }

    @Test
    void aUserWithoutRightsIsToldWhichToAskFor(@TempDir Path project) throws IOException, SQLException {
        try (Connection connection = Databases.create(Databases.fresh())) {
            Statements.execute(connection, "create user if not exists newcomer@localhost, newcomer@'127.0.0.1'");
        }
        Files.writeString(project.resolve("a.csv"), "a\n1\n");
        Files.writeString(project.resolve("loadstar.yaml"), "{name: m, sources: {a: {path: a.csv}}}");
        String url = Databases.urlOf("newcomer");

        assertThatThrownBy(() -> Target.fresh(backend, project, Optional.of(url))
                        .loadstar()
                        .profile())
                .hasMessageContainingAll("Access denied", "SHOW VIEW", "`loadstar\\_scratch\\_%`.*");
    }

    @Test
    void aRecursionReachesTheEndOfALongCalendar() throws SQLException {
        try (Connection connection = Databases.create(Databases.fresh())) {
            assertThat(
                            Statements.texts(
                                    connection,
                                    "with recursive d (n) as (select 1 union all select n + 1 from d where n < 74000) select count(*) from d"))
                    .containsExactly("74000");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://me:hush@127.0.0.1/db",
                "jdbc:mysql://127.0.0.1/db&password=hush",
                "jdbc:mysql://127.0.0.1:x/db?password=hush",
                "jdbc:postgresql://127.0.0.1/db?password=hush",
                "jdbc:mysql://127.0.0.1/?password=hush",
                "jdbc:mariadb://127.0.0.1/mysql?password=hush"
            })
    void refusesAUrlWithoutShowingItsSecret(String url) {
        assertThatExceptionOfType(LoadstarException.class)
                .isThrownBy(() -> backend.warehouse(Path.of(""), Optional.of(url), Optional.empty()))
                .withMessageNotContaining("hush")
                .withNoCause();
    }
}
