package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.Loadstar;
import dev.loadstar.failure.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every source of documents does. In a test's JSON, a single quote stands for a double one. */
@Tag("servers")
abstract class DocumentContract {
    static final String WATERMARK = "incremental: {watermark: changed_at}";

    final String name = "jobs_" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path folder;

    String timezone = "UTC";

    abstract String url();

    /** The source's first line, with the URL in the environment variable SERVER. */
    abstract String origin(String collection, String more);

    /** Makes the test's collection, with no document. */
    abstract void create() throws Exception;

    /** Adds or replaces documents, given as an id, a space and an object. */
    abstract void put(String... documents) throws Exception;

    abstract void delete(String id) throws Exception;

    /** An instant as the server holds one. */
    abstract String time(String instant);

    /** The option that selects the documents whose {@code team} is a value, as a mapping and as JSON text. */
    abstract List<String> teamIs(String value);

    /** How many cursors or scrolls the server has open on the test's collection. */
    abstract long open() throws Exception;

    Outcome build(String... options) throws IOException {
        return buildFrom(url(), origin(name, ""), options);
    }

    Outcome buildFrom(String url, String origin, String... options) throws IOException {
        model(origin, options);
        return Outcome.run(false, Map.of("SERVER", url), "build", folder);
    }

    void model(String origin, String... options) throws IOException {
        Files.writeString(
                folder.resolve("loadstar.yaml"),
                "name: documents\ntimezone: " + timezone
                        + "\nvars: {team: 'x\", \"$ne\": \"y'}\nsources:\n  jobs:\n    " + origin + "\n    "
                        + String.join("\n    ", options) + "\n");
    }

