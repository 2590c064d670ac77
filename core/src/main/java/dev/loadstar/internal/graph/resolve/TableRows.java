package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.bind.NamedRows.Entry;
import dev.loadstar.internal.query.bind.NamedRows.Reach;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A table as a {@code select} sees it. */
public record TableRows(Parts parts) {
    /** What follows a source's name, to read every version of its rows. */
    public static final String VERSIONS = "versions";

    /** A table of the star, or a mart. */
    public NamedRows stored(Table table) {
        Rel.Scan scan = scan(table);
        List<Entry> entries = new ArrayList<>();
        for (Reference column : Lists.filter(scan.columns(), column -> !Offsets.isColumn(column.column()))) {
            entries.add(Entry.of(column.column(), column)
                    .with(column.column().startsWith("_") ? Reach.HIDDEN : Reach.LISTED));
        }
        return new NamedRows(scan, entries);
    }

    /**
     * A source or a transform, by a name that may end in {@link #VERSIONS}.
     *
     * @param spellings by column, the names that the source has for it
     */
    public NamedRows staged(Name name, Table table, SourceModel source, Function<String, Set<String>> spellings) {
        boolean hasVersions = table.columns().contains(Table.UNTIL);
        if (name.qualifier().isPresent() && !(hasVersions && name.name().equals(VERSIONS))) {
            throw new ExpressionMistake(
                    name.offset(),
                    "There is no " + Values.show(name.dotted()) + ". Only a source with a watermark has `." + VERSIONS
                            + "`. Write " + TableNames.inModel(table) + " alone.");
        }
        Rel.Scan scan = scan(table);
        Rel rows = hasVersions && name.qualifier().isEmpty()
                ? new Rel.Filter(scan, List.of(Logic.isNull(column(scan, Table.UNTIL.name()))))
                : scan;
        Rel.Scan batches = scan(
                TableNames.BATCHES,
                "batches",
                List.of(
                        new Column("batch", Type.INTEGER),
                        new Column("unit", Type.TEXT),
                        new Column("as_of", Type.DATE)));
        rows = new Rel.Join(
                Rel.Join.Kind.LOOKUP,
                rows,
                batches,
                List.of(Logic.equal(column(scan, Table.BATCH.name()), column(batches, "batch"))));
        Reference row = column(scan, Table.ROW.name());
        if (source.select().isPresent()) {
            row = parts.like(row);
            rows = Transform.numbered(table, rows, scan.columns().get(0).relation(), row);
        }
        Map<Reference, Expression> located = new LinkedHashMap<>();
        if (source.incremental().kind() == Incremental.Kind.SNAPSHOTS) {
            located.put(beside(row, Input.AS_OF), column(batches, "as_of"));
        }
        located.put(beside(row, Input.FILE), column(batches, "unit"));
        List<Entry> entries = Lists.concat(
                Lists.map(
                        Staging.dataColumns(table),
                        own -> new Entry(
                                "", own.name(), spellings.apply(own.name()), column(scan, own.name()), Reach.LISTED)),
                Lists.map(
                        Lists.concat(List.copyOf(located.keySet()), List.of(row)),
                        hidden -> Entry.of(hidden.column(), hidden).with(Reach.HIDDEN)));
        return new NamedRows(new Rel.Compute(rows, located), entries);
    }

    /** A bookkeeping column of the table that some column is of. */
    public static Reference beside(Reference column, Reference bookkeeping) {
        return new Reference(column.relation(), bookkeeping.column(), bookkeeping.type());
    }

    /** A flat view as the tables behind it, of which a query then joins only those that it uses. */
    public NamedRows flat(FlatView view) {
        Map<String, Rel.Scan> scans = new HashMap<>(Map.of(FlatView.MARK, scan(view.fact())));
        Rel rows = Maps.get(scans, FlatView.MARK);
        for (FlatView.Link link : view.links()) {
            Rel.Scan dimension = scan(link.dimension());
            scans.put(link.alias(), dimension);
            rows = new Rel.Join(
                    Rel.Join.Kind.LOOKUP,
                    rows,
                    dimension,
                    List.of(Logic.equal(
                            column(Maps.get(scans, link.from()), link.key().column()),
                            column(dimension, link.key().key()))));
        }
        return new NamedRows(
                rows,
                Lists.map(
                        view.values().entrySet(),
                        value -> Entry.of(
                                value.getKey(),
                                column(
                                        Maps.get(scans, value.getValue().relation()),
                                        value.getValue().column()))));
    }

    private Rel.Scan scan(Table table) {
        return scan(table.name(), TableNames.inModel(table), table.columns());
    }

    private Rel.Scan scan(String table, String alias, List<Column> columns) {
        String relation = parts.relation();
        return new Rel.Scan(
                table, alias, Lists.map(columns, column -> new Reference(relation, column.name(), column.type())));
    }

    private static Reference column(Rel.Scan scan, String name) {
        return scan.columns().stream()
                .filter(column -> column.column().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The source that a name after {@code from} means: by its own name, or by its table's. */
    public static Optional<String> source(Name name, Collection<String> sources) {
        String written = name.qualifier().orElse(name.name());
        return sources.contains(written)
                ? Optional.of(written)
                : sources.stream()
                        .filter(source -> TableNames.staging(source).equals(written))
                        .findFirst();
    }

    public static ExpressionMistake unknown(Name name, Collection<String> valid) {
        return new ExpressionMistake(
                name.offset(),
                "There is no table " + Values.show(name.dotted()) + ". " + Names.suggest(name.name(), valid));
    }
}
