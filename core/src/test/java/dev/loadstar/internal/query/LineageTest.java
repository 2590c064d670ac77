package dev.loadstar.internal.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.bind.Tables;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineageTest {
    private static final List<Column> COLUMNS =
            List.of(new Column("k", Type.TEXT), new Column("n", Type.INTEGER), new Column("x", Type.DOUBLE));

    /** A tilde marks what is inexact. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        select n + x from a where k = 'one'                                    | a.n a.x
        select 1 from a                                                        |
        select a.k from a join b on a.n = b.n                                  | a.k
        select k from a union select k from b                                  | a.k b.k
        select sum(n) from a group by k                                        | a.n
        select sum(x) from a group by k                                        | ~ a.x
        select k from a group by k having sum(x) > 0                           | a.k
        select avg(n) from a                                                   | a.n
        select stddev(n) from a                                                | ~ a.n
        select max(x) from a                                                   | a.x
        select sum(x) over (order by n) from a                                 | ~ a.x
        select lag(x) over (partition by k order by n) from a                  | a.x
        select rank() over (order by n) from a                                 | a.n
        select (select max(b.n + a.n) from b where b.k = a.k) from a           | a.n b.n
        with t as (select k, avg(x) as m from a group by k) select u.m from t join t u on t.k = u.k | ~ a.x
        with t as (select k, avg(x) as m from a group by k) select k from t    | a.k
        """)
    void aValueComesFromItsOperands(String query, @Nullable String expected) {
        Lineage lineage = first(query);
        Stream<String> columns = lineage.columns().stream()
                .map(read -> read.table() + "." + read.column())
                .sorted();
        assertThat(((lineage.inexact() ? "~ " : "") + columns.collect(Collectors.joining(" "))))
                .isEqualTo(Objects.requireNonNullElse(expected, ""));
    }

    @Test
    void onlyWhatIsAddedAtItsOwnSizeIsATerm() {
        assertThat(first("select sum(a.x) - sum(b.x) + sum(a.n * b.x) from a, b")
                        .terms())
                .containsExactlyInAnyOrder(
                        new Lineage.Term(new Lineage.TableColumn("a", "x"), false),
                        new Lineage.Term(new Lineage.TableColumn("b", "x"), true));
    }

    private static Lineage first(String query) {
        Tables tables = (name, others, parts) -> {
            String relation = parts.relation();
            List<Expression.Reference> columns =
                    Lists.map(COLUMNS, column -> new Expression.Reference(relation, column.name(), column.type()));
            return new NamedRows(
                    new Rel.Scan(name.name(), name.name(), columns),
                    Lists.map(columns, column -> NamedRows.Entry.of(column.column(), column)));
        };
        return Lineage.of(Binder.bind(query, tables, ZoneOffset.UTC).select())
                .values()
                .iterator()
                .next();
    }
}
