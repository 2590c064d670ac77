package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The values that a join finds equal, by which the rows of either side lead to their partners. */
record JoinKeys(List<Expression> left, List<Expression> right, List<Boolean> matchNull) {
    static JoinKeys of(Rel.Join join) {
        Set<Reference> columns = Rels.columns(join.right());
        List<JoinKey> keys = join.on().stream()
                .flatMap(condition -> JoinKey.of(condition, columns).stream())
                .filter(key -> key.isExact() && Leniency.of(key.condition()).isPresent())
                .toList();
        return new JoinKeys(
                Lists.map(keys, key -> Leniency.of(key.left()).orElseThrow()),
                Lists.map(keys, key -> Leniency.of(key.right()).orElseThrow()),
                Lists.map(keys, JoinKey::matchesNull));
    }

    JoinKeys flipped() {
        return new JoinKeys(/* left= */ right, /* right= */ left, matchNull);
    }

    boolean isEmpty() {
        return left.isEmpty();
    }

    /** The keys of some left rows, to be sought on the right. */
    Keys sought(WorkTables tables, Rel rows) {
        List<Expression> known = IntStream.range(0, left.size())
                .filter(i -> !matchNull.get(i))
                .mapToObj(i -> Logic.not(Logic.isNull(left.get(i))))
                .toList();
        return Keys.of(tables, Rel.filter(rows, known), left).over(right);
    }
}
