package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the names that the model gives a table, its columns and its key. */
public final class NameRules {
    private final Mistakes mistakes;
    private final ZoneId timezone;
    private final String table;
    private final Map<String, Word> columns = new LinkedHashMap<>();

    public NameRules(Table.Kind kind, Word name, ZoneId timezone, Mistakes mistakes) {
        this.timezone = timezone;
        this.mistakes = mistakes;
        table = TableNames.of(kind, name.text());
        checkLength(table, name, mistakes);
    }

    public String table() {
        return table;
    }

    /** Reserves a column's name. A clash is reported at {@code origin}. */
    public void claim(String column, Word origin) {
        checkLength(column, origin, mistakes);
        Word first = columns.putIfAbsent(column, origin);
        if (first != null) {
            mistakes.add(
                    origin,
                    table + " would have two columns named '" + column + "'; the other comes from '" + first.text()
                            + "' on line " + first.place().line() + ". Rename one.");
        }
    }

    /** Resolves the table's checks. A column that was claimed but has no type has a mistake of its own. */
    List<Check> checks(
            List<Column> typed,
            boolean readsRows,
            List<RoleModel> roles,
            List<Lookup> lookups,
            List<CheckModel> checks) {
        List<String> names = Stream.concat(
                        columns.keySet().stream(), typed.stream().map(Column::name))
                .filter(name -> !name.startsWith("_"))
                .distinct()
                .toList();
        Formulas formulas = new Formulas(new TableScope(table, names, typed, timezone), mistakes);
        List<String> roleNames = Lists.map(roles, role -> role.name().text());
        return new CheckResolver(
                        table, formulas, readsRows, new CheckResolver.Roles(roleNames, lookups, names), mistakes)
                .resolve(checks);
    }

    /** The key's names as the table spells them; empty if one of them is not among {@code parts}. */
    Optional<List<String>> key(List<Word> key, List<String> parts, String what) {
        Set<String> found = new LinkedHashSet<>();
        for (Word name : key) {
            List<String> matches = Lists.filter(parts, name.text()::equals);
            if (matches.isEmpty()) {
                matches = Lists.filter(parts, part -> Names.loose(part).equals(Names.loose(name.text())));
            }
            if (matches.isEmpty()) {
                mistakes.add(
                        name,
                        "`key` names " + Values.show(name.text()) + ", which is not among the " + what + " of " + table
                                + ". " + Names.suggest(name.text(), parts));
            } else if (matches.size() > 1) {
                mistakes.add(
                        name,
                        "`key` names " + Values.show(name.text()) + ", which fits several of the " + what + " of "
                                + table + ". Rename one.");
            } else if (!found.add(matches.get(0))) {
                mistakes.add(name, "`key` names '" + matches.get(0) + "' twice. Keep one.");
            }
        }
        return found.size() == key.size() ? Optional.of(List.copyOf(found)) : Optional.empty();
    }

    static void checkLength(String name, Word origin, Mistakes mistakes) {
        if (name.length() > Names.LONGEST) {
            mistakes.add(
                    origin,
                    "the name '" + name + "' has " + name.length() + " characters, and the limit is " + Names.LONGEST
                            + ". Shorten it.");
        }
    }
}
