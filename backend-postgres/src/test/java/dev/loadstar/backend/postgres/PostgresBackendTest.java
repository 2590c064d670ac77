package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.BackendContract;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new PostgresBackend();
    }

    @Override
    protected Optional<String> url() {
        return Optional.of(PostgresServer.url());
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "1", "Odd \"na.me', 100% ? ${text};"})
    void worksInAnySchema(String schema) throws SQLException {
        assertUsable(new Target(backend(), folder, url(), Optional.of(schema)));
    }

    @Test
    void needsOnlyASchemaOfItsOwnAndFindsItOnTheSearchPath() throws SQLException {
        try (Workbench admin = new Workbench(target())) {
            admin.execute("create role builder login", "create schema authorization builder");
            Optional<String> url = Optional.of(PostgresServer.url().replace("user=postgres", "user=builder"));
            assertUsable(new Target(backend(), folder, url, Optional.empty()));
            assertThat(admin.texts("select count(*) from builder.fact_sale")).containsExactly("2");
        }
    }

    @Test
    void aViewThatIsSetAsideComesBackWithItsGrantsOptionsAndComments() throws IOException, SQLException {
        Target target = target();
        String model = "{name: m, dimensions: {size: {key: n, columns: [n, cm], rows: [[1, %s]]}}}";
        Files.writeString(target.project().resolve("loadstar.yaml"), model.formatted("2"));
        target.loadstar().build();
        String state = """
                select concat_ws(' ', relname, relacl, reloptions, obj_description(c.oid), attname, attacl)
                from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0
                where c.oid in (to_regclass('sizes'), to_regclass('dim_size')) and not attisdropped order by 1""";
        List<String> before;
        try (Workbench session = new Workbench(target)) {
            session.execute(
                    "create view sizes with (security_barrier) as select n, cm from dim_size",
                    "grant select on sizes, dim_size to public",
                    "grant update (cm) on sizes to public",
                    "comment on view sizes is 'it''s ours'");
            before = session.texts(state);
        }
        Files.writeString(target.project().resolve("loadstar.yaml"), model.formatted("2.5"));
        target.loadstar().build();
        try (Workbench session = new Workbench(target)) {
            assertThat(session.texts(state)).isEqualTo(before);
            assertThat(session.texts("select cast(cm as double precision) from sizes where n = 1"))
                    .containsExactly("2.5");
        }
    }

    @Test
    void stagingKeepsItsGrantsAndAMaterializedViewThatStopsARetyping() throws IOException, SQLException {
        Target target = target();
        Path model = target.project().resolve("loadstar.yaml");
        String text =
                "{name: m, sources: {s: {path: s.csv, columns: {n: %s}}}, dimensions: {d: {from: s, key: n, columns: [n]}}}";
        Files.writeString(model, text.formatted("integer"));
        Files.writeString(target.project().resolve("s.csv"), "n,old\n1,a\n");
        target.loadstar().build();
        try (Workbench session = new Workbench(target)) {
            session.execute("grant select on stg_s to public", "create materialized view kept as select n from stg_s");
        }
        Files.writeString(target.project().resolve("s.csv"), "n,new\n2,b\n");
        target.loadstar().build();
        try (Workbench session = new Workbench(target)) {
            assertThat(session.texts(
                            "select \"new\" from stg_s where has_table_privilege('public', 'stg_s', 'select')"))
                    .containsExactly("b");
        }
        Files.writeString(model, text.formatted("'decimal(30,1)'"));
        assertRefused(() -> target.loadstar().plan(BuildOptions.DEFAULT), Fault.MODEL, "materialized view kept");
        assertRefused(() -> target.loadstar().build(), Fault.MODEL, "materialized view kept");
    }

    @Test
    void aFlatViewAndAMartKeepTheirGrantsWhenTheyAreMadeAnew() throws IOException, SQLException {
        Target target = target();
        Path model = target.project().resolve("loadstar.yaml");
        String text = """
                name: m
                sources: {s: {path: s.csv}}
                facts: {sale: {grain: a sale, from: s, columns: [%1$s]}}
                metrics: {n: {fact: sale, value: count(*)}}
                queries: {all: {metrics: [n], by: [%1$s], materialize: true}}""";
        Files.writeString(target.project().resolve("s.csv"), "a,b\n1,2\n");
        Files.writeString(model, text.formatted("a"));
        target.loadstar().build();
        try (Workbench session = new Workbench(target)) {
            session.execute(
                    "grant select on sale_flat, mart_all to public",
                    "grant update (a) on sale_flat, mart_all to public",
                    "comment on table mart_all is 'ours'",
                    "comment on column mart_all.a is 'goes'");
        }
        Files.writeString(model, text.formatted("b"));
        target.loadstar().build();
        try (Workbench session = new Workbench(target)) {
            assertThat(session.texts("""
                    select concat_ws(' ', f.b, m.b, obj_description(to_regclass('mart_all'))) from sale_flat f, mart_all m
                    where has_table_privilege('public', 'sale_flat', 'select')
                      and has_table_privilege('public', 'mart_all', 'select')""")).containsExactly("2 2 ours");
        }
    }

    @Test
    void aRowThatIsTooWideNamesTheLimitAndTheWayOut() throws IOException {
        Target target = target();
        List<String> names = IntStream.range(0, 500).mapToObj(i -> "c" + i).toList();
        Files.write(
                target.project().resolve("s.csv"),
                List.of(
                        String.join(",", names),
                        names.stream().map(any -> UUID.randomUUID().toString()).collect(Collectors.joining(","))));
        Path model =
                Files.writeString(target.project().resolve("loadstar.yaml"), "{name: m, sources: {s: {path: s.csv}}}");
        assertRefused(() -> target.loadstar().build(), Fault.DATA, "s.csv", "8,160 bytes", "`exclude`");

        Files.writeString(model, "{name: m, sources: {s: {path: s.csv, exclude: " + names.subList(400, 500) + "}}}");
        assertThat(target.loadstar().build().table("stg_s").rows()).isOne();
    }

    @Test
    void everyTableThatChangedHasFreshStatistics() throws IOException {
        Target target = target();
        Files.writeString(target.project().resolve("loadstar.yaml"), """
        name: m
        sources: {s: {path: "*.csv", incremental: files}}
        dimensions: {d: {from: s, key: n, columns: [n, v], history: [v]}}
        facts: {f: {grain: a row, from: s, at: "null", dimensions: {d: n}, columns: [v]}}""");
        Files.write(
                target.project().resolve("a.csv"),
                IntStream.range(0, 101).mapToObj(n -> n == 0 ? "n,v" : n + ",x").toList());
        target.loadstar().build();
        Files.writeString(target.project().resolve("b.csv"), "n,v\nnew,x\n");
        target.loadstar().build();

        assertThat(target.loadstar()
                        .sql(
                                "select cast(reltuples as bigint) from pg_class where oid in ('stg_s'::regclass, 'dim_d'::regclass, 'fact_f'::regclass) order by relname")
                        .rows())
                .containsExactly(List.of(102L), List.of(101L), List.of(101L));
    }

    @Test
    void statisticsCountInferredMembers() throws IOException {
        Target target = target();
        Files.writeString(target.project().resolve("loadstar.yaml"), """
        name: m
        sources: {known: {path: known.csv}, s: {path: s.csv}}
        dimensions: {d: {from: known, key: n, columns: [n]}}
        facts: {f: {grain: a row, from: s, dimensions: {d: {by: n, missing: infer}}}}""");
        Files.writeString(target.project().resolve("known.csv"), "n\nc1\n");
        Files.write(
                target.project().resolve("s.csv"),
                IntStream.range(0, 501).mapToObj(n -> n == 0 ? "n" : "c" + n).toList());
        target.loadstar().build();

        assertThat(target.loadstar()
                        .sql("select cast(reltuples as bigint) from pg_class where oid = 'dim_d'::regclass")
                        .rows())
                .containsExactly(List.of(501L));
    }

    @Test
    void saysWhereAUrlGoes() {
        assertRefused(
                () -> backend().warehouse(folder, Optional.empty(), Optional.empty()),
                Fault.MODEL,
                "--url",
                "LOADSTAR_POSTGRES_URL",
                "backends:");
    }

    @Test
    void refusesASchemaThatTheServerWouldCutShort() {
        Optional<String> url = url();
        assertRefused(() -> backend().warehouse(folder, url, Optional.of("é".repeat(32))), Fault.MODEL, "63 bytes");
    }

    @Test
    void explainsAServerThatIsDownWithoutThePassword() throws IOException {
        int port;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = closed.getLocalPort();
        }
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/db?user=me&password=hush";
        Warehouse warehouse = backend().warehouse(folder, Optional.of(url), Optional.empty());
        assertRefused(() -> warehouse.connect(Access.WRITE), Fault.ENVIRONMENT, "127.0.0.1:" + port + "/db", "running");
        assertThatThrownBy(() -> warehouse.connect(Access.WRITE)).hasMessageNotContaining("hush");
        assertThat(warehouse.description()).doesNotContain("hush");
    }

    @Test
    void aTableSourceHasTheDeclaredTypes() throws IOException, SQLException {
        Target target = target();
        try (Workbench session = new Workbench(target)) {
            session.execute("""
                    create table "Odd.one" (n int2, at timestamptz, day timestamptz, f float4, d float8, price numeric(5,2),
                      wide numeric, cash money, ok bool, born date, code char(4), tags int[], raw bytea)""", """
                    insert into "Odd.one" values
                      (1, '2025-07-01 10:00:00.25Z', '2025-06-30 22:00Z', 0.1, 'NaN', 'NaN', 0.5, 3, true, 'infinity', 'ab', '{1}', ''),
                      (2, '2025-01-01 10:00+05', null, null, 1e300, 999.99, 1e-10, null, false, '2025-01-31', null, null, null)""");
        }
        Path model = target.project().resolve("loadstar.yaml");
        String text =
                "{name: m, timezone: Europe/Berlin, sources: {t: {table: '\"Odd.one\"', columns: {day: date, %s}, key: n, incremental: {watermark: at}}}}";
        Files.writeString(model, text.formatted(""));

        assertThat(Staging.dataColumns(target.loadstar().validate().get(0)).stream()
                        .map(column -> column.type().toString()))
                .containsExactly(
                        "integer",
                        "timestamp",
                        "date",
                        "double",
                        "double",
                        "decimal(5,2)",
                        "decimal(38,9)",
                        "decimal(38,9)",
                        "boolean",
                        "date",
                        "text",
                        "text");
        assertThat(target.loadstar().build().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("'raw' is not staged: it is binary"),
                        warning -> assertThat(warning).contains("'d' has 1 value"),
                        warning -> assertThat(warning).contains("'price' has 1 value"),
                        warning -> assertThat(warning).contains("'wide' has 1 value"),
                        warning -> assertThat(warning).contains("'born' has 1 value"));
        assertThat(target
                        .loadstar()
                        .sql(
                                "select concat_ws('|', at, day, f, d, price, wide, cash, ok, born, code, tags) from stg_t order by _row")
                        .rows()
                        .stream()
                        .map(row -> row.get(0)))
                .containsExactly(
                        "2025-07-01 12:00:00.25|2025-07-01|0.1|0.500000000|3.000000000|t|ab|{1}",
                        "2025-01-01 06:00:00|1e+300|999.99|f|2025-01-31");
        assertThat(target.loadstar().build().table("stg_t").counts()).containsEntry("read", 1L);

        Files.writeString(model, text.formatted("d: double"));
        assertThatThrownBy(target.loadstar()::build).hasMessageContaining("not of the type double, such as 'NaN'");
    }

    /** The rows that the server has read of this schema's tables. A session reports them as it ends. */
    @Override
    protected OptionalLong readSoFar(Target target) throws SQLException, InterruptedException {
        try (Connection connection = target.warehouse().connect(Warehouse.Access.READ)) {
            String reported =
                    "select n_tup_ins from pg_stat_user_tables where relid = cast('loadstar_verdicts' as regclass)";
            while (Statements.number(connection, reported)
                    < Statements.number(connection, "select count(*) from loadstar_verdicts")) {
                Thread.sleep(20);
            }
            return OptionalLong.of(
                    Statements.number(
                            connection,
                            "select sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) from pg_stat_user_tables where schemaname = current_schema()"));
        }
    }
}
