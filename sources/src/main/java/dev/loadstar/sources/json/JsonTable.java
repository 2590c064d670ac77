package dev.loadstar.sources.json;

import com.fasterxml.jackson.core.JsonParseException;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.format.RawTable;
import dev.loadstar.sources.format.Records;
import dev.loadstar.sources.format.TypedCell;
import dev.loadstar.sources.format.TypedRecords;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON objects as a table. Any row may bring a new field, so all are read once to learn the columns. */
public final class JsonTable implements RawTable {
    private final JsonText text;
    private final List<Field> fields = new ArrayList<>();
    private final List<Member> columns = new ArrayList<>();
    private Flattener flattener;
    private boolean byLine;
    private boolean hasRows;

    /** The other files of the source are opened only if this one lacks the array to unnest. */
    public JsonTable(DataFile file, SourceSpec spec, Collection<DataFile> all) {
        this(new JsonFile(file), spec);
        Optional<String> unnest = spec.options().unnest();
        if (lacksArray() && !isInAnother(file, all)) {
            throw noArray();
        }
        if (hasRows && unnested().isEmpty()) {
            unnest.ifPresent(this::addEmpty);
        }
        List<String> hollow = fields.stream()
                .filter(field -> field.type().isEmpty())
                .map(field -> Names.snakeCase(field.name()) + "_")
                .toList();
        spec.declared().stream()
                .sorted()
                .filter(name -> !hasRows || hollow.stream().anyMatch(Names.snakeCase(name)::startsWith))
                .forEach(this::addEmpty);
    }

    /** Has only the fields that are found in the objects. */
    public JsonTable(JsonInput file, SourceSpec spec) {
        text = new JsonText(file, spec);
        Optional<String> unnest = spec.options().unnest();
        Optional<String> loose = unnest.map(Names::loose);
        flattener = survey(name -> loose.isPresent() && loose.get().equals(Names.loose(name)));
        if (unnested().size() > 1) {
            List<String> spellings =
                    unnested().stream().map(member -> Values.show(member.name)).toList();
            flattener = survey(unnest.orElseThrow()::equals);
            if (unnested().size() != 1) {
                throw new LoadstarException(
                        Fault.MODEL,
                        "`unnest` matches several fields of " + file.name() + ": " + String.join(", ", spellings)
                                + ". Spell one exactly as the file does, or give them different names there.");
            }
        }
        markDeclared(spec.declared());
        members().filter(Member::isColumn).forEach(member -> {
            member.position = fields.size();
            columns.add(member);
            fields.add(member.tally.field(member.name).nested(member.parents, member.holdsArrays));
        });
    }

    public boolean hasRows() {
        return hasRows;
    }

    /** Whether there are rows, and none has the array to unnest. */
    public boolean lacksArray() {
        return text.spec().options().unnest().isPresent()
                && hasRows
                && unnested().isEmpty();
    }

    public LoadstarException noArray() {
        String unnest = text.spec().options().unnest().orElseThrow();
        List<String> arrays = members()
                .filter(member -> member.holdsArrays)
                .map(member -> member.name)
                .toList();
        return new LoadstarException(
                Fault.MODEL,
                "`unnest`: " + text.file().name() + " has no array " + Values.show(unnest) + ". "
                        + Names.suggest(unnest, arrays));
    }

    /** Whether a type holds every value of a field that was found. */
    public boolean fits(int field, Type type) {
        return columns.get(field).tally.fits(type);
    }

    /** Of the members that a name may mean, a column goes before a mere object, and then an exact spelling wins. */
    private void markDeclared(List<String> names) {
        Map<String, List<Member>> alike = members().collect(Collectors.groupingBy(member -> Names.loose(member.name)));
        for (String name : names) {
            alike.getOrDefault(Names.loose(name), List.of()).stream()
                    .max(Comparator.comparing(Member::isColumn).thenComparing(member -> member.name.equals(name)))
                    .ifPresent(member -> member.declared = true);
        }
    }

    private boolean isInAnother(DataFile file, Collection<DataFile> all) {
        return all.stream()
                .filter(other -> other.format() == FileFormat.JSON || other.format() == FileFormat.JSONL)
                .filter(other -> !other.equals(file))
                .anyMatch(other -> !new JsonTable(new JsonFile(other), text.spec())
                        .unnested()
                        .isEmpty());
    }

    private void addEmpty(String name) {
        if (fields.stream().noneMatch(field -> Names.loose(field.name()).equals(Names.loose(name)))) {
            fields.add(new Field(name, Optional.empty(), Optional.empty()));
        }
    }

    private Stream<Member> members() {
        return flattener.root.descendants();
    }

    private List<Member> unnested() {
        return members().filter(member -> member.unnested).toList();
    }

    private Flattener survey(Predicate<String> unnests) {
        Flattener learner = new Flattener(text, unnests);
        try (JsonRows rows = new JsonRows(text, learner, byLine)) {
            for (JsonRows.Row row = rows.next(); row != null; row = rows.next()) {
                hasRows |= row.flaw() == null;
                row.entries().forEach(entry -> entry.member().tally.add(entry.cell()));
            }
            return learner;
        } catch (IOException e) {
            if (e instanceof JsonParseException && !byLine && text.hasLines()) {
                byLine = true;
                return survey(unnests);
            }
            throw text.failure(e);
        }
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public boolean isPlainText() {
        return false;
    }

    @Override
    public boolean hasTypedCells() {
        return true;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        try {
            return new JsonRecords(new JsonRows(text, flattener, byLine), wanted);
        } catch (IOException e) {
            throw text.failure(e);
        }
    }

    private final class JsonRecords extends TypedRecords {
        private final JsonRows rows;
        private final Set<Integer> wanted;
        private @Nullable String flaw;

        JsonRecords(JsonRows rows, Set<Integer> wanted) {
            this.rows = rows;
            this.wanted = wanted;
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
            flaw = row.flaw();
            if (row.written() != null && !text.spec().hidesColumns()) {
                return new TypedCell[] {TypedCell.of(TypedCell.Kind.TEXT, row.written())};
            }
            @Nullable TypedCell[] cells = new TypedCell[fields.size()];
            for (Flattener.Entry entry : row.entries()) {
                if (wanted.contains(entry.member().position)) {
                    if (cells[entry.member().position] != null) {
                        flaw = "column " + Values.show(entry.member().name)
                                + ": it is given twice, once by a key with dots";
                    }
                    cells[entry.member().position] = entry.cell();
                    if (entry.isObject()) {
                        flaw = "column " + Values.show(entry.member().name) + ": an object is not a single value";
                    }
                }
            }
            return cells;
        }

        @Override
        public @Nullable String flaw() {
            return flaw;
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
