package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.type.Type;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement of a control script, for an engine in which it has to go through the transaction's shadows. */
record ControlStatement(String text) {
    private static final Map<String, Verb> VERBS =
            Map.of("create table", Verb.CREATE_TABLE, "create index", Verb.INDEX, "alter table", Verb.ALTER_TABLE);
    private static final Pattern PRIMARY_KEY = Pattern.compile(",\\s*primary key \\([^)]*\\)");
    private static final Pattern COLUMN_TYPE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern CONTROL_TABLE = Pattern.compile("(?<!index )\\bloadstar_\\w+");

    /** With the engine's column types, and its tables symbolic. Empty if the engine has no use for it. */
    Optional<SqlStatement> on(Backend backend) {
        boolean indexes = backend.capabilities().hasIndexes();
        if (!indexes && text.startsWith("create index")) {
            return Optional.empty();
        }
        String typed = COLUMN_TYPE
                .matcher(indexes ? text : PRIMARY_KEY.matcher(text).replaceAll(""))
                .replaceAll(type -> Matcher.quoteReplacement(
                        backend.dialect().columnType(Type.parse(type.group(1)).orElseThrow())));
        Matcher table = CONTROL_TABLE.matcher(typed);
        Sql statement = Sql.of(table.replaceAll("{$0}"));
        for (String name :
                table.reset().results().map(MatchResult::group).distinct().toList()) {
            statement = statement.with(name, Sql.table(name));
        }
        return Optional.of(SqlStatement.of(verb(), statement));
    }

    private Verb verb() {
        return VERBS.entrySet().stream()
                .filter(start -> text.startsWith(start.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a control script cannot hold: " + text));
    }
}
