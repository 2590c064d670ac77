package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a fact that stores sums of doubles, whose last digits depend on the order in which an engine adds. The other
 * columns must agree exactly. They tell the groups apart, so two sorted cursors meet row by row, in bounded memory.
 */
record InexactSums(Fact fact, Session left, Session right) {
    private static final double TOLERANCE = 1e-9;
    private static final int MOST = 10;

    /** The first rows that differ by more than the tolerance; none if the tables agree. */
    List<Comparison.Difference> find() {
        Table table = fact.table();
        List<String> names = fact.inexactColumns();
        Map<Boolean, List<Column>> parts = Staging.dataColumns(table).stream()
                .collect(Collectors.partitioningBy(column -> names.contains(column.name())));
        List<Column> exact = Objects.requireNonNull(parts.get(false));
        List<Column> inexact = Objects.requireNonNull(parts.get(true));
        List<Comparison.Difference> groups = new RowDifferences(table.name(), exact, left, right).find();
        if (!groups.isEmpty()) {
            return groups;
        }
        List<Column> columns = Stream.concat(exact.stream(), inexact.stream()).toList();
        double[] terms = inexact.stream().mapToDouble(this::largestTerm).toArray();

        return left.call(first -> right.call(second -> {
            try (Statement one = Cancellation.statement(first);
                    Statement other = Cancellation.statement(second);
                    ResultSet ours = one.executeQuery(sorted(left, columns));
                    ResultSet theirs = other.executeQuery(sorted(right, columns))) {
                return walk(ours, theirs, columns, terms);
            }
        }));
    }

    private String sorted(Session session, List<Column> columns) {
        List<Sql> order =
                Lists.map(columns, column -> session.backend().dialect().sorted(Sql.column("t", column.name()), false));
        return Sql.of("{} order by {}", Checksum.select(fact.table().name(), columns), Sql.list(order))
                .toString();
    }

    private List<Comparison.Difference> walk(ResultSet ours, ResultSet theirs, List<Column> columns, double[] terms)
            throws SQLException {
        List<Comparison.Difference> differences = new ArrayList<>();
        while (differences.size() < MOST && ours.next() && theirs.next()) {
            Row one = read(left, ours, columns);
            Row other = read(right, theirs, columns);
            if (!agree(one, other, terms)) {
                differences.add(difference(left, right, RowDifferences.describe(columns, one)));
                differences.add(difference(right, left, RowDifferences.describe(columns, other)));
            }
        }
        return differences;
    }

    /** The rows end in their sums, one for each of {@code terms}. */
    static boolean agree(Row one, Row other, double[] terms) {
        int exact = one.values().size() - terms.length;
        return IntStream.range(0, one.values().size()).allMatch(i -> {
            Object ours = one.values().get(i);
            Object theirs = other.values().get(i);
            if (ours instanceof Double first && theirs instanceof Double second) {
                double allowed = i < exact
                        ? 0
                        : TOLERANCE * Math.max(terms[i - exact], Math.max(Math.abs(first), Math.abs(second)));
                return Math.abs(first - second) <= allowed;
            }
            return Objects.equals(ours, theirs);
        });
    }

    /**
     * The rounding error of a sum grows with its terms, even if they cancel and leave it near zero. So where a column is the
     * plain sum or average of a staged one, the tolerance is taken from the largest term. It is 0 for any other column.
     */
    private double largestTerm(Column column) {
        Grouping grouping = fact.grouping().orElseThrow();
        int index = fact.columns().stream()
                .filter(formula -> formula.name().equals(column.name()))
                .mapToInt(formula -> grouping.columns().indexOf(formula.value()))
                .findFirst()
                .orElse(-1);
        if (index < 0
                || !(grouping.values().get(index).value() instanceof Expression.Aggregate sum)
                || !(sum.argument().orElseThrow() instanceof Expression.Reference term)) {
            return 0;
        }
        Staging source = fact.pipeline().joins().stream()
                .filter(join -> join.relation().equals(term.relation()))
                .map(Join::source)
                .findFirst()
                .orElse(fact.source());
        // A term cancels only against those of the other sign, so the smaller side counts.
        Sql query = Sql.of("select max(t.{term}), -min(t.{term}) from {source} t")
                .with("term", Sql.name(term.column()))
                .with("source", source.table());
        Row range = left.query(query, List.of(Type.DOUBLE, Type.DOUBLE)).get(0);
        return range.values().get(0) instanceof Double above && range.values().get(1) instanceof Double below
                ? Math.max(0, Math.min(above, below))
                : 0;
    }

    private static Row read(Session session, ResultSet rows, List<Column> columns) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : columns) {
            values.add(session.backend().codec(column.type()).read(rows, values.size() + 1));
        }
        return new Row(values);
    }

    private Comparison.Difference difference(Session has, Session lacks, String row) {
        return new Comparison.Difference(
                fact.table().name(), has.backend().name(), lacks.backend().name(), row);
    }
}
