package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps the rows of trees in work tables. */
public final class WorkTables {
    /** A work table, with its rows as a tree that has the columns of the one that filled it. */
    public record Kept(String table, Rel rows, long size) {}

    private final Workspace work;
    private final Parts parts = new Parts("w");

    public WorkTables(Workspace work) {
        this.work = work;
    }

    public Workspace workspace() {
        return work;
    }

    /** A column that no tree has yet. */
    public Reference column(String hint, Type type) {
        return parts.column(hint, type);
    }

    public Kept keep(Rel rows) {
        Map<String, Reference> columns = new LinkedHashMap<>();
        Rels.columns(rows).forEach(column -> columns.put("_c" + (columns.size() + 1), column));
        return keep(rows, columns);
    }

    /** Keeps some of the columns, under these names. */
    public Kept keep(Rel rows, Map<String, Reference> columns) {
        return kept(create(select(rows, columns), List.of()), columns);
    }

    /** The same for a work table that is there. */
    public Kept kept(String table, Map<String, Reference> columns) {
        return new Kept(table, given(Sql.table(table), columns), work.number(Clauses.countRows(table)));
    }

    /** Returns the name of a new work table with a query's rows. Takes the columns, if any, by which they will be looked up. */
    public String create(Sql select, List<Column> key) {
        String table = work.newTable();
        work.execute(work.dialect().createWorkTable(table, select, key));
        work.dialect().analyze(table).ifPresent(work::execute);
        return table;
    }

    /** A query for some values of a tree's rows, as the columns of a work table. */
    public Sql select(Rel rows, Map<String, ? extends Expression> values) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        values.forEach((name, value) ->
                columns.put(name, work.dialect().workColumn(Sql.column("q", name), value.type())));
        Sql query = SqlWriter.write(Select.of(rows, new LinkedHashMap<>(values)), work.dialect());
        return Clauses.select(
                columns.isEmpty() ? Map.of("_one", Sql.number(1)) : columns, Sql.of("from ({}) q", query));
    }

    public long count(Rel rows) {
        return work.number(Clauses.countOf(select(rows, Map.of())));
    }

    /** A table, or a query in brackets, as a tree. Takes the columns by their names there. */
    public static Rel given(Sql rows, Map<String, Reference> columns) {
        Map<Reference, Sql> values = new LinkedHashMap<>();
        columns.forEach((name, column) -> values.put(column, Sql.column("t", name)));
        return new Rel.Given(Sql.of("from {} t", rows), values);
    }

    /** Some columns under their own names. */
    public static Map<String, Reference> named(Collection<Reference> columns) {
        return Maps.by(columns, Reference::column);
    }

    /** All rows of some trees, each of which has these columns. There must be at least one. */
    public static Rel union(Collection<Reference> columns, List<Rel> trees) {
        return new Rel.Union(
                List.copyOf(columns), Lists.map(trees, rows -> new Rel.Union.Branch(rows, List.copyOf(columns))));
    }

    /** A tree with these columns and one row, in which all are NULL. */
    public static Rel nulls(Collection<Reference> columns) {
        return Rel.compute(Rel.ONE_ROW, Maps.of(columns, column -> new Expression.Literal(null, column.type())));
    }

    /** A tree with these columns and no row. */
    public static Rel none(Collection<Reference> columns) {
        return union(
                columns, List.of(new Rel.Filter(nulls(columns), List.of(new Expression.Literal(false, Type.BOOLEAN)))));
    }
}
