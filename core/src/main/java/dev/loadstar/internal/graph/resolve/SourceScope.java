package dev.loadstar.internal.graph.resolve;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.graph.Watermark;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.resolve.SourceColumns.Slot;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.SourceModel.Declared;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves one source: its declared columns, its key and checks, and the names that expressions find in it. */
final class SourceScope implements Scope {
    private final SourceModel model;
    private final List<String> units;
    private final ZoneId timezone;
    private final SourceColumns layout;
    private final Staging staging;

    record BoundTransform(Binder.Result query, Transform.Derivation derivation) {}

    SourceScope(
            SourceModel model,
            Map<String, List<Field>> fields,
            List<String> inputs,
            Optional<BoundTransform> bound,
            ZoneId timezone,
            Mistakes mistakes) {
        this.model = model;
        this.timezone = timezone;
        units = List.copyOf(fields.keySet());
        layout = new SourceColumns(fields, model.columns());
        model.excluded().forEach(name -> exclude(name, mistakes));
        model.columns().forEach(declared -> declare(declared, mistakes));
        Formulas formulas = new Formulas(this, mistakes);
        List<Reference> key = model.key().stream()
                .flatMap(name -> formulas.named(name).stream())
                .map(formula -> (Reference) formula.value())
                .distinct()
                .toList();
        if (mode() == IncrementalMode.WATERMARK && key.stream().anyMatch(bookkeeping()::contains)) {
            mistakes.add(model.key().get(0), "the `key` of a source with a watermark must be made of its own columns.");
        }
        List<Slot> staged = Lists.filter(layout.slots(), slot -> slot.obstacle().isEmpty());
        List<Column> columns = Lists.map(staged, Slot::column);
        Optional<Transform> transform = bound.map(typed -> transform(typed, staged));
        Table table = new Table(
                TableNames.staging(name()),
                Table.Kind.STAGING,
                Stream.of(
                                columns,
                                Offsets.columnsOf(columns, timezone),
                                transform.map(Transform::orderColumns).orElse(List.of()),
                                mode() == IncrementalMode.WATERMARK
                                        ? List.of(Table.BATCH, Table.ROW, Table.UNTIL)
                                        : List.of(Table.BATCH, Table.ROW))
                        .flatMap(List::stream)
                        .toList(),
                List.of(),
                List.of(),
                List.of());

        // A reader of the warehouse may lack the variables that say where a source is.
        String origin = model.spec()
                .map(spec -> Fingerprint.of(Definitions.origin(spec.origin())))
                .orElse("");
        staging = new Staging(
                name(),
                origin,
                mode(),
                model.incremental()
                        .mark()
                        .flatMap(mark -> formulas.named(mark.column())
                                .flatMap(column -> Watermark.resolve(mark, column, mistakes))),
                table,
                key,
                model.mayShrink(),
                inputs,
                transform,
                new CheckResolver(table.name(), formulas, true, CheckResolver.Roles.NONE, mistakes)
                        .resolve(model.checks()));
    }

    /** A transform's query, with its columns under their staged names. */
    private Transform transform(BoundTransform bound, List<Slot> staged) {
        Binder.Result query = bound.query();
        Map<String, Expression> values = new LinkedHashMap<>();
        for (Slot slot : staged) {
            values.put(slot.name, Maps.get(query.select().columns(), slot.spelling()));
            Offsets.columnsOf(List.of(slot.column()), timezone)
                    .forEach(hidden -> values.put(
                            hidden.name(),
                            query.offsets()
                                    .getOrDefault(slot.spelling(), new Expression.Literal(null, hidden.type()))));
        }
        return Transform.of(
                query.select().with(values), model.select().orElseThrow().where(), bound.derivation());
    }

    /** Its rows, for a transform that reads them. An exact name means what it does in an expression. */
    NamedRows rows(Name name, Parts parts) {
        Map<String, Slot> slots = Maps.by(layout.slots(), slot -> slot.name);
        return new TableRows(parts)
                .staged(
                        name,
                        staging.table(),
                        model,
                        column -> Stream.concat(Stream.of(column), Maps.get(slots, column).spellings.stream())
                                .filter(spelling -> layout.matching(spelling).size() == 1
                                        ? layout.matching(spelling).get(0).name.equals(column)
                                        : spelling.equals(column))
                                .collect(Collectors.toSet()));
    }

    /** Marks some staged columns as used. */
    void use(Set<String> columns) {
        layout.slots().stream().filter(slot -> columns.contains(slot.name)).forEach(slot -> slot.used = true);
    }

