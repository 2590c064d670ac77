package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.query.Lineage;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table with columns that come from sums of doubles or deviations, whose last digits depend on the order in which an
 * engine adds. The other columns must agree exactly. Sorted by those first, two cursors meet row by row, in bounded memory.
 */
record InexactColumns(String table, List<Column> exact, Map<Column, Lineage> inexact, Session left, Session right) {
    private static final double TOLERANCE = 1e-9;
    private static final int MOST = 10;

    /** Only a double has last digits to excuse. */
    static boolean mayDiffer(Type type, Lineage lineage) {
        return lineage.inexact() && type.equals(Type.DOUBLE);
    }

    /** The first rows that differ by more than the tolerance; none if the tables agree. */
    List<Comparison.Difference> find() {
        List<Comparison.Difference> groups = new RowDifferences(table, exact, left, right).find();
        if (!groups.isEmpty()) {
            return groups;
        }
        List<Column> columns =
                Stream.concat(exact.stream(), inexact.keySet().stream()).toList();
        double[] terms = inexact.values().stream()
                .mapToDouble(lineage -> largestTerm(lineage, left))
                .toArray();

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
        return Sql.of("{} order by {}", Checksum.select(table, columns), Sql.list(order))
                .toString();
    }

    private List<Comparison.Difference> walk(ResultSet ours, ResultSet theirs, List<Column> columns, double[] terms)
            throws SQLException {
        List<Comparison.Difference> differences = new ArrayList<>();
        while (differences.size() < MOST && ours.next() && theirs.next()) {
            Row one = read(left, ours, columns);
            Row other = read(right, theirs, columns);
            firstDifference(one, other, terms).ifPresent(place -> {
                String remark = RowDifferences.remark(columns.get(place).name());
                differences.add(difference(left, right, RowDifferences.describe(columns, one) + remark));
                differences.add(difference(right, left, RowDifferences.describe(columns, other) + remark));
            });
        }
        return differences;
    }

    /** The place of the first column that differs. The rows end in their inexact ones, one for each of {@code terms}. */
    static OptionalInt firstDifference(Row one, Row other, double[] terms) {
        int exact = one.values().size() - terms.length;
        return IntStream.range(0, one.values().size())
                .filter(i -> {
                    Object ours = one.values().get(i);
                    Object theirs = other.values().get(i);
                    if (ours instanceof Double first && theirs instanceof Double second) {
                        double allowed = i < exact
                                ? 0
                                : TOLERANCE * Math.max(terms[i - exact], Math.max(Math.abs(first), Math.abs(second)));
                        return !first.equals(second) && !(Math.abs(first - second) <= allowed);
                    }
                    return !Objects.equals(ours, theirs);
                })
                .findFirst();
    }

    /**
     * The rounding error of a sum grows with its terms, even if they cancel and leave it near zero. So the tolerance is also taken
     * from the largest term that can cancel. It is 0 for a column that is no plain sum, such as a product.
     */
    static double largestTerm(Lineage lineage, Session session) {
        double added = 0;
        double taken = 0;
        Map<String, Table> tables = new StateStore(session).read().shapes();
        for (Lineage.Term term : lineage.terms()) {
            String holder = term.column().table();
            // A mart has no recorded shape, and a bookkeeping value need not be stored.
            Optional<Column> stored = Stream.ofNullable(tables.get(holder))
                    .flatMap(shape -> shape.columns().stream())
                    .filter(column -> column.name().equals(term.column().column())
                            && column.type().isNumber())
                    .findFirst();
            if (stored.isEmpty()) {
                continue;
            }
            Sql query = Sql.of("select max(t.{term}), min(t.{term}) from {table} t")
                    .with("term", stored.get())
                    .with("table", Sql.table(holder));
            for (Object end : session.query(
                            query, Collections.nCopies(2, stored.get().type()))
                    .get(0)
                    .values()) {
                double signed = end instanceof Number number ? (term.negated() ? -1 : 1) * number.doubleValue() : 0;
                added = Math.max(added, signed);
                taken = Math.max(taken, -signed);
            }
        }
        // A term cancels only against those of the other sign, so the smaller side counts.
        return Math.min(added, taken);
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
                table, has.backend().name(), lacks.backend().name(), row);
    }
}
