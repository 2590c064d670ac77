package dev.loadstar.plan;

import dev.loadstar.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Shapes of SQL that several steps share. */
final class Clauses {
    private Clauses() {}

    static Sql all(List<Sql> conditions) {
        return conditions.isEmpty() ? Sql.raw("1 = 1") : Sql.balanced("and", conditions);
    }

    static Sql any(List<Sql> conditions) {
        return conditions.isEmpty() ? Sql.raw("1 = 0") : Sql.balanced("or", conditions);
    }

    static List<Sql> each(String template, List<Sql> items) {
        return items.stream().map(item -> Sql.of(template, item)).toList();
    }

    static List<Sql> pairs(String template, List<Sql> left, List<Sql> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> Sql.of(template, left.get(i), right.get(i)))
                .toList();
    }

    static Sql equal(List<Sql> left, List<Sql> right) {
        return all(pairs("{} = {}", left, right));
    }

    static Sql anyNull(List<Sql> values) {
        return any(each("{} is null", values));
    }

    static Sql aliased(List<Sql> values, List<String> names) {
        return Sql.list(pairs("{} as {}", values, names.stream().map(Sql::name).toList()));
    }

    static List<Sql> columns(String relation, List<String> names) {
        return names.stream().map(name -> Sql.column(relation, name)).toList();
    }

    /** Names such as {@code _k1, _k2}, which no column of a source or of the model can have. */
    static List<String> numbered(String stem, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> "_" + stem + number)
                .toList();
    }

    static Sql ascending(List<Sql> values) {
        return Sql.list(each("{} nulls last", values));
    }

    @SafeVarargs
    static <T> List<T> concat(List<? extends T>... lists) {
        List<T> all = new ArrayList<>();
        for (List<? extends T> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    /** How many of a query's rows share their values with an earlier one or more. */
    static Sql repeated(List<Sql> values, Sql from) {
        List<String> names = numbered("k", values.size());
        return Sql.of(
                "select {}, count(*) as _copies from {} group by {} having count(*) > 1",
                aliased(values, names),
                from,
                Sql.list(values));
    }

    static Sql countOf(Sql query) {
        return Sql.of("select count(*) from ({}) counted", query);
    }
}