    /** By unit, how it fills the table's columns. Call this after all tables are resolved. */
    Map<String, List<Mapping>> mappings() {
        Map<String, List<Mapping>> mappings = new LinkedHashMap<>();
        List<Slot> staged = Lists.filter(layout.slots(), slot -> slot.obstacle().isEmpty());
        List<Column> columns = staging.columns();
        for (String unit : units) {
            List<Mapping> alike = mappings.get(layout.firstAlike(unit));
            if (alike != null) {
                mappings.put(unit, alike);
                continue;
            }
            List<Mapping> own = Lists.generate(staged.size(), i -> mapping(staged.get(i), columns.get(i), unit));
            Stream<Mapping> offsets = own.stream()
                    .flatMap(mapping -> Offsets.columnsOf(List.of(mapping.column()), timezone).stream()
                            .map(mapping::withColumn));
            mappings.put(unit, Stream.concat(own.stream(), offsets).toList());
        }
        return mappings;
    }

    private Mapping mapping(Slot slot, Column column, String unit) {
        return new Mapping(
                column,
                Optional.ofNullable(slot.positions.get(unit)),
                slot.declared.map(Declared::cells).orElse(CellFormat.NONE).readAs(column.type(), timezone),
                slot.used,
                Optional.empty());
    }

    /** A mistyped name would stage the very column that was to be kept out. Where several match, all are meant. */
    private void exclude(Word name, Mistakes mistakes) {
        boolean found = layout.exclude(name.text());
        // The columns of a glob that has no file now are those of its staged table, which lacks the excluded ones.
        if (!found && !units.equals(List.of(Resolver.NO_UNIT)) && !awaitsFiles() && !hasNoDocuments()) {
            mistakes.addUnknown("column", name, columnNames());
        }
    }

    private boolean awaitsFiles() {
        return units.equals(List.of(Resolver.NO_FILE_YET));
    }

    /** Until a collection has a document, nothing shows which fields it will have. */
    private boolean hasNoDocuments() {
        return model.spec().stream().allMatch(spec -> spec.origin() instanceof Origin.Documents)
                && layout.slots().stream()
                        .flatMap(slot -> slot.fields.values().stream())
                        .allMatch(field -> field.type().isEmpty());
    }

    private void declare(Declared declared, Mistakes mistakes) {
        boolean headless =
                model.spec().stream().anyMatch(spec -> !spec.options().layout().hasHeader());
        if (headless && layout.matching(declared.name().text()).stream().allMatch(slot -> slot.excluded)) {
            // It is excluded, and named only to give the later cells their places.
            return;
        }
        try {
            Slot slot = slot(declared.name().text(), 0);
            if (slot.declared.isPresent()) {
                mistakes.add(
                        declared.name(),
                        "the column " + Values.show(slot.spelling()) + " is declared twice. Keep one.");
            }
            slot.declared = Optional.of(declared);
        } catch (ExpressionMistake e) {
            mistakes.add(
                    declared.name(),
                    e.getMessage() + (mayLackHeader() ? " If the file has no header, give `header: false`." : ""));
        }
    }

    /** Whether the model declares as many columns as a file has, and none by its name. */
    private boolean mayLackHeader() {
        return model.spec()
                        .map(SourceSpec::origin)
                        .filter(origin -> origin instanceof Origin.Local || origin instanceof Origin.Remote)
                        .isPresent()
                && model.columns().size() == layout.slots().size()
                && model.columns().stream()
                        .noneMatch(column -> has(column.name().text()));
    }

    String name() {
        return model.name().text();
    }

    private IncrementalMode mode() {
        return switch (model.incremental().kind()) {
            case NONE -> IncrementalMode.WHOLE;
            case FILES, DELIVERIES -> IncrementalMode.FILES;
            case WATERMARK -> IncrementalMode.WATERMARK;
            case SNAPSHOTS -> IncrementalMode.SNAPSHOTS;
        };
    }

    private List<Reference> bookkeeping() {
        return mode() == IncrementalMode.SNAPSHOTS
                ? List.of(Input.FILE, Input.ROW, Input.AS_OF)
                : List.of(Input.FILE, Input.ROW);
    }

    Staging staging() {
        return staging;
    }

    boolean has(String column) {
        return bookkeeping().stream().anyMatch(reference -> reference.column().equals(column))
                || !layout.matching(column).isEmpty();
    }

    List<String> columnNames() {
        return Lists.map(layout.slots(), slot -> slot.name);
    }

