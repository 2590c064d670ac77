package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.loadstar.Loadstar;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Progress;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MongoSourceTest extends DocumentContract {
    private static MongoClient client;
    private static MongoDatabase database;

    @BeforeAll
    static void connect() {
        client = MongoClients.create(ProvidedServer.MONGODB.url());
        database = client.getDatabase("documents");
    }

    @AfterAll
    static void disconnect() {
        if (client != null) {
            database.drop();
            client.close();
        }
    }

    @Override
    String url() {
        return ProvidedServer.MONGODB.url();
    }

    @Override
    String origin(String collection, String more) {
        return "mongodb: {url: \"${env:SERVER}\", database: documents, collection: " + collection + more + "}";
    }

    private MongoCollection<BsonDocument> collection() {
        return database.getCollection(name, BsonDocument.class);
    }

    private static BsonDocument parse(String json) {
        return BsonDocument.parse(json.replace('\'', '"'));
    }

    @Override
    void create() {
        database.createCollection(name);
    }

    @Override
    void put(String... documents) {
        List<BsonDocument> parsed = Stream.of(documents)
                .map(document -> document.split(" ", 2))
                .map(parts -> parse(parts[1]).append("_id", new BsonString(parts[0])))
                .toList();
        collection()
                .deleteMany(Filters.in(
                        "_id",
                        parsed.stream().map(document -> document.get("_id")).toList()));
        collection().insertMany(parsed);
    }

    @Override
    void delete(String id) {
        collection().deleteOne(Filters.eq(id));
    }

    @Override
    String time(String instant) {
        return "{'$date': '" + instant + "'}";
    }

    @Override
    List<String> teamIs(String value) {
        return List.of(
                "filter: {team: \"" + value + "\"}",
                "filter: '{\"team\": {\"$in\": [\"" + value + "\", " + value + "]}}'");
    }

    private List<BsonDocument> cursors() {
        return client.getDatabase("admin")
                .aggregate(
                        List.of(
                                parse("{$currentOp: {idleCursors: true, allUsers: true}}"),
                                parse("{$match: {type: 'idleCursor', ns: 'documents." + name + "'}}")),
                        BsonDocument.class)
                .into(new ArrayList<>());
    }

    @Override
    long open() {
        return cursors().size();
    }

    @Test
    void stagesEachTypeOfBson() throws Exception {
        timezone = "Europe/Berlin";
        collection().insertOne(parse("""
                {_id: {$oid: '65a1b2c3d4e5f60718293a4b'}, id: 7, 'a.b': 1, seen: {$date: '2025-07-01T10:00:00.123Z'},
                 price: {$numberDecimal: '19.90'}, zero: {$numberDecimal: '-0'}, ratio: 2.0, odd: {$numberDouble: 'NaN'},
                 wide: {$numberDecimal: '12345678901234567890.123456789'}, bytes: {$binary: {base64: 'AQID', subType: '00'}},
                 token: {$uuid: '3b241101-e2bb-4255-8caf-4136c566a962'}, pattern: {$minKey: 1},
                 list: [{$numberDecimal: '1.10'}, {$date: '2025-07-01T10:00:00Z'}]}"""));

        assertThat(build("key: _id").succeeded().err()).contains("'odd' has 1 value that the type double cannot hold");

        assertThat(
                        rows(
                                "select id_2, id, a_b, seen, price, zero, ratio, odd, wide, bytes, token, pattern, list from stg_jobs"))
                .containsExactly("65a1b2c3d4e5f60718293a4b,7,1,2025-07-01 12:00:00.123000,19.9,0,2,,"
                        + "12345678901234567890.123456789,AQID,3b241101-e2bb-4255-8caf-4136c566a962,"
                        + "\"{\"\"$minKey\"\": 1}\",\"[1.10,\"\"2025-07-01 12:00:00\"\"]\"");
    }

    @Test
    void aDecimalIsNeverRounded() throws Exception {
        put("1 {'price': {'$numberDecimal': '0.30000000000000004'}}");

        build("columns: {price: \"decimal(4,2)\"}").failed(1, "0.30000000000000004");
    }

    @Test
    void marksThatTheServerWouldMisjudgeAreRead() throws Exception {
        String old = time("2020-01-01T00:00:00Z");
        String[] options = {"columns: {meta_at: timestamp}", "key: _id", "incremental: {watermark: meta_at}"};
        put("1 {'meta': {'at': " + time("2025-01-01T00:00:00Z") + "}}");
        build(options).succeeded();

        put("2 {'meta': [{'at': " + old + "}]}", "3 {'meta': {'at': '2 Jan 2025'}}");
        build(options).succeeded();

        assertThat(current("id, meta_at")).containsExactly("1,2025-01-01 00:00:00", "2,", "3,2025-01-02 00:00:00");
    }

    @Test
    void aKeyWithADotIsNoPath() throws Exception {
        String[] options = {"key: _id", "exclude: [x]", "incremental: {watermark: a.b}"};
        put("1 {'a.b': 5, 'x': 0}");
        build(options).succeeded();

        put("2 {'a.b': 6}");
        build(options).succeeded();

        assertThat(current("a_b")).containsExactly("5", "6");
    }

    @Test
    void aViewMayRepeatAnId() throws Exception {
        put("1 {'n': [1, 2]}");
        database.createView(name + "_view", name, List.of(parse("{$unwind: '$n'}")));

        buildFrom(url(), origin(name + "_view", ", filter: {n: {$gt: 0}}")).succeeded();

        assertThat(rows("select id, n from stg_jobs order by _row")).containsExactly("1,1", "1,2");
    }

    @Test
    void aKilledCursorFailsTheRead() throws Exception {
        putMany(10_001);
        model(origin(name, ""));
        Runnable kill = () -> cursors()
                .forEach(cursor -> database.runCommand(new BsonDocument("killCursors", new BsonString(name))
                        .append(
                                "cursors",
                                new BsonArray(
                                        List.of(cursor.getDocument("cursor").get("cursorId"))))));

        assertThatThrownBy(midway(kill)::build)
                .hasMessageContaining("CursorNotFound")
                .isInstanceOfSatisfying(
                        LoadstarException.class, e -> assertThat(e.fault()).isEqualTo(Fault.ENVIRONMENT));
        assertThat(rows("select name from sqlite_master where name = 'stg_jobs'"))
                .isEmpty();
    }

    @Test
    void aCancelClosesTheCursor() throws Exception {
        putMany(10_001);
        model(origin(name, ""));
        Cancellation cancellation = new Cancellation();

        assertThatThrownBy(() -> cancellation.run(midway(cancellation::cancel)::build))
                .isInstanceOf(CancellationException.class);
        assertThat(open()).isZero();
    }

    /** The project, with something done when it reports its 10,000th document. */
    private Loadstar midway(Runnable action) {
        return Loadstar.project(folder).environment(Map.of("SERVER", url())).progress(new Progress() {
            @Override
            public void advanced(long done, OptionalLong total, Measure measure) {
                action.run();
            }
        });
    }

    @Test
    void aPageThatTimesOutFailsTheRead() throws Exception {
        putMany(5_001);
        MongoDatabase admin = client.getDatabase("admin");
        admin.runCommand(parse(
                "{configureFailPoint: 'failCommand', mode: 'alwaysOn', data: {failCommands: ['getMore'], errorCode: 50, appName: '"
                        + name + "'}}"));
        try {
            buildFrom(url() + "&appName=" + name, origin(name, "")).failed(3, "Nothing of this read is staged");
        } finally {
            admin.runCommand(parse("{configureFailPoint: 'failCommand', mode: 'off'}"));
        }
        assertThat(open()).isZero();
    }

    @Test
    void logsInWithAnyPasswordAndShowsNone() throws Exception {
        put("1 {'n': 1}");
        String password = "s3cret/@: +$1%";
        database.runCommand(parse("{createUser: '" + name + "', pwd: '" + password + "', roles: ['read']}"));
        String bare = url().replaceFirst("//.*@", "//").replace("authSource=admin", "authSource=documents");
        String login = ", user: " + name + ", password: '" + password;

        buildFrom(bare, origin(name, login + "'")).succeeded();
        List<Outcome> refused = List.of(
                buildFrom(bare, origin(name, login + "x'")).failed(3, "refused the login"),
                buildFrom(bare.replace("//", "//me:s3cret@"), origin(name, "")).failed(3, "refused the login"),
                buildFrom(bare.replace("//", "//me:s3cret@@"), origin(name, "")).failed(2, "`url`"),
                buildFrom(bare, origin(name, "")).failed(3, "authentication"));

        assertThat(refused).noneMatch(outcome -> outcome.err().contains("s3cret"));
        assertThat(Files.readString(folder.resolve("warehouse.sqlite"), StandardCharsets.ISO_8859_1))
                .doesNotContain("s3cret");
    }

    @Test
    void aWrongFilterOrDatabaseIsAMistake() throws Exception {
        create();

        buildFrom(url(), origin(name, ", filter: {n: {$gtt: 1}}")).failed(2, "refuses its `filter`", "$gtt");
        buildFrom(url(), origin(name, ", filter: {n: {$oid: zz}}")).failed(2, "not Extended JSON");
        buildFrom(url(), origin(name, "").replace("documents", "document")).failed(2, "Did you mean 'documents'?");
    }
}
