package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.bind.Tables;
import dev.loadstar.internal.query.rewrite.Extent;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.sql.Table;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Types a transform over the sources that it reads.
 *
 * @param names those of all sources and transforms
 * @param resolved gives those that come before it, unless they have mistakes or could not be looked at
 */
record TransformResolver(List<String> names, Function<String, Optional<SourceScope>> resolved, ZoneId timezone)
        implements Tables {
    Binder.Result bind(String text) {
        Binder.Result query = Binder.bind(text, this, timezone);
        query.places().forEach((column, offset) -> {
            if (column.startsWith("_")) {
                throw new ExpressionMistake(
                        offset,
                        "Names that begin with _ are loadstar's own, and every transform has its own. Rename "
                                + Values.show(column) + " with 'as'.");
            }
        });
        Extent.check(query.select());
        return query;
    }

    static Map<String, List<Field>> fields(Binder.Result query) {
        return Map.of(
                new Origin.Transform().shown(),
                Lists.map(
                        query.select().columns().entrySet(),
                        column -> Field.of(column.getKey(), column.getValue().type())));
    }

    @Override
    public NamedRows open(Name table, Collection<String> others, Parts parts) {
        String source = TableRows.source(table, names)
                .orElseThrow(() -> TableNames.kindSuggestedBy(table.name())
                                .filter(kind -> kind != Table.Kind.STAGING)
                                .isPresent()
                        ? new ExpressionMistake(
                                table.offset(),
                                "A transform cannot read " + table.name()
                                        + ", since the star is loaded after it. Read sources and transforms, or make this a saved query.")
                        : TableRows.unknown(table, Lists.concat(List.copyOf(others), names)));
        return resolved.apply(source).orElseThrow(SelectText.UnknownInput::new).rows(table, parts);
    }
}
