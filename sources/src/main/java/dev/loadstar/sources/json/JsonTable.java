package dev.loadstar.sources.json;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedRecords;
import dev.loadstar.sources.table.UntypedFields;
import dev.loadstar.sources.typing.PiecewiseRows;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON objects as a table. Any row may bring a new field, so all are read once to learn the columns. */
public final class JsonTable implements RawTable {
    private static final int MANY_ROWS = 100_000;

    private final JsonText text;
    private List<Field> fields = new ArrayList<>();
    private final List<JsonPath> columns = new ArrayList<>();
    private Discovery found;
    private final List<String> warnings = new ArrayList<>();

    /** The other files of the source are opened only if this one lacks the array to unnest. */
    public JsonTable(DataFile file, SourceSpec spec, Collection<DataFile> all) {
        this(JsonInput.of(file), JsonPieces.of(file, spec.options()), spec);
        if (lacksArray() && !isInAnother(file, all)) {
            throw noArray();
        }
        if (hasRows() && unnested().isEmpty()) {
            fields = UntypedFields.add(fields, spec.options().unnest().stream());
        }
        withDeclared();
    }

    /** Adds the declared columns that the rows cannot show. */
    public JsonTable withDeclared() {
        fields = UntypedFields.addNested(fields, text.spec().declared().stream().sorted(), hasRows());
        return this;
    }

    /** Has only the fields that are found in the objects. */
    public JsonTable(JsonInput file, SourceSpec spec) {
        this(file, List.of(), spec);
    }

    private JsonTable(JsonInput file, List<JsonInput> pieces, SourceSpec spec) {
        text = new JsonText(file, spec);
        Optional<String> unnest = spec.options().unnest();
        Optional<String> loose = unnest.map(Names::loose);
        found = Discovery.of(
                text, pieces, name -> loose.isPresent() && loose.get().equals(Names.loose(name)));
        if (unnested().size() > 1) {
            List<String> spellings = Lists.map(unnested(), member -> Values.show(member.name));
            found = Discovery.of(text, pieces, unnest.orElseThrow()::equals);
            if (unnested().size() != 1) {
                throw Fault.MODEL.failure(
                        "`unnest` matches several fields of " + file.name() + ": " + String.join(", ", spellings)
                                + ". Spell one exactly as the file does, or give them different names there.");
            }
        }
        markDeclared(spec.declared());
        members().filter(JsonPath::isColumn).forEach(member -> {
            member.position = fields.size();
            columns.add(member);
            fields.add(member.tally.field(member.name).nested(member.parents(), member.holdsArrays));
        });
    }

    /** Adds a warning about what the objects were made from. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public boolean hasRows() {
        return found.objects() > 0;
    }

    /** Whether there are rows, and none has the array to unnest. */
    public boolean lacksArray() {
        return text.spec().options().unnest().isPresent()
                && hasRows()
                && unnested().isEmpty();
    }

    public LoadstarException noArray() {
        String unnest = text.spec().options().unnest().orElseThrow();
        List<String> arrays = members()
                .filter(member -> member.holdsArrays)
                .map(member -> member.name)
                .toList();
        return Fault.MODEL.failure("`unnest`: " + text.file().name() + " has no array " + Values.show(unnest) + ". "
                + Names.suggest(unnest, arrays));
    }

    /** Whether a type holds every value of a field that was found. */
    public boolean fits(int field, Type type) {
        return columns.get(field).tally.fits(type);
    }

    /** Where a declared name matches several paths, a column wins over an object, and then an exact spelling. */
    private void markDeclared(List<String> names) {
        Map<String, List<JsonPath>> alike =
                members().collect(Collectors.groupingBy(member -> Names.loose(member.name)));
        for (String name : names) {
            alike.getOrDefault(Names.loose(name), List.of()).stream()
                    .max(Comparator.comparing(JsonPath::isColumn).thenComparing(member -> member.name.equals(name)))
                    .ifPresent(member -> member.declared = true);
        }
    }

    private boolean isInAnother(DataFile file, Collection<DataFile> all) {
        return all.stream()
                .filter(other -> other.format() == FileFormat.JSON || other.format() == FileFormat.JSONL)
                .filter(other -> !other.equals(file))
                .anyMatch(other -> !new JsonTable(JsonInput.of(other), text.spec())
                        .unnested()
                        .isEmpty());
    }

    private Stream<JsonPath> members() {
        return found.flattener().root.descendants();
    }

    private List<JsonPath> unnested() {
        return members().filter(member -> member.unnested).toList();
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public boolean isLarge() {
        return found.rows() >= MANY_ROWS;
    }

    @Override
    public boolean hasTypedCells() {
        return true;
    }

    @Override
    public boolean mayNeedNotation(int field, Type type) {
        return field < columns.size()
                && !(type.hasDate() ? columns.get(field).onlyIsoDates : columns.get(field).onlyNumbers);
    }

    @Override
    public Records records(Set<Integer> wanted) {
        return records(text, wanted);
    }

    private Records records(JsonText part, Set<Integer> wanted) {
        try {
            return new JsonRecords(new JsonRows(part, found.flattener(), found.byLine()), wanted);
        } catch (IOException e) {
            throw text.failure(e);
        }
    }

    @Override
    public Optional<FastRows> fastRows(List<Mapping> mappings, ZoneId zone) {
        List<PiecewiseRows.Piece> pieces = Lists.map(
                found.pieces(),
                piece -> new PiecewiseRows.Piece(new PieceTable(this, piece.text()), piece.rowsBefore()));
        return PiecewiseRows.of(text.spec(), text.file().name(), pieces, mappings, zone);
    }

    private record PieceTable(JsonTable whole, JsonText text) implements RawTable {
        @Override
        public List<Field> fields() {
            return whole.fields();
        }

        @Override
        public boolean hasTypedCells() {
            return true;
        }

        @Override
        public boolean mayNeedNotation(int field, Type type) {
            return whole.mayNeedNotation(field, type);
        }

        @Override
        public Records records(Set<Integer> wanted) {
            return whole.records(text, wanted);
        }
    }

    private final class JsonRecords extends TypedRecords {
        private final JsonRows rows;
        private final BitSet wanted = new BitSet();

        JsonRecords(JsonRows rows, Set<Integer> wanted) {
            this.rows = rows;
            wanted.forEach(this.wanted::set);
        }

        @Override
        protected @Nullable TypedCell @Nullable [] nextCells() {
            JsonRows.Row row;
            try {
                row = rows.next();
            } catch (IOException e) {
                throw text.failure(e);
            }
            if (row == null) {
                return null;
            }
            problem = row.problem();
            if (row.rawText() != null && !text.spec().hidesColumns()) {
                return new TypedCell[] {TypedCell.text(row.rawText())};
            }
            @Nullable TypedCell[] cells = new TypedCell[fields.size()];
            for (Flattener.Entry entry : row.entries()) {
                if (entry.member().position >= 0 && wanted.get(entry.member().position)) {
                    if (cells[entry.member().position] != null) {
                        problem = "column " + Values.show(entry.member().name)
                                + ": it is given twice, once by a key with dots";
                    }
                    cells[entry.member().position] = entry.cell();
                    if (entry.isObject()) {
                        problem = "column " + Values.show(entry.member().name) + ": an object is not a single value";
                    }
                }
            }
            return cells;
        }

        @Override
        public void close() {
            try {
                rows.close();
            } catch (IOException e) {
                throw text.failure(e);
            }
        }
    }
}
