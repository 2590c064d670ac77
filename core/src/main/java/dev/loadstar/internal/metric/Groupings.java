package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.metric.rows.GroupKey;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A question's {@code by} columns, each of which means the same in all of its facts, and those that its totals need beside them. */
final class Groupings {
    /** A column that is not shown, and that splits no group, since the first so many of the others decide it. */
    private record Implicit(GroupKey key, int decidedBy) {}

    final List<String> names = new ArrayList<>();
    final List<GroupKey> keys = new ArrayList<>();

    private final List<Implicit> implicit = new ArrayList<>();
    private final AskedFacts facts;

    Groupings(AskedFacts facts) {
        this.facts = facts;
    }

    void add(Word text, Phrases phrases, Set<String> noted) {
        Named named = Named.grouping(text);
        Word source = named.value().orElse(named.name());
        keys.add(aligned(
                source,
                facts.each(
                        source,
                        "split",
                        fact -> named.value().isEmpty()
                                ? fact.column(source)
                                : ofRow(source, phrases.type(source, Type.TEXT, fact, noted)))));
        names.add(named.name().text());
    }

    private static Expression ofRow(Word text, Expression value) {
        if (!Expressions.aggregates(value).isEmpty()
                || Expressions.references(value).isEmpty()) {
            throw new MetricMistake(text, "`by` takes a column, or an expression over columns that has no aggregate.");
        }
        return value;
    }

    private GroupKey aligned(Word name, Map<String, Expression> values) {
        Type type = facts.commonType(name, values);
        return new GroupKey(new Reference(Measures.RELATION, "_b" + (keys.size() + implicit.size() + 1), type), values);
    }

    /** The column of a name, however either of them spells its role. */
    Optional<Reference> named(String name) {
        if (names.contains(name)) {
            return Optional.of(keys.get(names.indexOf(name)).column());
        }
        try {
            Map<String, Expression> columns =
                    facts.each(Word.asked(name), "split", fact -> fact.column(Word.asked(name)));
            return keys.stream()
                    .filter(key -> key.values().equals(columns))
                    .map(GroupKey::column)
                    .findFirst();
        } catch (MetricMistake noSuchColumn) {
            return Optional.empty();
        }
    }

    /** The first so many keys, and the implicit ones that those decide. */
    List<GroupKey> first(int count) {
        return Lists.concat(
                keys.subList(0, count),
                Lists.map(Lists.filter(implicit, one -> one.decidedBy() <= count), Implicit::key));
    }

    /** Makes sure that each group has one value of a column that a metric's total is taken within. */
    void require(Word metric, FactScope fact, Reference column, List<Expression> conditions) {
        String table = fact.fact().name();
        if (first(keys.size()).stream().anyMatch(key -> key.written(table).equals(column))) {
            return;
        }
        for (int i = 0; i < keys.size(); i++) {
            GroupKey key = keys.get(i);
            if (key.written(table) instanceof Reference by && decides(fact, by, column)) {
                implicit.add(new Implicit(
                        aligned(metric, Maps.mapValues(key.values(), own -> beside((Reference) own, by, column))),
                        i + 1));
                return;
            }
        }
        if (conditions.stream().noneMatch(condition -> fixes(fact, condition, column))) {
            String shown = FactScope.shown(column);
            throw MetricMistake.about(
                    metric,
                    metric.text() + " takes a total within each " + shown
                            + ", and a row of this answer may span several. Group by " + shown
                            + " too, or filter it to one value.");
        }
    }

    private static boolean decides(FactScope fact, Reference by, Reference column) {
        List<RoleStep> steps = fact.stepsTo(by);
        if (steps.isEmpty()) {
            // Only a dimension's current members are counted, so its natural key tells them apart.
            return fact.fact().naturalKey().equals(List.of(by.column())) && !fact.crosses(column);
        }
        RoleStep role = steps.get(steps.size() - 1);
        boolean isKey = role.table().uniqueKey().equals(List.of(by.column())) || by.equals(role.surrogate());
        return isKey
                ? fact.determines(role, List.of(column)) && !column.equals(role.pointer())
                : by.relation().equals(column.relation())
                        && fact.roles().generated(role.table().name()).isPresent()
                        && CalendarColumns.decides(by.column(), column.column());
    }

    /** The column that is to one fact's grouping as {@code column} is to another's. */
    private static Reference beside(Reference own, Reference by, Reference column) {
        String further =
                by.relation().equals(FactScope.OWN) && !column.relation().equals(FactScope.OWN)
                        ? "." + column.relation()
                        : column.relation().substring(by.relation().length());
        String relation = own.relation().equals(FactScope.OWN) && !further.isEmpty()
                ? further.substring(1)
                : own.relation() + further;
        return new Reference(relation, column.column(), column.type());
    }

    private static boolean fixes(FactScope fact, Expression condition, Reference column) {
        if (!(condition instanceof Call call)
                || call.arguments().size() != 2
                || (call.operator() != Operator.EQUAL && call.operator() != Operator.IN)) {
            return false;
        }
        List<Expression> varying = Lists.filter(
                call.arguments(), side -> !Expressions.references(side).isEmpty());
        return varying.size() == 1
                && varying.get(0) instanceof Reference fixed
                && (fixed.equals(column) || decides(fact, fixed, column));
    }
}
