package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The one way in which a part of a large table is read: a query that looks some keys up in it. */
public record Probe(Workspace work, StoredTable table) {
    /** More would make an index large, and find little less. */
    public static final int MOST_COLUMNS = 4;

    /** Whether keys can be looked up by these values of the table's rows. */
    boolean takes(Expression value) {
        return value instanceof Reference
                || (!Expressions.references(value).isEmpty()
                        && (!table.isSought(work) || ValueIndex.canHold(table, value)));
    }

    /** Some columns of the rows that have one of the keys, and meet a condition on the row t. */
    public Sql rows(List<String> columns, Keys keys, Sql condition) {
        boolean plain = keys.values().stream().allMatch(Reference.class::isInstance);
        if (!table.isSought(work)) {
            return among(work.pieces(table.name()), columns, keys, condition);
        }
        if (!plain) {
            return rows(columns, new ValueIndex(work, table, keys.values()).rowsWith(keys), condition);
        }
        List<Column> sought =
                Lists.map(keys.values(), value -> new Column(((Reference) value).column(), value.type())).stream()
                        .distinct()
                        .toList();
        table.index(work, sought);
        return select(
                work.pieces(table.name()),
                columns,
                keys,
                nulls -> Sql.of("{} and {}", matches(keys, nulls, !table.isKeyedBy(work, sought)), condition),
                (piece, on) -> work.dialect().fill(Template.PROBE, Sql.table(keys.table()), piece, on));
    }

    /** The same among rows that have no index. */
    Sql among(List<Sql> pieces, List<String> columns, Keys keys, Sql condition) {
        return select(
                pieces,
                columns,
                keys,
                nulls -> Sql.of("{} and {}", matches(keys, nulls, false), condition),
                (piece, on) -> Sql.of("{rows} t join {keys} k on {on}")
                        .with("rows", piece)
                        .with("keys", Sql.table(keys.table()))
                        .with("on", on));
    }

    private static Sql select(
            List<Sql> pieces,
            List<String> columns,
            Keys keys,
            Function<Set<Integer>, Sql> on,
            BinaryOperator<Sql> join) {
        Sql values = columns.isEmpty() ? Sql.raw("1 as _one") : Sql.list(Clauses.columns("t", columns));
        return Sql.join(
                "\nunion all ",
                Lists.flatMap(
                        pieces,
                        piece -> Lists.map(
                                keys.shapes(),
                                nulls -> Sql.of("select {} from {}", values, join.apply(piece, on.apply(nulls))))));
    }

    private Sql matches(Keys keys, Set<Integer> nulls, boolean byOwnIndex) {
        List<Sql> conditions = new ArrayList<>(List.of(keys.hasShape(nulls)));
        for (int i = 0; i < keys.values().size(); i++) {
            Expression value = keys.values().get(i);
            List<UnaryOperator<Sql>> forms = byOwnIndex && value.type().equals(Type.TEXT)
                    ? List.of(whole -> whole, text -> work.dialect().fill(Template.INDEXED_TEXT, text))
                    : List.of(whole -> whole);
            for (UnaryOperator<Sql> form : forms) {
                Sql own = form.apply(work.dialect().render(ofRow(value)));
                conditions.add(
                        nulls.contains(i)
                                ? Sql.of("{} is null", own)
                                : Sql.of("{} = {}", own, form.apply(keys.part(i))));
            }
        }
        return Clauses.all(conditions);
    }

    /** A value of a scan's row as one of the row t. */
    static Expression ofRow(Expression value) {
        return Expressions.replaceColumns(value, column -> new Reference("t", column.column(), column.type()));
    }
}
