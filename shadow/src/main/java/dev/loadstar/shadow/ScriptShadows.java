package dev.loadstar.shadow;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.shadow.ScriptStatement.Kind;
import dev.loadstar.spi.backend.ShadowedChanges;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Runs the statements of a project's scripts on the shadows, where they can be. The others are put off until the
 * transaction is committed, and so is whatever must come after one of those.
 */
final class ScriptShadows implements ShadowedChanges.ScriptRunner {
    private final UsersViews views;
    private final Shadows shadows;
    private final Connection connection;
    private final Set<String> own;
    private final Set<String> changed = new HashSet<>();

    /** In lower case, the relations that deferred statements will create or drop. */
    private final Set<String> undefined = new HashSet<>();

    /** Those whose rows they will change. */
    private final Set<String> unfilled = new HashSet<>();

    /** Those whose present contents they depend on. */
    private final Set<String> used = new HashSet<>();

    /** Those that they name at all, as a grant or an index does. */
    private final Set<String> mentioned = new HashSet<>();

    /** The scripts that had a statement of an unknown kind, behind which all their others must wait. */
    private final Set<String> halted = new HashSet<>();

    /** The tables in {@code own} are those that loadstar has made. */
    ScriptShadows(UsersViews views, Set<String> own) {
        this.views = views;
        this.own = own;
        shadows = views.shadows();
        connection = views.connection();
    }

    @Override
    public boolean run(String script, String sql) throws SQLException {
        ScriptStatement statement =
                ScriptStatement.parse(views.engine().dialect().lexer().read(sql));
        if (statement.kind() == Kind.FORBIDDEN) {
            throw new SQLException("it runs inside the build's transaction, and may not begin, end or leave one.");
        }
        boolean waits = halted.contains(script)
                || !Collections.disjoint(statement.text().names(), undefined);
        if (!waits && !mustFollow(statement) && canRunNow(statement)) {
            apply(statement);
            return true;
        }
        if (statement.kind() == Kind.ROWS) {
            tryRows(statement, waits);
        } else if (!waits && (statement.kind() == Kind.DROP_TABLE || statement.kind() == Kind.DROP_VIEW)) {
            for (SqlText.Path target : statement.targets()) {
                if (isHere(target) && !statement.conditional()) {
                    require(stored(target), statement.kind() == Kind.DROP_VIEW);
                }
            }
        }
        defer(script, statement);
        return false;
    }

    @Override
    public void finish() throws SQLException {
        if (!changed.isEmpty()) {
            views.keep(changed, Map.of(), true);
        }
    }

    /** Whether running it ahead of the deferred statements would change its result or theirs. */
    private boolean mustFollow(ScriptStatement statement) {
        return switch (statement.kind()) {
            case DROP_TABLE, DROP_VIEW -> targetsAny(statement, mentioned);
            case CREATE_VIEW -> targetsAny(statement, used);
            case CREATE_TABLE ->
                readsUnfilled(statement) || targetsAny(statement, statement.replaces() ? mentioned : used);
            case ROWS -> readsUnfilled(statement) || (!targetsOwn(statement) && targetsAny(statement, used));
            case ALTER_TABLE, INDEX -> !targetsOwn(statement) && targetsAny(statement, used);
            default -> false;
        };
    }

    private boolean readsUnfilled(ScriptStatement statement) {
        return statement.text().relations().stream().anyMatch(path -> unfilled.contains(path.folded()));
    }

    private static boolean targetsAny(ScriptStatement statement, Set<String> names) {
        return statement.targets().stream().anyMatch(target -> names.contains(target.folded()));
    }

    private boolean targetsOwn(ScriptStatement statement) {
        return statement.targets().stream().anyMatch(this::isOwn);
    }

    private boolean isOwn(SqlText.Path path) {
        return isHere(path) && own.contains(path.folded()) && shadows.exists(path.folded());
    }

    /** Whether it can run on shadows. A user's live table is never copied for it, and nor is a control table. */
    private boolean canRunNow(ScriptStatement statement) throws SQLException {
        for (SqlText.Path target : statement.targets()) {
            String name = stored(target);
            boolean inPlace = Set.of(Kind.ALTER_TABLE, Kind.INDEX, Kind.ROWS).contains(statement.kind());
            if (!isHere(target)
                    || TableNames.isControl(name)
                    || (inPlace && !isOwn(target) && !shadows.isWhole(name) && shadows.exists(name))) {
                return false;
            }
        }
        return !Set.of(Kind.NOTE, Kind.DEFINITION, Kind.UNKNOWN).contains(statement.kind());
    }

    /** The rows of a user's table change after the commit, but most mistakes can be found before it. */
    private void tryRows(ScriptStatement statement, boolean waits) throws SQLException {
        if (targetsOwn(statement)) {
            throw new SQLException("it changes one of loadstar's tables, but would have to wait until the star is "
                    + "published: it joins a table of yours, or needs a statement that waits. Read your table in a "
                    + "subquery, and build what this statement needs before you add it.");
        }
        if (!waits && !statement.text().has(0, "truncate")) {
            Map<SqlText.Path, String> targets = new HashMap<>();
            for (SqlText.Path target : statement.targets()) {
                if (isHere(target)) {
                    targets.put(
                            target, shadows.isWhole(stored(target)) ? shadows.read(stored(target)) : stored(target));
                }
            }
            Statements.execute(connection, "explain " + redirected(statement, targets));
        }
    }

