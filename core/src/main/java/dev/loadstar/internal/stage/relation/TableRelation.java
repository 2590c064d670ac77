package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.render.CastRenderer;
import dev.loadstar.internal.model.TableName;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.DeclaredColumn.Nature;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The table or view of a {@code table} source.
 *
 * @param written its name in the model
 * @param parts its name on the connection that stages it
 */
public record TableRelation(TableName written, List<String> parts, List<Found> columns) implements Relation {
    private static final String ALIAS = "q";

    /** A column, with the names that the engine gives it and its type. */
    record Found(String name, String typeName, DeclaredColumn declared) {
        Field field() {
            String obstacle = declared.jdbcType() == Types.BINARY ? "it is binary" : "its type is " + typeName;
            return new Field(
                    name,
                    declared.type(),
                    Optional.of(obstacle).filter(any -> declared.type().isEmpty()));
        }
    }

    /** Asks the engine for the columns of a table. */
    static TableRelation describe(Connection connection, Dialect dialect, TableName written, List<String> parts)
            throws SQLException {
        List<Found> columns = new ArrayList<>();
        try (Statement statement = Cancellation.statement(connection);
                ResultSet none = statement.executeQuery(
                        Sql.of("select * from {} limit 0", aliased(parts)).toString())) {
            for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                String name = none.getMetaData().getColumnLabel(i);
                columns.add(new Found(
                        name,
                        none.getMetaData().getColumnTypeName(i),
                        dialect.declared(none, i, Sql.column(ALIAS, name))));
            }
        }
        return new TableRelation(written, parts, columns);
    }

    /** The table is the user's, so it is not symbolic: no publication may redirect it. */
    private static Sql aliased(List<String> parts) {
        return Sql.of("{} {}", Sql.join(".", Lists.map(parts, Sql::name)), Sql.name(ALIAS));
    }

    TableRelation named(List<String> other) {
        return new TableRelation(written, other, columns);
    }

    public List<Field> fields() {
        return Lists.map(columns, Found::field);
    }

    @Override
    public String subject() {
        return "the read of " + written;
    }

    @Override
    public String advice() {
        return "Mend them in the table, read a view that converts them, or change the type under `columns`.";
    }

    @Override
    public List<Cell> cells(Session session, List<Mapping> wanted) {
        return Lists.map(wanted, mapping -> {
            Type type = mapping.column().type();
            return mapping.field()
                    .map(field -> cell(session, columns.get(field).declared(), type))
                    .orElseGet(() -> new Cell(session.literal(null, type), session.literal(null, Type.TEXT), false));
        });
    }

    private Cell cell(Session session, DeclaredColumn column, Type type) {
        Dialect dialect = session.backend().dialect();
        ResultColumn result = new ResultColumn(column.value(), column.jdbcType(), type);
        if (column.nature() == Nature.INSTANT) {
            return new Cell(session.literal(null, type), dialect.losslessText(result), true);
        }
        boolean exact = column.nature() == Nature.EXACT && column.type().equals(Optional.of(type));
        return new Cell(
                exact ? inRange(session, column.value(), type) : dialect.typedOrNull(result),
                dialect.losslessText(result),
                false);
    }

    /** NaN is in no range, whether an engine sorts it last or compares it with nothing. */
    private static Sql inRange(Session session, Sql value, Type type) {
        List<Object> ends = switch (type.kind()) {
            case DOUBLE -> List.of(-Double.MAX_VALUE, Double.MAX_VALUE);
            case DATE -> List.of(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31));
            case TIMESTAMP -> List.of(LocalDateTime.of(1, 1, 1, 0, 0), LocalDateTime.of(9999, 12, 31, 23, 59, 59));
            default -> List.of(CastRenderer.least(type), CastRenderer.greatest(type));
        };
        return Sql.of("case when {value} between {least} and {greatest} then {value} end")
                .with("value", value)
                .with("least", session.literal(ends.get(0), type))
                .with("greatest", session.literal(ends.get(1), type));
    }

    @Override
    public Sql from(Session session, Optional<WatermarkBound> since) {
        return Sql.of(
                "{}{}",
                aliased(parts),
                since.flatMap(start -> narrowing(session, start)).orElse(Sql.EMPTY));
    }

    /** A condition on the column as it is stored, for which the engine can use an index or skip files. */
    private Optional<Sql> narrowing(Session session, WatermarkBound since) {
        return since.mark().field().map(columns::get).flatMap(mark -> {
            Sql stored = Sql.column(ALIAS, mark.name());
            return bound(session, mark.declared(), since.value()).map(bound -> Relation.atOrAfter(stored, bound));
        });
    }

    private static Optional<Sql> bound(Session session, DeclaredColumn mark, Object bound) {
        Type type = mark.type().orElseThrow();
        if (mark.nature() == Nature.LOOSE) {
            return Optional.empty();
        }
        if (!(bound instanceof LocalDateTime time)) {
            return Optional.of(session.literal(bound, Type.INTEGER)).filter(any -> type.isNumber());
        }
        // Two days of slack cover the model's zone and whichever zone the engine reads the bound in.
        LocalDateTime start = mark.nature() == Nature.INSTANT ? time.minusDays(2) : time;
        return Optional.of(type)
                .filter(any -> type.hasDate() && start.getYear() > 0)
                .map(any -> session.literal(type.equals(Type.DATE) ? start.toLocalDate() : start, type));
    }
}
