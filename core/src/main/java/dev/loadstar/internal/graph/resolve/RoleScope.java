package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The names in a role's {@code by} and {@code at}: those of the table's rows, and the columns of the roles above it.
 *
 * @param roles the names of all of the table's roles
 * @param earlier those above this one, each with its lookup unless it has a mistake
 */
record RoleScope(Scope rows, String role, List<String> roles, Map<String, Optional<Lookup>> earlier) implements Scope {
    @Override
    public Expression resolve(Name name) {
        String path = name.qualifier().orElse("").toLowerCase(Locale.ROOT);
        String first = path.split("\\.", -1)[0];
        if (!roles.contains(first)) {
            return rows.resolve(name);
        }
        if (rows instanceof InputScope input && input.hasSource(first)) {
            return ofSource(name, first);
        }
        Optional<Lookup> lookup = earlier.get(first);
        if (lookup == null) {
            throw new ExpressionMistake(
                    name.offset(),
                    first.equals(role)
                            ? "the role '" + role
                                    + "' cannot be looked up by its own columns. Use a column of the row, or of a role above it."
                            : "the role '" + first + "' comes after '" + role
                                    + "', which can use only the roles above it. Move '" + first + "' up.");
        }
        Dimension dimension = lookup.orElseThrow(Formulas.AlreadyReported::new).dimension();
        if (!path.equals(first)) {
            throw new ExpressionMistake(
                    name.offset(),
                    Values.show(name.dotted())
                            + " goes through two roles, and `by` takes one step at a time. Make the key of the second a column of "
                            + dimension.tableName() + ", and look that up in a role above this one.");
        }
        Column column = column(dimension, name);
        return new Expression.Reference(Lookup.relationOf(first), column.name(), column.type());
    }

    /** A name that is both a source and a role means the source. */
    private Expression ofSource(Name name, String source) {
        try {
            return rows.resolve(name);
        } catch (ExpressionMistake e) {
            throw earlier.containsKey(source)
                    ? new ExpressionMistake(
                            e.offset(),
                            e.getMessage() + " Here '" + source
                                    + "' means the source. To use the role's columns, give one of the two another name.")
                    : e;
        }
    }

    /** Surrogate keys and bookkeeping are left out, as they depend on how the input was cut into builds. */
    private static Column column(Dimension dimension, Name name) {
        List<Column> columns = Lists.filter(
                dimension instanceof Dimension.Minted minted
                        ? Formula.columns(minted.columns())
                        : dimension.table().columns(),
                column -> !column.name().equals(dimension.keyColumn())
                        && !column.name().startsWith("_"));
        List<String> names = Lists.map(columns, Column::name);
        String wanted = name.quoted() ? name.name() : name.name().toLowerCase(Locale.ROOT);
        if (names.contains(wanted)) {
            return columns.get(names.indexOf(wanted));
        }
        String table = dimension.tableName();
        throw new ExpressionMistake(
                name.offset(),
                dimension.table().columnNames().contains(wanted)
                        ? "a role cannot use " + Values.show(wanted) + ", which loadstar adds to " + table
                                + ". Use one of: " + String.join(", ", names) + "."
                        : table + " has no column " + Values.show(name.name()) + ". "
                                + Names.suggest(name.name(), names)
                                + (dimension instanceof Dimension.Minted
                                        ? " A role sees only what is under the dimension's `columns`."
                                        : ""));
    }

    @Override
    public ZoneId timezone() {
        return rows.timezone();
    }

    @Override
    public boolean hasOffsets(Expression.Reference timestamp) {
        return Lookup.roleOf(timestamp)
                .flatMap(owner -> earlier.getOrDefault(owner, Optional.empty()))
                .map(lookup -> lookup.dimension().table().columns().contains(Offsets.columnOf(timestamp.column())))
                .orElseGet(() -> rows.hasOffsets(timestamp));
    }
}
