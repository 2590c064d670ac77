package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shapes of SQL that several steps share. */
public final class Clauses {
    public static final Sql ALWAYS = Sql.raw("1 = 1");
    public static final Sql NEVER = Sql.raw("1 = 0");
    private static final Sql DIGITS =
            Sql.raw("(select 0 as n" + String.join("", Lists.generate(9, i -> " union all select " + (i + 1))) + ")");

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
        return Sql.list(Lists.generate(count, i -> Sql.number(i + 1L)));
    }

    public static Sql all(List<Sql> conditions) {
        return conditions.isEmpty() ? ALWAYS : Sql.balanced("and", conditions);
    }

    public static Sql any(List<Sql> conditions) {
        return conditions.isEmpty() ? NEVER : Sql.balanced("or", conditions);
    }

    /** 1 where a condition holds, and otherwise 0. */
    public static Sql flag(Sql condition) {
        return Sql.of("case when {} then 1 else 0 end", condition);
    }

    /** A piece of SQL that is there only in some cases. */
    public static Sql onlyIf(boolean needed, String sql) {
        return Sql.raw(needed ? sql : "");
    }

    public static Sql concat(Sql... pieces) {
        return Sql.join("", List.of(pieces));
    }

    public static List<Sql> each(String template, List<Sql> items) {
        return Lists.map(items, item -> Sql.of(template, item));
    }

    public static List<Sql> pairs(String template, List<Sql> left, List<Sql> right) {
        return Lists.generate(left.size(), i -> Sql.of(template, left.get(i), right.get(i)));
    }

    public static Sql equal(List<Sql> left, List<Sql> right) {
        return all(pairs("{} = {}", left, right));
    }

    /** Whether two relations agree in some columns. */
    public static Sql equal(String left, String right, List<String> names) {
        return equal(columns(left, names), columns(right, names));
    }

    public static Sql anyNull(List<Sql> values) {
        return any(each("{} is null", values));
    }

    public static Sql aliased(List<Sql> values, List<String> names) {
        return Sql.list(pairs("{} as {}", values, Lists.map(names, Sql::name)));
    }

    public static Sql aliased(Map<String, Sql> columns) {
        return aliased(List.copyOf(columns.values()), List.copyOf(columns.keySet()));
    }

    public static Sql select(Map<String, Sql> columns, Sql rest) {
        return Sql.of("select {}\n{}", aliased(columns), rest);
    }

    public static Sql fromWhere(Sql from, Sql condition) {
        return Sql.of("from {}\nwhere {}", from, condition);
    }

    /** A table with an alias. */
    public static Sql table(String table, String alias) {
        return Sql.of("{} {}", Sql.table(table), Sql.raw(alias));
    }

    public static List<Sql> columns(String relation, List<String> names) {
        return Lists.map(names, name -> Sql.column(relation, name));
    }

    /** The same columns by their names, in a map that may be changed. */
    public static Map<String, Sql> byName(String relation, List<String> names) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, Sql.column(relation, name)));
        return columns;
    }

    /** Names such as {@code _k1, _k2}, which no column of a source or of the model can have. */
    public static List<String> numbered(String stem, int count) {
        return Lists.generate(count, i -> "_" + stem + (i + 1));
    }

    /** The names under which work tables and subqueries hold a key's parts. */
    public static List<String> keyNames(int width) {
        return numbered("k", width);
    }

    /** A key's columns under those names. */
    public static List<Column> keyColumns(List<Column> key) {
        List<String> names = keyNames(key.size());
        return Lists.generate(
                key.size(), i -> new Column(names.get(i), key.get(i).type()));
    }

    public static Sql countOf(Sql query) {
        return Sql.of("select count(*) from ({}) counted", query);
    }

    public static Sql countRows(String table) {
        return Sql.of("select count(*) from {}", Sql.table(table));
    }

    /** The rows of a work table, and how many rows of input they stand for. */
    public static Sql countCopies(String table) {
        return Sql.of("select count(*), sum(t._copies) from {} t", Sql.table(table));
    }
}
