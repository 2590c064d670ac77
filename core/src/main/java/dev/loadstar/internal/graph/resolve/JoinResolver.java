package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Resolves one table's joins, in order. */
final class JoinResolver {
    private final Formulas formulas;
    private final Mistakes mistakes;
    private final Set<String> earlier = new HashSet<>(Set.of(Input.RELATION));

    JoinResolver(Formulas formulas, Mistakes mistakes) {
        this.formulas = formulas;
        this.mistakes = mistakes;
    }

    Optional<Join> resolve(JoinModel model, Optional<Staging> source) {
        String name = model.name().text();
        Optional<Join> join = model.by()
                .flatMap(text -> formulas.asWritten(name, text, Type.BOOLEAN))
                .filter(formulas::isOfRow)
                .flatMap(condition -> source.flatMap(staging -> join(model, staging, condition)));
        earlier.add(Join.relationOf(name));
        return join;
    }

    private Optional<Join> join(JoinModel model, Staging source, Formula condition) {
        String name = model.name().text();
        Set<String> own = Set.of(Join.relationOf(name));
        List<Formula> by = new ArrayList<>();
        List<Expression> probes = new ArrayList<>();
        List<Formula> keys = new ArrayList<>();
        for (Expression part : conjuncts(condition.value())) {
            if (!(part instanceof Call equality) || equality.operator() != Operator.EQUAL) {
                return mistake(
                        condition,
                        "a join's condition is one equality, or several with `and`. Put other conditions under `rules`, or use a transform.");
            }
            int side = relations(equality.arguments().get(0)).equals(own) ? 0 : 1;
            Expression key = formulas.follow(equality.arguments().get(side));
            Expression probe = formulas.follow(equality.arguments().get(1 - side));
            if (!relations(key).equals(own) || !earlier.containsAll(relations(probe))) {
                return mistake(
                        condition,
                        "each equality needs columns of '" + name + "' alone on one side, written as " + name
                                + ".COLUMN, and on the other those of the `from` source or of a join above this one.");
            }
            keys.add(labelled(condition, key));
            by.add(labelled(condition, probe));
            probes.add(Expressions.asKey(probe, key.type()).orElseThrow());
            Optional<Expression> keyEnd = formulas.instants().repeatEnd(key);
            Optional<Expression> probeEnd = formulas.instants().repeatEnd(probe);
            if (keyEnd.isPresent() && probeEnd.isPresent()) {
                Formula pass = labelled(condition, probe).pass(probeEnd.get());
                keys.add(labelled(condition, key).pass(keyEnd.get()));
                by.add(pass);
                probes.add(pass.value());
            }
        }
        return Optional.of(new Join(name, source, by, probes, keys, model.missing()));
    }

    private Optional<Join> mistake(Formula condition, String message) {
        mistakes.add(condition.place(), message);
        return Optional.empty();
    }

    private static Formula labelled(Formula condition, Expression side) {
        String label = Expressions.references(side).stream().map(Join::label).collect(Collectors.joining(" "));
        return new Formula(label.isEmpty() ? "constant" : label, side, condition.written(), condition.place());
    }

    private static List<Expression> conjuncts(Expression condition) {
        return condition instanceof Call call && call.operator() == Operator.AND
                ? call.arguments().stream()
                        .flatMap(part -> conjuncts(part).stream())
                        .toList()
                : List.of(condition);
    }

    private static Set<String> relations(Expression expression) {
        return Expressions.references(expression).stream()
                .map(Reference::relation)
                .collect(Collectors.toSet());
    }
}
