package dev.loadstar.internal.engine.store;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.ShadowedChanges;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Tracks users' scripts on an engine that builds in shadow tables, where some statements can run only after the commit.
 * A table lists each such script with those of its statements that have taken effect. After a failure or a crash the
 * script is pending again, and only its other statements run.
 */
public final class UnfinishedScripts {
    private static final String TABLE = "loadstar_unfinished_scripts";
    private static final List<String> COLUMNS = List.of("script", "done");

    /** In the place of a statement, so that a script with none done has a row too. */
    private static final String NOTHING = "-";

    private record Statement(String script, String sql, SqlLexer lexer) {
        /** Ignores layout and comments, which a user may edit between two tries. */
        String fingerprint() {
            List<SqlText.Token> tokens = lexer.read(sql).tokens();
            return Fingerprint.of(
                    tokens.isEmpty()
                            ? sql
                            : tokens.stream().map(SqlText.Token::text).collect(Collectors.joining(" ")));
        }
    }

    private final Session session;

    /** By script, the fingerprints of the statements that have taken effect. */
    private final Map<String, List<String>> done = new LinkedHashMap<>();

    private final List<Statement> waiting = new ArrayList<>();

    public UnfinishedScripts(Session session) {
        this.session = session;
    }

    static Map<String, List<String>> read(Session session) {
        Map<String, List<String>> found = new LinkedHashMap<>();
        if (session.relations().contains(TABLE)) {
            session.stream(
                    Sql.of("select {} from {}", Sql.names(COLUMNS), Sql.table(TABLE)),
                    List.of(Type.TEXT, Type.TEXT),
                    row -> found.computeIfAbsent(row.text(0), any -> new ArrayList<>())
                            .add(row.text(1)));
        }
        return found;
    }

    /** Runs the pending scripts as far as the shadows can take them. */
    void start(List<Migrator.Script> scripts, ShadowedChanges objects, Consumer<Migrator.Interpreter> migrate) {
        Map<String, List<String>> earlier = read(session);
        earlier.forEach((script, statements) -> done.put(script, new ArrayList<>(statements)));
        StateStore store = new StateStore(session);
        State state = store.read();
        Set<String> own = new HashSet<>(state.shapes().keySet());
        store.derived(state.relations()).values().stream()
                .filter(derived -> derived.kind() == Derived.Kind.TABLE)
                .forEach(mart -> own.add(mart.name()));
        ShadowedChanges.ScriptRunner shadows = objects.scripts(own);
        for (Migrator.Script script : scripts) {
            if (earlier.containsKey(script.name())) {
                session.execute(SqlStatement.delete(Migrator.PROJECT_HISTORY, Optional.of(is(script.name()))));
            }
        }
        migrate.accept((script, sql) -> {
            Statement statement =
                    new Statement(script, sql, session.backend().dialect().lexer());
            List<String> ran = done.computeIfAbsent(script, any -> new ArrayList<>(List.of(NOTHING)));
            if (earlier.getOrDefault(script, new ArrayList<>()).remove(statement.fingerprint())) {
                return;
            }
            if (shadows.run(script, sql)) {
                ran.add(statement.fingerprint());
            } else {
                waiting.add(statement);
            }
        });
        session.run(connection -> shadows.finish());
        scripts.stream().map(Migrator.Script::name).filter(name -> !waits(name)).forEach(done::remove);
        save();
    }

    private boolean waits(String script) {
        return waiting.stream().anyMatch(statement -> statement.script().equals(script));
    }

    private void save() {
        if (session.relations().contains(TABLE)) {
            session.execute(SqlStatement.dropTable(TABLE));
        }
        if (!done.isEmpty()) {
            Sql text = Sql.raw(session.backend().dialect().columnType(Type.TEXT));
            session.execute(SqlStatement.of(
                    Verb.CREATE_TABLE,
                    Sql.of("create table {table} (script {text}, done {text})")
                            .with("table", Sql.table(TABLE))
                            .with("text", text)));
            List<Sql> rows = new ArrayList<>();
            done.forEach((script, statements) -> statements.forEach(each -> rows.add(row(script, each))));
            session.execute(insert(rows));
        }
    }

    /** Runs the statements that were put off, on the live tables. The transaction must have been committed. */
    public void finish() {
        while (!waiting.isEmpty()) {
            Statement statement = waiting.remove(0);
            try {
                session.run(connection -> Statements.execute(connection, statement.sql()));
                if (waits(statement.script())) {
                    execute(insert(List.of(row(statement.script(), statement.fingerprint()))));
                } else {
                    done.remove(statement.script());
                    execute(
                            done.isEmpty()
                                    ? SqlStatement.dropTable(TABLE)
                                    : SqlStatement.delete(TABLE, Optional.of(is(statement.script()))));
                }
            } catch (StatementFailure e) {
                throw new LoadstarException(
                        e.fault() == Fault.ENVIRONMENT ? Fault.ENVIRONMENT : Fault.MODEL,
                        ProjectScripts.FOLDER + "/" + statement.script() + " could not be finished. " + e.getMessage()
                                + "\nThe star was published: this statement could only run afterwards.\n  "
                                + statement.sql().strip()
                                + "\nMend the script, and build again. Its statements that have taken effect will not"
                                + " run again.",
                        e);
            }
        }
    }

    private void execute(SqlStatement statement) {
        session.run(connection -> Statements.execute(connection, statement.toString()));
    }

    private Sql row(String script, String statement) {
        return Sql.of("({}, {})", session.literal(script, Type.TEXT), session.literal(statement, Type.TEXT));
    }

    private static SqlStatement insert(List<Sql> rows) {
        return SqlStatement.insert(Sql.of("insert into {} values {}", Sql.table(TABLE), Sql.list(rows)));
    }

    private Sql is(String script) {
        return Sql.of("script = {}", session.literal(script, Type.TEXT));
    }
}