    private void defer(String script, ScriptStatement statement) {
        List<String> targets = statement.targets().stream()
                .filter(target -> !isOwn(target) || statement.kind() == Kind.DROP_TABLE)
                .map(SqlText.Path::folded)
                .toList();
        Set<String> relations = new HashSet<>(statement.text().names());
        relations.retainAll(shadows.relations().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
        mentioned.addAll(relations);
        switch (statement.kind()) {
            case NOTE, INDEX -> {
                return;
            }
            case ROWS -> unfilled.addAll(targets);
            case UNKNOWN -> halted.add(script);
            default -> undefined.addAll(targets);
        }
        used.addAll(relations);
    }

    private void apply(ScriptStatement statement) throws SQLException {
        switch (statement.kind()) {
            case QUERY -> read(redirected(statement, Map.of()));
            case CREATE_TABLE, CREATE_VIEW -> create(statement);
            case DROP_TABLE, DROP_VIEW -> {
                for (SqlText.Path target : statement.targets()) {
                    if (shadows.exists(stored(target)) || !statement.conditional()) {
                        drop(stored(target), statement.kind() == Kind.DROP_VIEW);
                    }
                }
            }
            default -> change(statement);
        }
    }

    /** A query may fail at any of its rows. */
    private void read(String query) throws SQLException {
        try (Statement statement = Cancellation.statement(connection)) {
            if (statement.execute(query)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        Cancellation.check();
                    }
                }
            }
        }
    }

    private void create(ScriptStatement statement) throws SQLException {
        String name = stored(statement.targets().get(0));
        boolean isView = statement.kind() == Kind.CREATE_VIEW;
        if (shadows.exists(name)) {
            if (statement.conditional()) {
                return;
            }
            if (!statement.replaces()) {
                throw new SQLException(name + " already exists.");
            }
            require(name, isView);
        }
        if (isView) {
            views.make(statement.view(name));
            if (readsUnfilled(statement)) {
                unfilled.add(name.toLowerCase(Locale.ROOT));
            }
        } else {
            String shadow = views.store().newName(name);
            Statements.execute(
                    connection, redirected(statement, Map.of(statement.targets().get(0), shadow)));
            if (shadows.exists(name)) {
                shadows.drop(new Change.Dropped(name));
            }
            shadows.scripted(name, shadow);
        }
        changed.add(name);
    }

    private void drop(String name, boolean isView) throws SQLException {
        require(name, isView);
        shadows.drop(isView ? new Change.ViewDropped(name) : new Change.Dropped(name));
        changed.add(name);
    }

    private void require(String name, boolean view) throws SQLException {
        if (!shadows.exists(name) || views.redirector().isView(name) != view) {
            throw new SQLException("there is no " + (view ? "view " : "table ") + name + ".");
        }
    }

    private void change(ScriptStatement statement) throws SQLException {
        boolean ofRows = statement.kind() == Kind.ROWS;
        Map<SqlText.Path, String> targets = new HashMap<>();
        for (SqlText.Path target : statement.targets()) {
            String name = stored(target);
            if (!shadows.exists(name)) {
                if (statement.kind() == Kind.ALTER_TABLE && statement.conditional()) {
                    return;
                }
                throw new SQLException("there is no table " + name + ".");
            }
            targets.put(target, ofRows ? shadows.whole(name) : shadows.altered(name));
            shadows.wrote(name, ofRows && !statement.text().has(0, "insert"));
        }
        Statements.execute(connection, redirected(statement, targets));
        if (statement.kind() == Kind.ALTER_TABLE) {
            changed.add(stored(statement.targets().get(0)));
            views.store().forgetViews();
        }
    }

    /** The statement with the given real names for its targets, and stand-ins for all that it reads. */
    private String redirected(ScriptStatement statement, Map<SqlText.Path, String> targets) throws SQLException {
        SqlText text = statement.text();
        Map<SqlText.Path, String> real = new HashMap<>(targets);
        Map<String, String> byName = new HashMap<>();
        if (statement.kind() != Kind.CREATE_TABLE) {
            for (Map.Entry<SqlText.Path, String> target : targets.entrySet()) {
                byName.put(stored(target.getKey()), target.getValue());
            }
        }
        Optional<SqlText.Path> pattern = statement.targets().isEmpty() ? Optional.empty() : statement.pattern();
        if (pattern.isPresent() && isHere(pattern.get()) && shadows.isWhole(stored(pattern.get()))) {
            real.put(pattern.get(), shadows.read(stored(pattern.get())));
        }
        for (SqlText.Path path : text.relations()) {
            String name = stored(path);
            if (isHere(path) && !real.containsKey(path) && (shadows.exists(name) || shadows.covers(name))) {
                if (!byName.containsKey(name)) {
                    byName.put(name, views.redirector().read(name));
                }
                real.put(path, Objects.requireNonNull(byName.get(name)));
            }
        }
        Map<Integer, String> replacements = new HashMap<>();
        for (int place = 0; place < text.tokens().size(); place++) {
            // A table's name may also qualify a column, or be its own alias.
            String shadow = byName.get(stored(text.tokens().get(place).name()));
            int alias = place;
            if (shadow != null
                    && (text.has(place + 1, ".")
                            || real.keySet().stream()
                                    .anyMatch(path ->
                                            alias == path.last() + (text.has(path.last() + 1, "as") ? 2 : 1)))) {
                replacements.put(place, Sql.quote(shadow));
            }
        }
        real.forEach((path, shadow) -> replacements.put(path.last(), Sql.quote(shadow)));
        return text.with(replacements);
    }

    private boolean isHere(SqlText.Path path) {
        return path.isIn(views.engine().schema());
    }

    private String stored(SqlText.Path path) throws SQLException {
        return stored(path.name());
    }

    private String stored(String name) throws SQLException {
        return connection.getMetaData().storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }
}
