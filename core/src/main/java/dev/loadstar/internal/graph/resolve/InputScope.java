package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in a dimension's or a fact's expressions: its {@code let}s, then its source's columns, and those of its joins by their names. */
final class InputScope implements Scope {
    private static final int DEEPEST = 40;

    private final SourceScope source;
    private final Map<String, Optional<SourceScope>> joins;
    private final Map<String, Definition> lets = new LinkedHashMap<>();
    private final Set<String> ownColumns;
    private final List<String> roles;
    private final Map<String, Optional<Formula>> typed = new HashMap<>();
    private final Deque<String> typing = new ArrayDeque<>();
    private final Formulas formulas;

    InputScope(
            SourceScope source,
            Map<String, Optional<SourceScope>> joins,
            List<Definition> lets,
            List<Definition> columns,
            List<RoleModel> roles,
            Mistakes mistakes) {
        this.roles = Lists.map(roles, role -> role.name().text());
        this.joins = joins;
        this.source = source;
        lets.forEach(let -> this.lets.put(let.name().text(), let));
        ownColumns = columns.stream()
                .filter(column -> column.value().isPresent())
                .map(column -> column.name().text())
                .collect(Collectors.toSet());
        formulas = new Formulas(this, mistakes);
        lets.forEach(this::typed);
    }

    Formulas formulas() {
        return formulas;
    }

    boolean has(String name) {
        return lets.containsKey(name) || source.has(name);
    }

    /** Whether a name is that of the {@code from} source or of a join. */
    boolean hasSource(String name) {
        return name.equals(source.name()) || joins.containsKey(name);
    }

    @Override
    public ZoneId timezone() {
        return source.timezone();
    }

    @Override
    public boolean hasOffsets(Expression.Reference timestamp) {
        return true;
    }

    @Override
    public Expression resolve(Name name) {
        if (name.qualifier().isPresent()) {
            return qualified(name.qualifier().get().toLowerCase(Locale.ROOT), name);
        }
        Definition let = lets.get(name.quoted() ? name.name() : name.name().toLowerCase(Locale.ROOT));
        // In `code: upper(code)`, the inner name is the source's column.
        if (let != null && !(let.name().text().equals(typing.peekLast()) && source.has(name.name()))) {
            return use(let, name);
        }
        if (source.has(name.name())) {
            return source.resolve(name);
        }
        ExpressionMistake unknown = source.unknownColumn(name.name(), name.offset(), lets.keySet());
        for (Map.Entry<String, Optional<SourceScope>> join : joins.entrySet()) {
            if (join.getValue().filter(joined -> joined.has(name.name())).isPresent()) {
                throw new ExpressionMistake(
                        name.offset(),
                        "source '" + source.name() + "' has no column " + Values.show(name.name()) + ". Did you mean '"
                                + join.getKey() + "." + name.name() + "'?");
            }
        }
        if (ownColumns.contains(name.name())) {
            throw new ExpressionMistake(
                    name.offset(),
                    unknown.getMessage()
                            + " An expression cannot use the table's own columns: name the value under `let`, and use that name in both places.");
        }
        throw unknown;
    }

    private Expression qualified(String qualifier, Name name) {
        if (qualifier.equals(source.name())) {
            return source.resolve(name);
        }
        Optional<SourceScope> joined = joins.get(qualifier);
        if (joined == null && roles.contains(qualifier)) {
            throw new ExpressionMistake(
                    name.offset(),
                    "'" + qualifier
                            + "' is a role, and only a later role's own `by` and `at` can use its columns. To have them here, `join` its source.");
        }
        if (joined == null) {
            List<String> valid = Stream.concat(Stream.of(source.name()), joins.keySet().stream())
                    .toList();
            throw new ExpressionMistake(
                    name.offset(),
                    "unknown source " + Values.show(qualifier) + " here: it is neither the `from` nor under `join`. "
                            + Names.suggest(qualifier, valid));
        }
        Expression.Reference column = joined.orElseThrow(Formulas.AlreadyReported::new)
                .resolve(new Name(Optional.empty(), name.name(), name.quoted(), name.offset()));
        return new Expression.Reference(Join.relationOf(qualifier), column.column(), column.type());
    }

    private Expression use(Definition let, Name name) {
        String wanted = let.name().text();
        if (typing.contains(wanted) || typing.size() >= DEEPEST) {
            String problem = typing.contains(wanted) ? "form a cycle" : "nest more than " + DEEPEST + " deep";
            throw new ExpressionMistake(
                    name.offset(),
                    "the `let` names " + problem + ": " + String.join(" -> ", typing) + " -> " + wanted + ".");
        }
        return typed(let).orElseThrow(Formulas.AlreadyReported::new).value();
    }

    private Optional<Formula> typed(Definition let) {
        String name = let.name().text();
        Optional<Formula> formula = typed.get(name);
        if (formula == null) {
            typing.addLast(name);
            formula = let.value().flatMap(text -> formulas.asWritten(name, text, Type.TEXT));
            typing.removeLast();
            typed.put(name, formula);
        }
        return formula;
    }
}
