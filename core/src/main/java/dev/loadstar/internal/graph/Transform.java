package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * How a transform's rows are made from other staged tables.
 *
 * @param select its columns are the table's {@linkplain Staging#values values}, and its order is their source order
 *
 * @param where the place of its text, for messages
 */
public record Transform(Select select, String where, Derivation derivation) {
    private static final String ORDER = "_order";
    private static final String DESCENDING = "_desc";
    private static final String NULLS_FIRST = "_nulls_first";

    /**
     * For a query that gives the table's values. Its table alone has to tell its order: that is by hidden columns, whose names
     * say how they sort, and then by its own columns from left to right.
     */
    public static Transform of(Select query, String where, Derivation derivation) {
        List<SortKey> order = Pruning.of(query).order().all();
        List<Expression> own = List.copyOf(
                Maps.filterKeys(query.columns(), name -> !name.startsWith("_")).values());
        Map<String, Expression> columns = new LinkedHashMap<>(query.columns());
        for (int i = 0; !areInOrder(own, order, i); i++) {
            SortKey key = order.get(i);
            columns.put(
                    ORDER + (i + 1) + (key.descending() ? DESCENDING : "") + (key.nullsFirst() ? NULLS_FIRST : ""),
                    key.value());
        }
        return new Transform(query.with(columns), where, derivation);
    }

    /** Whether some values, from left to right, finish an order after its first keys. */
    private static boolean areInOrder(List<Expression> values, List<SortKey> order, int first) {
        List<Expression> settled = Lists.map(order.subList(0, first), SortKey::value);
        List<SortKey> rest = order.subList(first, order.size()).stream()
                .filter(key -> !settled.contains(key.value()))
                .distinct()
                .toList();
        List<SortKey> plain = values.stream()
                .filter(value -> !settled.contains(value))
                .distinct()
                .map(SortKey::ascending)
                .toList();
        return rest.size() <= plain.size() && rest.equals(plain.subList(0, rest.size()));
    }

    /** Those hidden columns. */
    public List<Column> orderColumns() {
        return select.columns().entrySet().stream()
                .filter(column -> column.getKey().startsWith(ORDER))
                .map(column -> new Column(column.getKey(), column.getValue().type()))
                .toList();
    }

    /**
     * Some rows of a transform's table, each with its place in their order. The stored {@code _row} is that only within a
     * batch, since a later batch does not number the earlier rows anew.
     */
    public static Rel numbered(Table table, Rel rows, String relation, Expression.Reference place) {
        Function<Column, Expression> value = column -> new Expression.Reference(relation, column.name(), column.type());
        List<SortKey> keys = Lists.map(
                Lists.filter(table.columns(), column -> column.name().startsWith(ORDER)),
                column -> new SortKey(
                        value.apply(column),
                        column.name().contains(DESCENDING),
                        column.name().endsWith(NULLS_FIRST)));
        return new Rel.Window(
                rows,
                Map.of(place, WindowCall.of(WindowCall.Function.ROW_NUMBER, Over.ordered(List.of(), keys))),
                Lists.map(Staging.dataColumns(table), value));
    }

    /**
     * What some staged tables are made of, through any number of transforms.
     *
     * @param wordings the fingerprint of each transform's query as it is written, before variables are filled in
     * @param sources the sources at the start
     */
    public record Derivation(Set<String> wordings, Set<String> sources) {
        public static Derivation of(List<Staging> tables) {
            Set<String> wordings = new TreeSet<>();
            Set<String> sources = new TreeSet<>();
            for (Staging table : tables) {
                table.transform()
                        .map(Transform::derivation)
                        .ifPresentOrElse(
                                own -> {
                                    wordings.addAll(own.wordings);
                                    sources.addAll(own.sources);
                                },
                                () -> sources.add(table.name()));
            }
            return new Derivation(wordings, sources);
        }

        public Derivation through(SelectText query) {
            Set<String> all = new TreeSet<>(wordings);
            all.add(Fingerprint.of(query.wording()));
            return new Derivation(all, sources);
        }
    }

    /** Whether an input, as it is staged, has the columns that the select was typed over. */
    public boolean canRead(Table input) {
        return select.nodes()
                .filter(node -> node instanceof Rel.Scan scan && scan.table().equals(input.name()))
                .flatMap(node -> ((Rel.Scan) node).columns().stream())
                .allMatch(column -> input.columns().contains(new Column(column.column(), column.type())));
    }

    /** Fills its table with one batch. */
    public SqlStatement insert(Table table, long batch, Dialect dialect) {
        Select numbered = select.numbered(Input.reference(Table.ROW));
        Map<String, Expression> values =
                Maps.concat(numbered.columns(), Map.of(Table.BATCH.name(), Logic.number(batch)));
        Select stored = numbered.with(Maps.of(table.columnNames(), name -> Maps.get(values, name)));
        return SqlStatement.insert(table, SqlWriter.write(stored, dialect));
    }
}