    List<String> rows(String query) {
        return Outcome.run(false, Map.of("SERVER", url()), "sql", folder, query, "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    List<String> current(String columns) {
        return rows("select " + columns + " from stg_jobs where _until is null order by id");
    }

    void putMany(int count) throws Exception {
        put(IntStream.range(0, count).mapToObj(i -> i + " {'n': " + i + "}").toArray(String[]::new));
    }

    @Test
    void flattensAsJsonDoesInTheOrderOfTheValues() throws Exception {
        put(
                "b {'payRange': {'top': 9007199254740993}, 'tags': ['x', 'y'], 'code': 7, 'owner': {'email': 'e@x'}}",
                "a {'code': '007', 'open': true, 'tags': [], 'payRange': null}");

        build("key: _id", "exclude: [owner]").succeeded();

        assertThat(rows("select id, code, open, pay_range_top, tags, _row from stg_jobs order by _row"))
                .containsExactly("a,007,1,,[],1", "b,7,,9007199254740993,\"[\"\"x\"\",\"\"y\"\"]\",2");
        assertThat(rows("select name from pragma_table_info('stg_jobs')"))
                .containsExactly("id", "code", "open", "pay_range_top", "tags", "_batch", "_row");
    }

    @Test
    void unnestsAndRejects() throws Exception {
        put("a {'items': [{'qty': 1}, {'qty': 2}]}", "b {'items': []}", "c {'items': [{'qty': 'many'}]}");
        String[] options = {"unnest: items", "columns: {items_qty: integer}", "bad_values: reject"};

        build(options[0], options[1]).failed(1, "'many' is not an integer");
        build(options).succeeded();

        assertThat(rows("select id, items_qty from stg_jobs order by _row")).containsExactly("a,1", "a,2", "b,");
        assertThat(rows("select count(*) from loadstar_rejects")).containsExactly("1");
    }

    @Test
    void readsPastTenThousandAndLeavesNothingOpen() throws Exception {
        putMany(10_050);

        build().succeeded();

        assertThat(rows("select count(distinct id), sum(n) from stg_jobs")).containsExactly("10050,50496225");
        assertThat(open()).isZero();
    }

    /** The bad value in an old document would fail a build that fetched it. */
    @Test
    void theServerGivesOnlyTiesLaterDocumentsAndThoseWithoutAMark() throws Exception {
        timezone = "Asia/Tokyo";
        String old = "'meta': {'changedAt': " + time("2025-01-01T08:00:00Z") + "}";
        String last = "'meta': {'changedAt': " + time("2025-03-01T12:00:00.501Z") + "}";
        put("1 {'pay': '1', 'once': 5, " + old + "}", "2 {'pay': '2', " + last + "}", "3 {'pay': '4', " + old + "}");
        String[] options = {
            "columns: {pay: integer, meta_changed_at: timestamp}",
            "key: _id",
            "incremental: {watermark: meta_changed_at, deletes: follow}"
        };
        build(options).succeeded();

        delete("3");
        put(
                "1 {'pay': 'bad', " + old + "}",
                "4 {'pay': '8', " + last + "}",
                "5 {'pay': '16', 'meta': {'changedAt': null}}",
                "6 {'pay': '32', 'meta': null}",
                "7 {'pay': '64', 'meta': {'changedAt': '2025-03-01T21:00:00.501'}}",
                "8 {'pay': '128', 'meta': {'changedAt': '2025-03-01T07:00:01-05:00'}}");
        build(options).succeeded();

        assertThat(current("id, pay, once, meta_changed_at"))
                .containsExactly(
                        "1,1,5,2025-01-01 17:00:00",
                        "2,2,,2025-03-01 21:00:00.501000",
                        "4,8,,2025-03-01 21:00:00.501000",
                        "5,16,,",
                        "6,32,,",
                        "7,64,,2025-03-01 21:00:00.501000",
                        "8,128,,2025-03-01 21:00:01");
    }

    @Test
    void aLocalTimeWestOfGreenwichIsNotLost() throws Exception {
        timezone = "America/New_York";
        String[] options = {"columns: {changed_at: timestamp}", "key: _id", WATERMARK};
        put("1 {'changed_at': " + time("2025-03-01T12:00:00Z") + "}");
        build(options).succeeded();

        put("2 {'changed_at': '2025-03-01T07:00:00'}", "3 {'changed_at': '2025-03-01T06:59:59'}");
        build(options).succeeded();

        assertThat(current("id")).containsExactly("1", "2");
    }

    @Test
    void anIntegerMarkIsPushedExactly() throws Exception {
        String[] options = {"columns: {pay: integer, changed_at: integer}", "key: _id", WATERMARK};
        put("1 {'changed_at': 9007199254740990, 'pay': '1'}", "2 {'changed_at': 9007199254740995, 'pay': '2'}");
        build(options).succeeded();

        put(
                "1 {'changed_at': 9007199254740990, 'pay': 'bad'}",
                "3 {'changed_at': 9007199254740995, 'pay': '4'}",
                "4 {'changed_at': '9007199254740996', 'pay': '8'}");
        build(options).succeeded();

        assertThat(current("pay")).containsExactly("1", "2", "4", "8");
    }

    @Test
    void columnsComeButDoNotGo() throws Exception {
        String[] options = {"columns: {changed_at: integer}", "key: _id", "exclude: [email]", WATERMARK};
        create();
        build(options).succeeded();
        put("1 {'changedAt': 1, 'code': 'x', 'closed': null, 'email': 'e'}", "2 {'changedAt': 1, 'code': 'y'}");
        build(options).succeeded();
        put("2 {'changedAt': 2, 'code': 5}");
        delete("1");
        build(options).succeeded();
        put("2 {'changedAt': 2, 'code': 5, 'later': null}");
        build(options).succeeded();
        put("2 {'changedAt': 3, 'closed': 7}");
        build(options).succeeded();
        put("3 {'changedAt': 4, 'fresh': true}");
        build(options).succeeded();

        assertThat(rows("select id, changed_at, code, closed + 1, fresh, later from stg_jobs order by id, changed_at"))
                .containsExactly("1,1,x,,,", "2,1,y,,,", "2,2,5,,,", "2,3,,8,,", "3,4,,,1,");
    }

    @Test
    void anEmptiedCollectionKeepsItsColumns() throws Exception {
        put("1 {'n': 1}");
        build("may_shrink: true").succeeded();

        delete("1");
        build("may_shrink: true").succeeded();

        assertThat(rows("select count(n) from stg_jobs")).containsExactly("0");
    }

    @Test
    void aVariableInTheConditionStaysAValue() throws Exception {
        put("1 {'team': 'x\\', \\'$ne\\': \\'y'}", "2 {'team': 'z'}");

        for (String condition : teamIs("${team}")) {
            buildFrom(url(), origin(name, ", " + condition)).succeeded();
            assertThat(rows("select id from stg_jobs")).containsExactly("1");
        }
    }

    @Test
    void aMissingCollectionIsAMistake() throws Exception {
        create();

        buildFrom(url(), origin(name + "s", "")).failed(2, "Did you mean '" + name + "'?");
    }

    @Test
    void aCutConnectionStagesNothing() throws Exception {
        put("0 {'n': 0}");
        build().succeeded();
        putMany(6_000);

        try (Relay relay = new Relay(url(), 60_000, Relay.Then.CUT)) {
            buildFrom(relay.url(), origin(name, "")).failed(3, "Nothing of this read is staged");
        }

        assertThat(rows("select count(*) from stg_jobs")).containsExactly("1");
    }

    @Test
    void aCancelStopsAReadThatStalls() throws Exception {
        putMany(6_000);
        model(origin(name, ""));
        Cancellation cancellation = new Cancellation();

        try (Relay relay = new Relay(url(), 60_000, Relay.Then.STALL)) {
            Loadstar project = Loadstar.project(folder).environment(Map.of("SERVER", relay.url()));
            CompletableFuture<Void> cancelled = relay.reached().thenRun(cancellation::cancel);

            assertThatThrownBy(() -> cancellation.run(project::build)).isInstanceOf(CancellationException.class);
            cancelled.join();
        }
    }
}
