package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.rows.MeasureQuery;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.rewrite.Extent;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.metric.Heading;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A question that can be answered. It is one SELECT: the measured groups, then the metrics, then the choice of rows. */
public final class CompiledQuestion {
    private final ResolvedQuestion resolved;
    private final Select select;

    CompiledQuestion(ResolvedQuestion resolved) {
        this.resolved = resolved;
        select = compile();
        if (!select.shared().isEmpty() || resolved.question.totals()) {
            requireModerate();
        }
    }

    /** The {@code by} columns, then the metrics. */
    public List<Heading> headings() {
        return List.copyOf(resolved.headings);
    }

    /** Where it probably does not say what was meant. It is answered as it is written. */
    public List<String> warnings() {
        return List.copyOf(resolved.warnings);
    }

    /** The tables that it reads. */
    public Set<String> tables() {
        Set<String> tables = new LinkedHashSet<>(resolved.measured.facts().keySet());
        select.nodes().filter(Rel.Scan.class::isInstance).forEach(scan -> tables.add(((Rel.Scan) scan).table()));
        return tables;
    }

    /** Its columns are named by {@link Heading#column}. */
    public Sql sql(Dialect dialect) {
        return SqlWriter.write(select(), dialect);
    }

    Select select() {
        return select;
    }

    private void requireModerate() {
        try {
            Extent.check(select);
        } catch (ExpressionMistake tooLarge) {
            throw new MetricMistake(
                    resolved.question.metrics().get(0),
                    "this question is too large for one query: each metric over other days is measured apart, and again for each level of totals. Ask for its metrics in two questions, or total fewer columns.");
        }
    }

    private Select compile() {
        Parts parts = new Parts("m");
        MeasureQuery measures = new MeasureQuery(resolved.measured, parts);
        Ordering ordering = new Ordering(resolved, parts);
        List<Expression> groups = resolved.groups();
        Rel rows =
                ordering.prepared(Rel.filter(measures.rows(resolved.groupings.first(groups.size())), resolved.having));
        if (resolved.top.isPresent()) {
            rows = best(rows, resolved.top.get(), ordering);
        }
        Order order = groups.isEmpty() ? Order.NONE : ordering.of(resolved.order, groups);
        if (resolved.question.limit().isPresent()) {
            rows = new Rel.Limit(rows, order, resolved.question.limit().get());
        }
        Map<String, Expression> columns = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        resolved.headings.forEach(
                heading -> columns.put(Names.unused(heading.column(), taken), resolved.shown.get(columns.size())));
        return resolved.question.totals() && !groups.isEmpty()
                ? new Subtotals(resolved, parts, ordering).around(rows, measures, columns)
                : new Select(parts.shared(), rows, columns, order);
    }

    private Rel best(Rel rows, ResolvedQuestion.Top top, Ordering ordering) {
        Reference rank = new Reference(Measures.RELATION, "_rank", Type.INTEGER);
        WindowCall place = WindowCall.of(
                top.keepsTies() ? WindowCall.Function.RANK : WindowCall.Function.ROW_NUMBER,
                Over.ordered(
                        top.per(),
                        ordering.of(List.of(top.of()), top.keepsTies() ? List.of() : resolved.groups())
                                .keys()));
        return new Rel.Filter(
                new Rel.Window(rows, Map.of(rank, place), List.of()),
                List.of(Snippet.compile("rank <= n", Map.of("rank", rank, "n", Logic.number(top.n())))));
    }
}
