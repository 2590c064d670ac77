package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What core relies on in a backend, tested through the SPI alone. */
public abstract class WarehouseContract {
    @TempDir
    protected Path folder = Path.of("");

    protected abstract Backend backend();

    /** The URL of a throwaway server, for a backend that needs one. */
    protected Optional<String> url() {
        return Optional.empty();
    }

    /** A text as it is inserted into an integer column, for an engine that does not convert it unasked. */
    protected String asKey(String text) {
        return text;
    }

    protected final Target target() {
        return Target.fresh(backend(), folder, url());
    }

    protected static void assertRefused(ThrowingCallable call, Fault fault, String... phrases) {
        assertThatExceptionOfType(LoadstarException.class)
                .isThrownBy(call)
                .withMessageContainingAll(phrases)
                .satisfies(refusal -> assertThat(refusal.fault()).isEqualTo(fault));
    }

    protected final void assertFails(Connection connection, String sql, SqlFailure expected) {
        assertThatExceptionOfType(SQLException.class)
                .as(sql)
                .isThrownBy(() -> {
                    // An engine may start its answer before it meets the value.
                    if (sql.startsWith("select ")) {
                        Statements.texts(connection, sql);
                    } else {
                        Statements.execute(connection, sql);
                    }
                })
                .satisfies(failure -> assertThat(backend().classify(failure))
                        .as("%s", failure)
                        .isEqualTo(expected));
    }

    private static Session building(Target target) {
        return Session.open(target.backend(), target.warehouse(), Access.WRITE);
    }

    private static void migrate(Session session, String description, SqlStatement statement) {
        new Schemas(session).migrateModel(description, List.of(), List.of(statement), List.of(), List.of());
    }

    /** Creates the control tables and a star, publishes twice, and reads the result as {@code sql} would. */
    protected static void assertUsable(Target target) throws SQLException {
        try (Session session = building(target)) {
            new Schemas(session).migrateControl(0);
            migrate(session, "create made", creating(target, "made"));
            session.commit();
        }
        try (Workbench session = new Workbench(target)) {
            session.createStar().publish(1);
            session.publish(2, 3);
        }
        try (Connection reader = target.warehouse().connect(Access.READ)) {
            assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("5");
            assertThat(target.warehouse().relations(reader)).contains("loadstar_runs", "made", Migrator.MODEL_HISTORY);
        }
    }

    private static SqlStatement creating(Target target, String table) {
        return SqlStatement.of(
                Verb.CREATE_TABLE,
                Sql.of(
                        "create table {} (a {})",
                        Sql.table(table),
                        Sql.raw(target.backend().dialect().columnType(Type.TEXT))));
    }

    @Test
    void refusesASecondBuildUntilTheFirstEnds() throws SQLException {
        Target target = target();
        try (Workbench first = new Workbench(target);
                Publication publication = first.createStar().begin();
                Connection second = target.warehouse().connect(Access.WRITE)) {
            first.replace(publication, 1);
            assertRefused(() -> target.warehouse().lock(second), Fault.ENVIRONMENT, "Another build", "lock");
            assertRefused(() -> target.warehouse().lock(second), Fault.ENVIRONMENT, "Another build", "lock");
        }
        new Workbench(target).close();
    }

