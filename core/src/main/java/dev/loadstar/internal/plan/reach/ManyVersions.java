package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps count of the most versions that any member of a dimension has had, which decides how facts look it up. */
public final class ManyVersions {
    private static final String TALLY = "versions";

    private ManyVersions() {}

    /** The context in which a fact's lookups suit its dimensions as they are now. */
    public static SqlContext forLookups(Loading loading, SqlContext context, Fact fact) {
        Set<String> many = fact.lookups().stream()
                .filter(role -> role.at().isPresent())
                .map(Lookup::dimension)
                .filter(dimension -> Sizes.areTooManyToPair(
                                loading.state(dimension.tableName()).rows())
                        && Sizes.areTooManyToPair(most(loading, context, dimension)))
                .map(Dimension::tableName)
                .collect(Collectors.toSet());
        return context.with(new SqlContext.Shortcuts(many, Map.of()));
    }

    /** For a dimension that is loaded whole. */
    public static void forget(Loading loading, Dimension dimension) {
        loading.tally(dimension.tableName(), TALLY, Optional.empty());
    }

    /** For one of which only the members in some rows have changed. */
    static void noteAmong(Loading loading, SqlContext context, Dimension dimension, Sql rows) {
        known(loading, dimension)
                .ifPresent(most -> loading.tally(
                        dimension.tableName(),
                        TALLY,
                        Optional.of(Math.max(most, count(loading, context, dimension, rows)))));
    }

    private static long most(Loading loading, SqlContext context, Dimension dimension) {
        long most = known(loading, dimension)
                .orElseGet(() -> count(loading, context, dimension, Sql.table(dimension.tableName())));
        loading.tally(dimension.tableName(), TALLY, Optional.of(most));
        return most;
    }

    private static Optional<Long> known(Loading loading, Dimension dimension) {
        return Optional.ofNullable(
                loading.state(dimension.tableName()).tallies().get(TALLY));
    }

    private static long count(Loading loading, SqlContext context, Dimension dimension, Sql rows) {
        KeyCounts members =
                KeyCounts.of(new DimensionSql(context, dimension).naturalKey("d"), Sql.of("from {} d", rows));
        return loading.workspace().number(Sql.of("select max(o._copies) from ({}) o", members.query()));
    }
}
