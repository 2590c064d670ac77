package dev.loadstar.internal.query;

import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries that grow with a number, over a table {@code t} with the integers {@code i} and {@code j}. */
final class LargeSelects {
    static final List<Column> COLUMNS = List.of(new Column("i", Type.INTEGER), new Column("j", Type.INTEGER));

    private LargeSelects() {}

    static String of(String shape, int size) {
        return switch (shape) {
            case "brackets" -> "select " + wrapped("max(i)", "(#)", size) + " from t";
            case "bracketed queries" -> wrapped("select max(i) from t", "(#)", size);
            case "bracketed tables" -> "select max(i) from " + wrapped("t", "(#)", size);
            case "derived tables" -> "select max(i) from " + wrapped("t", "(select i + 1 as i from #) q", size);
            case "values of subqueries" -> wrapped("select max(i) from t", "select (#) + 1", size);
            case "chained with" -> chain("select i + 1 as i, j from w@ where j > 0", size);
            case "chained groups" -> chain("select max(i) + 1 as i, j from w@ group by j", size);
            case "chained windows" -> chain("select i + rank() over (order by j) as i, j from w@", size);
            case "doubling with" -> chain("select a.i + b.i as i, a.j from w@ a join w@ b on a.j = b.j", size);
            case "doubling columns" -> chain("select i + i as i, j from w@", size);
            case "correlated doubling with" ->
                "select max(("
                        + chain("select i from w@ union all select i from w@", size)
                                .replace("from t)", "from t where j = o.j)")
                        + ")) from t o";
            case "shared with" ->
                "with " + each("w# as (select i + # as i from t)", ", ", size) + " select max(i) from ("
                        + each("select i from w# union all select i from w#", " union all ", size) + ") q";
            case "joins" -> "select sum(t" + size + ".i) from t t0 " + each("join t t# on t#.j = t@.j", " ", size);
            case "left joins" ->
                "select sum(t" + size + ".i) from t t0 " + each("left join t t# on t#.j = t@.j", " ", size);
            case "full joins" ->
                "select sum(t" + size + ".i) from t t0 " + each("full join t t# on t#.j = t@.j", " ", size);
            case "unions" -> "select sum(i) from (" + each("select i + # as i from t", " union all ", size) + ") q";
            case "selects" -> each("select #", " union all ", size);
            case "alternating unions" ->
                "select sum(i) from (select i from t " + each("union select i + # from t union all select 0", " ", size)
                        + ") q";
            case "values" ->
                "select sum(n) from (values " + each("(#, 'text #')", ", ", size) + ") v (n, s) where s <> ''";
            case "computed values" -> "select sum(n) from (values " + each("(abs(#))", ", ", size) + ") v (n)";
            case "subqueries" ->
                "select max(" + each("(select max(i) + # from t where j = o.j)", " + ", size) + ") from t o";
            case "tests" ->
                "select sum(i) from t o where "
                        + each("exists (select 1 from t where j = o.j and i > -#)", " and ", size);
            case "correlated in" ->
                "select sum(i) from t t0 where " + each("t@.i in (select i from t t# where t#.j >= t0.j and", " ", size)
                        + " true" + ")".repeat(size);
            case "correlated not in" ->
                "select sum(i) from t t0 where "
                        + each("t@.i not in (select i from t t# where t#.j > t@.j and", " ", size) + " true"
                        + ")".repeat(size);
            case "doubling aliases" ->
                "select max(a" + size + ") from (select i as a0, " + each("a@ + a@ as a#", ", ", size) + " from t) q";
            case "columns" -> "select " + each("max(i) + # as c#", ", ", size) + " from t";
            case "doubling stars" -> chain("select *, * from w@", size);
            case "windows" ->
                "select max(" + each("c#", " + ", size) + ") from (select "
                        + each("sum(i) over (order by j rows # preceding) as c#", ", ", size) + " from t) q";
            case "named windows" ->
                "select max(i) over w" + size + " from t window w0 as (), " + each("w# as (w@)", ", ", size);
            default -> throw new IllegalArgumentException(shape);
        };
    }

    private static String chain(String step, int size) {
        return "with w0 as (select i, j from t), " + each("w# as (" + step + ")", ", ", size) + " select max(i) from w"
                + size;
    }

    /** With the numbers from 1 for {@code #}, and the one before for {@code @}. */
    static String each(String part, String separator, int size) {
        return IntStream.rangeClosed(1, size)
                .mapToObj(i -> part.replace("#", "" + i).replace("@", "" + (i - 1)))
                .collect(Collectors.joining(separator));
    }

    private static String wrapped(String core, String wrapper, int size) {
        int hole = wrapper.indexOf('#');
        return wrapper.substring(0, hole).repeat(size)
                + core
                + wrapper.substring(hole + 1).repeat(size);
    }
}
