package dev.loadstar.backend.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds by a user who has only the documented rights, and so cannot change the server's settings. */
class HostedServerTest {
    private static final String DEMANDS_KEYS =
            MysqlSession.onMariaDb("innodb_force_primary_key") + MysqlSession.onMysql("sql_require_primary_key");

    private final String user = "u" + UUID.randomUUID().toString().substring(0, 8);
    private final String account = user + "@'127.0.0.1'";

    @TempDir
    Path project;

    private Connection administrator;
    private Target target;
    private String usualDemand;

    /** Without a server this skips the class, and with it {@link #restore}. */
    @BeforeAll
    static void needsAServer() {
        Databases.server();
    }

    @BeforeEach
    void createTheUser() throws IOException, SQLException {
        Target own = Target.fresh(new MysqlBackend(), project, Optional.of(Databases.server()));
        administrator = Databases.create(own.warehouse());
        usualDemand = HiddenKeys.areNeeded(administrator) ? "on" : "off";
        execute(
                "create user " + account,
                "grant select, insert, update, delete, create, drop, alter, index, create view, show view, trigger on "
                        + own.schema().orElseThrow() + ".* to " + account);
        target = new Target(own.backend(), project, Optional.of(Databases.urlOf(user)), own.schema());
        Files.writeString(project.resolve("1.csv"), "id,sku,label,n\n1,m,Mug,2\n");
        model("");
    }

    @AfterEach
    void restore() throws SQLException {
        execute("set global " + DEMANDS_KEYS + " = " + usualDemand, "drop user " + account);
        administrator.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void primaryKeysMayBeDemandedAtFirstOrLater(String atFirst) throws IOException, SQLException {
        execute("set global " + DEMANDS_KEYS + " = " + atFirst);
        target.loadstar().build();
        List<String> columns = columnsOfTheFact();
        execute(
                "create index by_n on fact_sale (n)",
                "alter table fact_sale add constraint positive check (n > 0)",
                "set global " + DEMANDS_KEYS + " = on");

        Files.writeString(project.resolve("2.csv"), "id,sku,label,n\n2,m,Cup,3\n");
        target.loadstar().build();
        assertThat(columnsOfTheFact()).isEqualTo(columns).noneMatch(name -> name.contains("loadstar"));
        model(", twice: n * 2");
        target.loadstar().build();
        assertThat(texts("select twice from fact_sale order by 1")).containsExactly("4", "6");

        execute("set global " + DEMANDS_KEYS + " = off");
        model(", twice: n * 2, thrice: n * 3");
        target.loadstar().build();
        assertThat(texts("select total from mart_total")).containsExactly("5");
        assertThat(Statements.rows(administrator, "show create table fact_sale")
                        .get(0)
                        .get(1))
                .containsOnlyOnce("CHECK")
                .contains("by_n");
    }

    @Test
    void aUsersPrimaryKeyTakesTheHiddenOnesPlace() throws IOException, SQLException {
        execute("set global " + DEMANDS_KEYS + " = off");
        target.loadstar().build();
        execute("alter table fact_sale add primary key (id)", "set global " + DEMANDS_KEYS + " = on");
        model(", twice: n * 2");
        target.loadstar().build();
        assertThat(texts("select column_name from information_schema.statistics where table_schema = database()"
                        + " and table_name = 'fact_sale' and index_name = 'PRIMARY'"))
                .containsExactly("id");
    }

    @Test
    void aTriggerThatTheUserMayNotMakeAgainStopsTheBuild() throws IOException, SQLException {
        target.loadstar().build();
        List<String> columns = columnsOfTheFact();
        execute("create trigger noted after insert on fact_sale for each row set @seen = new.n");
        model(", twice: n * 2");
        assertThatExceptionOfType(BuildFailure.class)
                .isThrownBy(() -> target.loadstar().build())
                .withMessageContainingAll("trigger noted", "log_bin_trust_function_creators", "SET_ANY_DEFINER")
                .matches(failure -> failure.fault() == Fault.MODEL);
        assertThat(columnsOfTheFact()).isEqualTo(columns);
        assertThat(texts("show triggers")).containsExactly("noted");
    }

    private void model(String measures) throws IOException {
        Files.writeString(project.resolve("loadstar.yaml"), """
                name: shop
                sources:
                  sales: {path: '*.csv', incremental: files, columns: {id: integer, n: integer}}
                dimensions:
                  item: {from: sales, key: sku, latest: id, columns: [sku, label]}
                facts:
                  sale: {grain: one row per sale, from: sales, key: id, dimensions: {item: sku}, columns: {id: id, n: n%s}}
                queries:
                  total: {sql: select sum(n) as total from fact_sale, materialize: true}
                """.formatted(measures));
    }

    private List<String> columnsOfTheFact() throws SQLException {
        return List.copyOf(Statements.columns(administrator, "fact_sale").keySet());
    }

    private void execute(String... statements) throws SQLException {
        Statements.execute(administrator, statements);
    }

    private List<String> texts(String query) throws SQLException {
        return Statements.texts(administrator, query);
    }
}