    @Test
    void readingCreatesNoWarehouse() {
        Target target = target();
        assertRefused(() -> target.warehouse().connect(Access.READ), Fault.MODEL, "loadstar build");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aReaderCannotWrite() throws SQLException {
        Target target = target();
        try (Workbench session = new Workbench(target)) {
            session.createStar().publish(1, 2);
        }
        try (Connection reader = target.warehouse().connect(Access.READ);
                Connection other = target.warehouse().connect(Access.READ)) {
            assertFails(reader, "delete from fact_sale", SqlFailure.STATEMENT);
            assertFails(reader, "drop table fact_sale", SqlFailure.STATEMENT);
            assertFails(reader, "create table more (a integer)", SqlFailure.STATEMENT);
            assertThat(Statements.texts(other, Workbench.TOTAL)).containsExactly("3");
        }
    }

    @Test
    void refusesTheUrlOfAnotherEngineWithoutShowingItsPassword() {
        assertThatExceptionOfType(LoadstarException.class)
                .isThrownBy(() -> backend()
                        .warehouse(folder, Optional.of("jdbc:other://127.0.0.1/db?password=hush"), Optional.empty()))
                .withMessageContaining("--backend")
                .withMessageNotContaining("hush")
                .satisfies(refusal -> assertThat(refusal.fault()).isEqualTo(Fault.MODEL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "why?x=1", "a;b=c", "100%20 #'[*", "склад 倉庫"})
    void worksInAnyProjectFolder(String name) throws SQLException, IOException {
        assumeTrue(
                Charset.forName(System.getProperty("sun.jnu.encoding"))
                        .newEncoder()
                        .canEncode(name),
                "this locale cannot name the folder");
        Path project = Files.createDirectory(folder.resolve(name));
        assertUsable(Target.fresh(backend(), project, url()));
    }

    @Test
    void sortsFailuresByCause() throws SQLException {
        try (Workbench session = new Workbench(target())) {
            Connection connection = session.createStar().connection();
            assertFails(connection, "selec 1", SqlFailure.STATEMENT);
            assertFails(connection, "select * from nowhere", SqlFailure.STATEMENT);
            assertFails(connection, "insert into fact_sale values (null, 1)", SqlFailure.VALUE);
            assertFails(connection, "insert into dim_item values (" + asKey("'abc'") + ")", SqlFailure.VALUE);
            assertFails(connection, "select abs(-9223372036854775807 - 1)", SqlFailure.VALUE);
        }
    }

    @Test
    void aPublicationShowsAllOrNothing() throws SQLException {
        Target target = target();
        try (Workbench session = new Workbench(target);
                Connection other = target.warehouse().connect(Access.WRITE)) {
            session.createStar().publish(1, 2);
            try (Publication abandoned = session.begin()) {
                session.replace(abandoned, 10, 20);
                assertThat(session.uncommitted(Workbench.TOTAL)).containsExactly("30");
                assertThat(Statements.texts(other, Workbench.TOTAL)).containsExactly("3");
            }
            session.endTransaction();
            assertThat(session.texts(Workbench.TOTAL)).containsExactly("3");
            session.publish(100, 200);
            assertThat(Statements.texts(other, Workbench.TOTAL)).containsExactly("300");
            assertThat(Statements.texts(other, "select count(*) from fact_sale"))
                    .containsExactly("2");
        }
    }

    @Test
    void aUsersViewOfAFactSurvivesBuilds() throws SQLException {
        try (Workbench session = new Workbench(target())) {
            session.createStar().publish(1);
            session.execute("create view mine as select item_key from fact_sale");
            for (long key = 2; key < 5; key++) {
                session.publish(key);
                assertThat(session.texts("select item_key from mine")).containsExactly(Long.toString(key));
            }
        }
    }

    static Stream<Map.Entry<Type, List<Object>>> values() {
        return Stream.of(
                Map.entry(Type.TEXT, List.of("", "007", "B", "Z", "_'\\\"\n", "a", "é", "～", "😀")),
                Map.entry(Type.INTEGER, List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE)),
                Map.entry(Type.decimal(15, 2), List.of(new BigDecimal("-0.10"), new BigDecimal("9999999999999.99"))),
                Map.entry(Type.DOUBLE, List.of(-1e300, Double.MIN_VALUE, 0.1 + 0.2)),
                Map.entry(Type.BOOLEAN, List.of(false, true)),
                Map.entry(
                        Type.DATE,
                        List.of(LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10), LocalDate.of(9999, 12, 31))),
                Map.entry(Type.TIME, List.of(LocalTime.MIDNIGHT, LocalTime.parse("23:59:59.999999"))),
                Map.entry(
                        Type.TIMESTAMP,
                        List.of(
                                LocalDateTime.parse("0001-01-01T00:00"),
                                LocalDateTime.parse("2024-03-10T02:30"),
                                LocalDateTime.parse("2024-03-10T02:30:00.000001"),
                                LocalDateTime.parse("9999-12-31T23:59:59.999999"))));
    }

