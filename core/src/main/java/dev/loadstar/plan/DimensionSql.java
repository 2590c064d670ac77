package dev.loadstar.plan;

import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Input;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;

/** What minted dimensions and calendars share. */
record DimensionSql(Writer writer, Dimension dimension) {
    private static final String UNKNOWN_TEXT = "(unknown)";

    /** Adds the unknown member, unless it is there. */
    Step unknownMember() {
        Table table = dimension.table();
        List<Sql> values = table.columns().stream().map(this::unknownValue).toList();
        return new Step.Execute(Sql.of(
                "insert into {} ({})\nselect {}\nwhere not exists (select 1 from {} d where {} = {})",
                Sql.table(table.name()),
                Sql.names(table.columnNames()),
                Sql.list(values),
                Sql.table(table.name()),
                Sql.column("d", dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN)));
    }

    private Sql unknownValue(Column column) {
        if (column.name().equals(dimension.keyColumn())) {
            return Sql.number(Dimension.UNKNOWN);
        }
        boolean labelled = column.type().equals(Type.TEXT)
                && !dimension.table().naturalKey().contains(column.name());
        return writer.literal(labelled ? UNKNOWN_TEXT : null, column.type());
    }

    /** Proves its keys, and sizes it. */
    List<Step> measure() {
        CheckSteps checks = new CheckSteps(writer, dimension.table());
        Sql size = Sql.of(
                "select count(*), max({}) from {}",
                Sql.column(Input.RELATION, dimension.keyColumn()),
                checks.members());
        return Clauses.concat(checks.uniqueKeys(), List.of(new Step.MeasureDimension(size)));
    }
}
