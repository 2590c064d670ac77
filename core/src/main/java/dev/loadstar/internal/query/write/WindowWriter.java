package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes the window functions of one query, and the clause that names their windows. */
final class WindowWriter {
    private final Dialect dialect;
    private final Map<String, String> windows = new LinkedHashMap<>();

    WindowWriter(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Takes a resolved call that every engine has. */
    Sql write(WindowCall call) {
        String window = windows.computeIfAbsent(definition(call).toString(), any -> "w" + (windows.size() + 1));
        List<Expression> arguments = call.arguments();
        if (call.function() == WindowCall.Function.AGGREGATE) {
            return dialect.render((Aggregate) arguments.get(0), window);
        }
        boolean picks = call.function().picksValue();
        // Engines want a bare number of rows.
        List<Sql> written = Lists.generate(
                arguments.size(),
                i -> i == 0 && picks
                        ? dialect.render(arguments.get(0))
                        : Sql.number(RendererBase.constant(arguments.get(i), Long.class)
                                .orElseThrow()));
        Sql value = Sql.of(call.function() + "({}) over " + window, Sql.list(written));
        return picks ? value : dialect.asInteger(value);
    }

    Sql clause() {
        return Sql.of(
                "\nwindow {}",
                Sql.join(
                        ",\n       ",
                        Lists.map(
                                windows.entrySet(),
                                window -> Sql.of(window.getValue() + " as ({})", Sql.raw(window.getKey())))));
    }

    private Sql definition(WindowCall call) {
        Over over = call.over();
        Frame frame = over.frame();
        List<Expression> partition = over.partition().stream()
                .filter(key -> !Expressions.references(key).isEmpty())
                .distinct()
                .toList();
        List<Sql> clauses = new ArrayList<>();
        Sql first = dialect.partitionBy(Lists.map(partition, dialect::render));
        if (!first.toString().isEmpty()) {
            clauses.add(first);
        }
        if (call.function() != WindowCall.Function.AGGREGATE || !frame.isWhole()) {
            List<Sql> order = frame.measuresKey()
                    ? List.of(dialect.render(over.order().get(0).value()))
                    : sorted(Lists.filter(over.order(), key -> !partition.contains(key.value())), dialect);
            // Some functions demand an order, even one in which all rows tie.
            clauses.add(Sql.of("order by {}", order.isEmpty() ? dialect.render(Logic.number(0)) : Sql.list(order)));
        }
        if (!frame.isWhole()) {
            clauses.add(Sql.raw((frame.countsRows() ? "rows" : "range") + " between "
                    + bound(frame.start(), "preceding") + " and " + bound(frame.end(), "following")));
        }
        return Sql.join(" ", clauses);
    }

    private static String bound(Optional<BigDecimal> distance, String unboundedSide) {
        return distance.map(signed -> signed.signum() == 0
                        ? "current row"
                        : signed.abs().toPlainString() + (signed.signum() < 0 ? " preceding" : " following"))
                .orElse("unbounded " + unboundedSide);
    }

    /** The items of an ORDER BY for resolved keys, without those that can change nothing. */
    static List<Sql> sorted(List<SortKey> keys, Dialect dialect) {
        Set<Expression> seen = new HashSet<>();
        List<Sql> items = new ArrayList<>();
        for (SortKey key : keys) {
            if (!Expressions.references(key.value()).isEmpty() && seen.add(key.value())) {
                if (key.nullsFirst()) {
                    items.add(Sql.of("{} desc", dialect.render(Logic.isNull(key.value()))));
                }
                items.add(dialect.sorted(dialect.render(key.value()), key.descending()));
            }
        }
        return items;
    }
}
