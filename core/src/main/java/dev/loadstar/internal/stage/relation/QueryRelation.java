package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The result of a {@code sql} source's query, whose columns are matched to the declared ones by name. */
public record QueryRelation(SourceSpec spec, Sql query, ZoneId timezone, Collection<String> inputs)
        implements Relation {
    private static final Pattern NUMBERED = Pattern.compile(".*[:_]\\d+");

    /** A column of the result: as the query names it, as an outer query does, and its type. */
    private record Found(String name, String label, int jdbcType, boolean zoned) {}

    @Override
    public String subject() {
        return "its `sql`";
    }

    @Override
    public String advice() {
        return "Round or convert them in the query, or change the type under `columns`.";
    }

    @Override
    public List<Cell> cells(Session session, List<Mapping> columns) {
        Dialect dialect = session.backend().dialect();
        Optional<String> reader = session.call(
                connection -> session.warehouse().catalog(connection).fileReader(query.toString()));
        if (reader.isPresent()) {
            throw mistake("cannot read files, and does so by " + reader.get()
                    + ". Give the file a source of its own with `path`, and read that source's stg_ table.");
        }
        List<Found> found = session.call(this::describe);
        return Lists.map(columns, mapping -> {
            ResultColumn column = column(
                    dialect,
                    match(spec.declared().get(mapping.field().orElseThrow()), found),
                    mapping.column().type());
            Optional<Sql> kept = found.stream()
                    .map(Found::label)
                    .filter(label -> Offsets.isColumn(label)
                            && label.equals(mapping.column().name()))
                    .findFirst()
                    .map(label -> dialect.asInteger(Sql.column("q", label)));
            return new Cell(dialect.typedOrNull(column), dialect.losslessText(column), false, kept);
        });
    }

    /** As a subquery, the query cannot write. */
    @Override
    public Sql from(Session session, Optional<WatermarkBound> since) {
        return Sql.of("(\n{}\n) q", query);
    }

    /** An engine gives a zone to some results that are no instants, such as a date cut to its month. */
    private ResultColumn column(Dialect dialect, Found found, Type type) {
        Sql value = Sql.column("q", found.label());
        if (!found.zoned() || !type.hasDate()) {
            return new ResultColumn(value, found.jdbcType(), type);
        }
        if (!timezone.equals(ZoneOffset.UTC)) {
            throw mistake(
                    "gives " + Values.show(found.name()) + " as a timestamp with a time zone, which may or may not"
                            + " be meant to move to " + timezone + ". Cast it to " + type + " in the query.");
        }
        return new ResultColumn(
                Sql.of("cast({} as {})", value, Sql.raw(dialect.columnType(Type.TIMESTAMP))), Types.TIMESTAMP, type);
    }

    private List<Found> describe(Connection connection) throws SQLException {
        List<Found> found = new ArrayList<>();
        try (Statement statement = Cancellation.statement(connection);
                ResultSet none = statement.executeQuery(
                        Sql.of("select * from (\n{}\n) q limit 0", query).toString())) {
            ResultSetMetaData result = none.getMetaData();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                boolean zoned = result.getColumnType(i) == Types.TIMESTAMP_WITH_TIMEZONE
                        || "timestamptz".equals(result.getColumnTypeName(i));
                found.add(
                        new Found(result.getColumnLabel(i), result.getColumnLabel(i), result.getColumnType(i), zoned));
            }
        }
        // Some engines number a subquery's repeated names, which would hide a tie.
        if (found.stream().anyMatch(column -> NUMBERED.matcher(column.label()).matches())) {
            try (PreparedStatement unrun = connection.prepareStatement(query.toString())) {
                ResultSetMetaData result = unrun.getMetaData();
                for (int i = 0; i < Math.min(found.size(), result.getColumnCount()); i++) {
                    Found column = found.get(i);
                    found.set(
                            i,
                            new Found(result.getColumnLabel(i + 1), column.label(), column.jdbcType(), column.zoned()));
                }
            }
        }
        return found;
    }

    private Found match(String declared, List<Found> found) {
        List<Found> alike =
                Lists.filter(found, column -> Names.loose(column.name()).equals(Names.loose(declared)));
        List<Found> exact = Lists.filter(alike, column -> column.name().equals(declared));
        List<Found> matches = exact.isEmpty() ? alike : exact;
        if (matches.size() != 1) {
            throw mistake("gives " + (matches.isEmpty() ? "no column " : "several columns named ")
                    + Values.show(declared)
                    + ". Its result has: " + found.stream().map(Found::name).collect(Collectors.joining(", "))
                    + ". Name the columns with `as` in the query, or change `columns`.");
        }
        return matches.get(0);
    }

    private LoadstarException mistake(String what) {
        return Fault.MODEL.failure("Source '" + spec.name() + "': its `sql` " + what);
    }
}