    @ParameterizedTest
    @MethodSource("values")
    void valuesComeBackUnchangedAndInOrder(Map.Entry<Type, List<Object>> values) throws SQLException {
        Codec codec = backend().codec(values.getKey());
        List<@Nullable Object> written = new ArrayList<>(values.getValue());
        written.add(null);
        List<@Nullable Object> read = new ArrayList<>();
        try (Workbench session = new Workbench(target())) {
            session.execute("create table t (v " + backend().dialect().columnType(values.getKey()) + ")");
            try (PreparedStatement insert = session.connection().prepareStatement("insert into t values (?)")) {
                for (int i = written.size() - 1; i >= 0; i--) {
                    codec.bind(insert, 1, written.get(i));
                    insert.executeUpdate();
                }
            }
            try (Statement statement = session.connection().createStatement();
                    ResultSet rows = statement.executeQuery(
                            "select v from t order by " + backend().dialect().sorted(Sql.name("v"), false))) {
                while (rows.next()) {
                    read.add(codec.read(rows, 1));
                }
            }
        }
        assertThat(read).isEqualTo(written);
    }

    @Test
    void writesTextAsJson() throws SQLException {
        try (Workbench session = new Workbench(target())) {
            String json = session.texts("select " + backend().dialect().jsonString(Sql.raw("'[\"é\\\n'")))
                    .get(0);
            assertThat(Json.readObject("{\"v\": " + json + "}")).containsEntry("v", "[\"é\\\n");
        }
    }

    @Test
    void migrationsRollBackWithTheirHistory() throws SQLException {
        Target target = target();
        try (Session session = building(target)) {
            session.execute(creating(target, "theirs"));
            session.commit();
            Schemas schemas = new Schemas(session);
            schemas.migrateControl(0);
            migrate(session, "create made", creating(target, "made"));
            assertThat(schemas.format()).isPositive();
            assertThat(session.relations()).contains("made", "loadstar_runs", Migrator.MODEL_HISTORY);
            session.rollback();
            assertThat(session.call(target.warehouse()::relations)).containsExactly("theirs");
        }
    }

    @Test
    void migrationsApplyOnceAsWrittenAndAreChecked() {
        Target target = target();
        String text = "${text}; {fn now()} ? -- \"loadstar_current_schema\".";
        try (Session session = building(target)) {
            new Schemas(session).migrateControl(0);
            migrate(session, "create made", creating(target, "made"));
            session.commit();
            SqlStatement insert = SqlStatement.insert(
                    Sql.of("insert into {} values ({})", Sql.table("made"), Sql.raw("'" + text + "'")));
            migrate(session, "it's ${odd}", insert);
            session.commit();
            migrate(session, "create more", creating(target, "more"));
            session.commit();
            assertThat(session.query(Sql.raw("select a from made"), List.of(Type.TEXT)))
                    .extracting(row -> row.text(0))
                    .containsExactly(text);
            Sql stored = Sql.table("loadstar_migrations");
            for (SqlStatement tampering : List.of(
                    SqlStatement.update(Sql.of(
                            "update {} set statements = replace(statements, 'insert', 'INSERT') where version = 2",
                            stored)),
                    SqlStatement.delete(Sql.of("delete from {} where version > 1", stored)))) {
                session.execute(tampering);
                assertRefused(
                        () -> migrate(session, "create last", creating(target, "last")),
                        Fault.MODEL,
                        Migrator.MODEL_HISTORY);
                session.rollback();
            }
        }
    }

    @Test
    void aFailedMigrationGivesTheEnginesOwnError() {
        Target target = target();
        try (Session session = building(target)) {
            new Schemas(session).migrateControl(0);
            session.execute(creating(target, "taken"));
            session.commit();
            assertRefused(
                    () -> migrate(session, "create taken", creating(target, "taken")), Fault.MODEL, "already exists");
        }
    }

    @Test
    void aScratchWarehouseTouchesNothingOfTheRealOne() throws SQLException, IOException {
        Warehouse real = target().warehouse();
        try (Warehouse.Scratch scratch = real.scratch(Files.createDirectory(folder.resolve("scratch")))) {
            try (Connection connection = scratch.warehouse().connect(Access.WRITE)) {
                scratch.warehouse().lock(connection).close();
                Statements.execute(connection, "create table t (a integer)", "insert into t values (1)");
            }
            assertThat(scratch.warehouse().size()).isPositive();
        }
        assertRefused(() -> real.connect(Access.READ), Fault.MODEL, "loadstar build");
    }
}
