package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shapes of SQL that several steps share. */
public final class Clauses {
    private static final Sql DIGITS = Sql.raw("(select 0 as n"
            + IntStream.range(1, 10)
                    .mapToObj(digit -> " union all select " + digit)
                    .collect(Collectors.joining()) + ")");

    private Clauses() {}

    /** The numbers from 0 to at least {@code most}, as the column n, in a form that needs no recursion. */
    public static Sql numbers(Dialect dialect, long most) {
        List<Sql> terms = new ArrayList<>();
        List<Sql> digits = new ArrayList<>();
        for (long weight = 1; weight == 1 || weight <= most; weight *= 10) {
            Sql alias = Sql.name("digit" + weight);
            terms.add(Sql.of("{}.n * {}", alias, Sql.number(weight)));
            digits.add(Sql.of("{} {}", DIGITS, alias));
        }
        return Sql.of(
                "select {} as n from {}", dialect.asInteger(Sql.join(" + ", terms)), Sql.join("\ncross join ", digits));
    }

    /** The first columns of a select list, for GROUP BY. */
    public static Sql positions(int count) {
        return Sql.list(IntStream.rangeClosed(1, count).mapToObj(Sql::number).toList());
    }

    /** The rows of a work table, and how many rows of input they stand for. */
    public static Sql folded(String table) {
        return Sql.of("select count(*), sum(t._copies) from {} t", Sql.table(table));
    }

    public static Sql all(List<Sql> conditions) {
        return conditions.isEmpty() ? Sql.raw("1 = 1") : Sql.balanced("and", conditions);
    }

    public static Sql any(List<Sql> conditions) {
        return conditions.isEmpty() ? Sql.raw("1 = 0") : Sql.balanced("or", conditions);
    }

    public static List<Sql> each(String template, List<Sql> items) {
        return items.stream().map(item -> Sql.of(template, item)).toList();
    }

    public static List<Sql> pairs(String template, List<Sql> left, List<Sql> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> Sql.of(template, left.get(i), right.get(i)))
                .toList();
    }

    public static Sql equal(List<Sql> left, List<Sql> right) {
        return all(pairs("{} = {}", left, right));
    }

    /** For each name, the column of that name in a relation. */
    public static Map<String, Sql> namesakes(List<String> names, String relation) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, Sql.column(relation, name)));
        return columns;
    }

    public static Sql anyNull(List<Sql> values) {
        return any(each("{} is null", values));
    }

    public static Sql aliased(List<Sql> values, List<String> names) {
        return Sql.list(pairs("{} as {}", values, names.stream().map(Sql::name).toList()));
    }

    public static Sql aliased(Map<String, Sql> columns) {
        return aliased(List.copyOf(columns.values()), List.copyOf(columns.keySet()));
    }

    public static List<Sql> columns(String relation, List<String> names) {
        return names.stream().map(name -> Sql.column(relation, name)).toList();
    }

    /** Names such as {@code _k1, _k2}, which no column of a source or of the model can have. */
    public static List<String> numbered(String stem, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> "_" + stem + number)
                .toList();
    }

    /** The numbered columns of a work table that holds the formulas' values. */
    public static List<Column> numberedColumns(String stem, List<Formula> formulas) {
        List<String> names = numbered(stem, formulas.size());
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), formulas.get(i).value().type()))
                .toList();
    }

    /** How many of a query's rows share their values with an earlier one or more. */
    public static Sql repeated(List<Sql> values, Sql from) {
        List<String> names = numbered("k", values.size());
        return Sql.of(
                "select {}, count(*) as _copies from {} group by {} having count(*) > 1",
                aliased(values, names),
                from,
                Sql.list(values));
    }

    public static Sql countOf(Sql query) {
        return Sql.of("select count(*) from ({}) counted", query);
    }
}
