package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.metric.Heading;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A question that can be answered. It is one SELECT: the measured groups, then the metrics, then the choice of rows. */
public final class CompiledQuestion {
    private final ResolvedQuestion resolved;

    CompiledQuestion(ResolvedQuestion resolved) {
        this.resolved = resolved;
    }

    /** The {@code by} columns, then the metrics. */
    public List<Heading> headings() {
        return List.copyOf(resolved.headings);
    }

    /** Where it probably does not say what was meant. It is answered as it is written. */
    public List<String> warnings() {
        return List.copyOf(resolved.warnings);
    }

    /** The facts and dimensions that it reads. */
    public Set<String> tables() {
        return MeasureQuery.tables(resolved);
    }

    /** Its columns are named by {@link Heading#column}. */
    public Sql sql(Dialect dialect) {
        return SqlWriter.write(select(), dialect);
    }

    Select select() {
        Rel rows = Rel.filter(MeasureQuery.rows(resolved), resolved.having);
        if (resolved.top.isPresent()) {
            ResolvedQuestion.Top top = resolved.top.get();
            Reference rank = new Reference(Metrics.MEASURED, "_rank", Type.INTEGER);
            WindowCall place = WindowCall.of(
                    WindowCall.Function.ROW_NUMBER,
                    Over.ordered(top.per(), order(List.of(top.of())).keys()));
            rows = new Rel.Filter(
                    new Rel.Window(rows, Map.of(rank, place), List.of()),
                    List.of(Snippet.compile("rank <= n", Map.of("rank", rank, "n", Logic.number(top.n())))));
        }
        Order order = resolved.groupings.isEmpty() ? Order.NONE : order(resolved.order);
        if (resolved.question.limit().isPresent()) {
            rows = new Rel.Limit(rows, order, resolved.question.limit().get());
        }
        Map<String, Expression> columns = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        resolved.headings.forEach(
                heading -> columns.put(Names.unused(heading.column(), taken), resolved.shown.get(columns.size())));
        return new Select(Map.of(), rows, columns, order);
    }

    /** The {@code by} columns break every tie, so each backend keeps the same rows. */
    private Order order(List<ResolvedQuestion.Key> keys) {
        return new Order(
                Lists.concat(
                        Lists.map(keys, key -> new SortKey(key.value(), key.descending(), false)),
                        Lists.map(resolved.groups(), SortKey::ascending)),
                List.of());
    }
}
