package dev.loadstar.sources;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.LocalFiles;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The columns of listed tables, by which init tells that they are alike. */
final class Headers {
    private static final int MOST_NAMED = 5;
    private static final int LOOKUP_COLUMNS = 4;

    private final SourceContext quiet;
    private final Map<SourceSpec, List<List<String>>> known = new HashMap<>();

    Headers(SourceContext context) {
        quiet = new SourceContext(context.project(), context.timezone(), false, Progress.SILENT);
    }

    static SourceSpec spec(String path, ReadOptions options, List<String> names) {
        return new SourceSpec("files", new Origin.Local(path), options, names, false, false);
    }

    /** What files must agree on to be one table: skipping a footer that one of them lacks loses a row. */
    static SourceSpec reading(ListedTable table) {
        ListedTable.DetectedOptions detected = table.detected();
        return spec("", detected.options().within(table.sheet(), table.unnest()), detected.names());
    }

    static ListedTable warned(ListedTable table, String warning) {
        ListedTable.DetectedOptions old = table.detected();
        return new ListedTable(
                table.name(),
                table.origin(),
                table.sheet(),
                table.unnest(),
                table.secret(),
                table.key(),
                table.references(),
                new ListedTable.DetectedOptions(
                        old.options(), old.names(), old.findings(), Lists.concat(old.warnings(), List.of(warning))),
                table.nesting());
    }

    /** The columns of each of a table's files. None if one is unreadable: each is then staged alone, which names that one. */
    List<List<String>> of(ListedTable table) {
        return known.computeIfAbsent(
                spec(
                        table.origin().shown(),
                        reading(table).options(),
                        table.detected().names()),
                this::read);
    }

    private List<List<String>> read(SourceSpec spec) {
        try (Source source =
                new FileSource(spec, quiet, new LocalFiles(spec, spec.origin().shown(), quiet.project())::files)) {
            return Lists.map(
                    source.units(List.of()),
                    unit -> source.describe(unit).stream()
                            .map(field -> Names.loose(field.name()))
                            .sorted()
                            .toList());
        } catch (LoadstarException unreadable) {
            return List.of();
        }
    }

    /** The tables, with a warning on the first of those that have the same columns and yet stay apart. */
    List<ListedTable> withAlikeNamed(List<ListedTable> tables) {
        if (tables.size() < 2) {
            return tables;
        }
        Map<List<String>, List<ListedTable>> alike = new LinkedHashMap<>();
        for (ListedTable table : tables) {
            if (table.detected().names().isEmpty() && table.unnest().isEmpty()) {
                // A glob of sheets adds the column `sheet`.
                of(table).stream()
                        .findFirst()
                        .map(columns -> Lists.filter(columns, column -> !column.equals("sheet")))
                        .filter(columns -> columns.size() > 1 && !isLookup(columns))
                        .ifPresent(columns -> alike.computeIfAbsent(columns, any -> new ArrayList<>())
                                .add(table));
            }
        }
        List<ListedTable> named = new ArrayList<>(tables);
        for (List<ListedTable> group : alike.values()) {
            if (group.size() > 1) {
                named.set(tables.indexOf(group.get(0)), warned(group.get(0), apart(group)));
            }
        }
        return named;
    }

    /** Lists of ids and names have the same columns without being parts of one table. */
    private static boolean isLookup(List<String> columns) {
        return columns.size() <= LOOKUP_COLUMNS
                && columns.stream().anyMatch(column -> column.matches("id|code|key"))
                && columns.stream().anyMatch(column -> column.matches("name|label|title|description"));
    }

    private static String apart(List<ListedTable> group) {
        List<String> places = Lists.map(
                group,
                table -> table.origin().shown()
                        + table.sheet()
                                .map(sheet -> " (sheet " + Values.show(sheet) + ")")
                                .orElse(""));
        boolean sameOptions = group.stream()
                        .map(table -> table.detected().options())
                        .distinct()
                        .count()
                == 1;
        return Names.firstOf(places, MOST_NAMED) + " have the same columns, but "
                + (sameOptions ? "" : "need different options, so they ")
                + "are separate sources, and a total covers only one. If they are parts of one table, unite them in a"
                + " transform with `union all`. Leave out any that repeats or sums up the others.";
    }
}
