package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Tracking.History;
import dev.loadstar.internal.graph.Watermark;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Leaves out the rows of a watermarked source that were dated in the future, and that the source replaced before then by
 * rows with an earlier date. They were never true, and one dated 2099 would stay current whatever followed it.
 */
record Withdrawals(HistorySql history) {
    /** With this cap on marks and lookbacks, their sum is a timestamp. */
    private static final int MOST_YEARS = 1000;

    /** Each row's place in the order of reads, whether it was replaced, and the latest moment at which it can have been written. */
    Map<String, Sql> columns() {
        Map<String, Sql> columns = new LinkedHashMap<>();
        watermark().ifPresent(mark -> {
            columns.put("_read", InputSql.POSITION);
            columns.put("_replaced", Sql.column(Input.RELATION, Table.UNTIL.name()));
            columns.put("_written", history.context().stored(written(mark)));
        });
        return columns;
    }

    List<Step> steps() {
        if (watermark().isEmpty()) {
            return List.of();
        }
        Sql delete = history.sql("""
                delete from {members} where _read in (
                  select t._read
                  from (select m._read, m._replaced, m._at,
                          min(case when m._written > m._at then m._written else m._at end)
                            over (partition by {key} order by m._read desc rows unbounded preceding) as _reached
                        from {members} m where ({key}) in (select {key} from {members} m where m._replaced is not null)) t
                  where t._replaced is not null and t._at > t._reached)""").with("key", history.key("m"));
        return List.of(Step.run(SqlStatement.delete(delete)));
    }

    private Optional<Watermark> watermark() {
        return history.isDated() && history.dimension().pipeline().input() instanceof Staging source
                ? source.watermark()
                : Optional.empty();
    }

    /** The source's own clock gives the same answer whenever the build runs. Without one, the build's stands in. */
    private Expression written(Watermark mark) {
        Expression now = new Literal(history.asOf(), Type.TIMESTAMP);
        if (!mark.column().type().hasDate()) {
            return now;
        }
        long day = Duration.ofDays(1).toSeconds();
        long slack = Math.min(mark.lookback(), MOST_YEARS * 360 * day)
                + (mark.column().type().equals(Type.DATE) ? day - 1 : 0);
        return Snippet.compile(
                "case when mark is null then now else date_add('second', slack, least(mark, far)) end",
                Map.of(
                        "mark",
                        Expressions.cast(Input.reference(mark.column()), Type.TIMESTAMP),
                        "now",
                        now,
                        "slack",
                        new Literal(slack, Type.INTEGER),
                        "far",
                        new Literal(History.END.minusYears(MOST_YEARS), Type.TIMESTAMP)));
    }
}
