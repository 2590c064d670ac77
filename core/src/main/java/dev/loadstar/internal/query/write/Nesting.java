package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.spi.backend.Dialect;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Puts a query into the FROM of the next, with an alias and column names that are plain and its own. */
final class Nesting {
    private static final int LONGEST_HINT = 40;

    private final Dialect dialect;
    private final Set<String> aliases = new HashSet<>();

    /** In an ORDER BY, one engine takes an alias for the result's column of that name. So none has the name of a sorted result's column. */
    Nesting(Dialect dialect, Select select) {
        this.dialect = dialect;
        select.columns().keySet().forEach(column -> aliases.add(plain(column)));
        select.nodes()
                .filter(Rel.Limit.class::isInstance)
                .forEach(limit -> aliases.addAll(names(Rels.columns(limit)).values()));
    }

    String alias(String hint) {
        return Names.unused(plain(hint), aliases);
    }

    static Map<Reference, String> names(Collection<Reference> columns) {
        Set<String> taken = new HashSet<>();
        return Maps.of(columns, column -> Names.unused(plain(column.column()), taken));
    }

    private static String plain(String hint) {
        String name = hint.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        return name.isEmpty() ? "_" : name.substring(0, Math.min(name.length(), LONGEST_HINT));
    }

    /** The values as a select list, under their {@link #names}. */
    static List<Sql> listed(Map<Reference, Sql> values) {
        return Lists.map(
                names(values.keySet()).entrySet(),
                name -> Sql.of("{} as {}", Maps.get(values, name.getKey()), Sql.name(name.getValue())));
    }

    /** A query that has these columns under their {@link #names}. */
    Block from(Sql select, Collection<Reference> columns, int tables) {
        return Block.of(Sql.of("(\n{}\n)", select), alias("q"), names(columns), tables);
    }

    /** The same for one that no condition or join around it may reach into. */
    Block fenced(Sql select, Collection<Reference> columns) {
        return limited(dialect.fill(Template.FENCED, select), columns);
    }

    /** The same for one that has a limit, which is a fence already. */
    Block limited(Sql select, Collection<Reference> columns) {
        String alias = alias("q");
        return Block.of(Sql.of("(\n{}\n)", select), alias, names(columns), 1).settled(alias);
    }

    /** Those of a block's columns that are needed, as SQL, in a map that may be changed. */
    Map<Reference, Sql> carried(Block block, Set<Reference> needed) {
        return Maps.mapValues(Maps.filterKeys(block.values(), needed::contains), dialect::render);
    }

    /** A block as one item. */
    Block nest(Block block, Set<Reference> needed) {
        Map<Reference, Sql> values = carried(block, needed);
        return block.isBare() ? block : from(block.select(listed(values)), values.keySet(), block.tables());
    }

    Block fence(Block block, Set<Reference> needed) {
        Map<Reference, Sql> values = carried(block, needed);
        return fenced(block.select(listed(values)), values.keySet());
    }
}