    @Override
    public ZoneId timezone() {
        return timezone;
    }

    @Override
    public boolean hasOffsets(Reference timestamp) {
        return true;
    }

    @Override
    public Reference resolve(Name name) {
        if (name.qualifier().isPresent() && !name.qualifier().get().equalsIgnoreCase(name())) {
            throw new ExpressionMistake(
                    name.offset(),
                    "unknown source " + Values.show(name.qualifier().get()) + " here. "
                            + Names.suggest(name.qualifier().get(), List.of(name())));
        }
        for (Reference bookkeeping : bookkeeping()) {
            if (bookkeeping.column().equals(name.name())) {
                return bookkeeping;
            }
        }
        return Input.reference(slot(name.name(), name.offset()).column());
    }

    private Slot slot(String name, int offset) {
        List<Slot> matches = layout.matching(name);
        if (matches.isEmpty()) {
            throw unknownColumn(name, offset, List.of());
        }
        if (matches.size() > 1) {
            List<String> spellings = Lists.map(matches, slot -> Values.show(slot.spelling()));
            String advice = spellings.stream().distinct().count() > 1
                    ? "Spell it exactly as the source does, in double quotes if it holds a space."
                    : "Give them different names in the source.";
            throw new ExpressionMistake(
                    offset,
                    Values.show(name) + " matches several columns of source '" + name() + "': "
                            + String.join(", ", spellings) + ". " + advice);
        }
        Slot slot = matches.get(0);
        if (slot.obstacle().isPresent()) {
            throw new ExpressionMistake(
                    offset,
                    "the column " + Values.show(slot.spelling()) + " of source '" + name() + "' cannot be staged: "
                            + slot.obstacle().get() + ".");
        }
        slot.used = true;
        return slot;
    }

    ExpressionMistake unknownColumn(String name, int offset, Collection<String> others) {
        if (awaitsFiles()) {
            throw Fault.ENVIRONMENT.failure("Source '" + name() + "': no file matches "
                    + model.spec().orElseThrow().origin().shown()
                    + ". Check its `path`. To build before the first file arrives, name " + Values.show(name)
                    + " under its `columns`.");
        }
        List<String> valid =
                Stream.concat(columnNames().stream(), others.stream()).toList();
        return new ExpressionMistake(
                offset,
                (model.select().isPresent() ? "transform '" : "source '") + name() + "' has no column "
                        + Values.show(name) + ". " + Names.suggest(name, valid));
    }

    /** A file that lacks a column that the model uses would quietly give NULLs. Call this after all tables are resolved. */
    void requireUsedColumns() {
        for (Slot slot : layout.slots()) {
            List<String> lacking = units.stream()
                    .flatMap(unit -> layout.lacking(unit, slot).stream())
                    .toList();
            if (slot.used
                    && !lacking.isEmpty()
                    && !slot.declared.map(Declared::optional).orElse(false)) {
                String kind = units.contains(lacking.get(0)) ? "other file" : "other";
                String others = lacking.size() > 1 ? " (and " + Counts.of(lacking.size() - 1, kind) + ")" : "";
                throw Fault.DATA.failure("Source '" + name() + "': " + lacking.get(0) + others + " has no column "
                        + Values.show(slot.spelling())
                        + ", which the model uses. Add it to the file, or let it be NULL there with `columns: {"
                        + slot.name + ": {type: \"" + slot.column().type() + "\", optional: true}}`."
                        + narrowing(lacking.get(0)));
            }
        }
    }

    /** A workbook or an archive often holds other tables too. */
    private String narrowing(String lacking) {
        if (!units.contains(lacking)) {
            return " If that sheet is another table, narrow the glob in `sheet`.";
        }
        return lacking.toLowerCase(Locale.ROOT).contains(".zip/")
                ? " If that member is another table, name those to read: `x.zip/sales*.csv` in a path, `x.zip#sales*.csv` in a URL."
                : "";
    }

    /** Marks as used the columns that have one of these names. */
    void assumeUsed(Predicate<String> names) {
        layout.slots().stream()
                .filter(slot -> names.test(slot.name) || names.test(slot.spelling()))
                .forEach(slot -> slot.used = true);
    }

    /** A sentence for each column that is left out of staging. */
    List<String> warnings() {
        return layout.slots().stream()
                .filter(slot -> !slot.excluded)
                .flatMap(slot -> slot.obstacle().stream()
                        .map(obstacle -> staging.tableName() + ": the column " + Values.show(slot.spelling())
                                + " is not staged: " + obstacle + "."))
                .toList();
    }
}
