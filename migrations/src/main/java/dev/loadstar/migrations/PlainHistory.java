package dev.loadstar.migrations;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A history in the columns that Flyway gives one, written by plain SQL. */
final class PlainHistory {
    private static final List<Column> COLUMNS = List.of(
            new Column("installed_rank", Type.INTEGER),
            new Column("version", Type.TEXT),
            new Column("description", Type.TEXT),
            new Column("type", Type.TEXT),
            new Column("script", Type.TEXT),
            new Column("checksum", Type.INTEGER),
            new Column("installed_by", Type.TEXT),
            new Column("installed_on", Type.TIMESTAMP),
            new Column("execution_time", Type.INTEGER),
            new Column("success", Type.BOOLEAN));

    private final Migrator.History history;
    private final Map<String, Integer> checksums = new LinkedHashMap<>();
    private final List<List<Sql>> added = new ArrayList<>();
    private long rank;

    PlainHistory(Migrator.History history) throws SQLException {
        this.history = history;
        if (history.exists()) {
            String query = "select script, checksum, installed_rank from " + Sql.quote(history.table())
                    + " order by installed_rank";
            for (List<String> row : Statements.rows(history.connection(), query)) {
                checksums.put(row.get(0), Integer.valueOf(row.get(1)));
                rank = Long.parseLong(row.get(2));
            }
        }
    }

    /** By script, the checksum with which it was last applied. */
    Map<String, Integer> checksums() {
        return checksums;
    }

    /** Notes a script as applied. A repeatable one has no version. */
    void add(@Nullable String version, String description, String script, int checksum, Duration took) {
        List<@Nullable Object> values = Arrays.asList(
                ++rank,
                version,
                description,
                "SQL",
                script,
                (long) checksum,
                "loadstar",
                LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS),
                took.toMillis(),
                true);
        added.add(Lists.generate(
                values.size(),
                i -> history.dialect()
                        .render(new Expression.Literal(
                                values.get(i), COLUMNS.get(i).type()))));
    }

    /** Writes what was noted, in one statement. */
    void save() throws SQLException {
        if (!added.isEmpty()) {
            Sql rows = history.dialect().rows(Lists.map(COLUMNS, Column::name), added);
            Statements.execute(
                    history.connection(),
                    Sql.of(
                                    history.exists() ? "insert into {}\n{}" : "create table {} as\n{}",
                                    Sql.name(history.table()),
                                    rows)
                            .toString());
        }
    }
}
