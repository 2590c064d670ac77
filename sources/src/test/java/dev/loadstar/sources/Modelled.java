package dev.loadstar.sources;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a file with a model's options, and its columns by name. */
final class Modelled {
    private final Path project;
    private final String path;
    private List<String> declared = List.of();
    private List<String> nulls = List.of();
    private Optional<String> sheet = Optional.empty();
    private Optional<String> unnest = Optional.empty();
    private Optional<Integer> skip = Optional.empty();
    private Optional<Character> decimalMark = Optional.empty();
    private boolean rejects;
    private LayoutOptions framing = LayoutOptions.NONE;
    private boolean hides;

    Modelled(Path project, String path) {
        this.project = project;
        this.path = path;
    }

    Modelled declaring(String... names) {
        declared = List.of(names);
        return this;
    }

    Modelled nulls(String... spellings) {
        nulls = List.of(spellings);
        return this;
    }

    Modelled sheet(String name) {
        sheet = Optional.of(name);
        return this;
    }

    Modelled unnest(String name) {
        unnest = Optional.of(name);
        return this;
    }

    Modelled skip(int rows) {
        skip = Optional.of(rows);
        return this;
    }

    Modelled framed(LayoutOptions value) {
        framing = value;
        return this;
    }

    Modelled decimalComma() {
        decimalMark = Optional.of(',');
        return this;
    }

    Modelled rejecting(boolean hidesColumns) {
        rejects = true;
        hides = hidesColumns;
        return this;
    }

    private Source source() {
        ReadOptions options = new ReadOptions(
                Optional.empty(), Optional.empty(), Optional.empty(), skip, nulls, decimalMark, sheet, unnest, framing);
        return new BuiltInSources()
                .open(
                        new SourceSpec("things", new Origin.Local(path), options, declared, hides, rejects),
                        new SourceContext(project, ZoneOffset.UTC, false, Progress.SILENT))
                .orElseThrow();
    }

    List<Field> fields() {
        try (Source source = source()) {
            return source.describe(source.units(List.of()).get(0));
        }
    }

    /** Each field's name and type. */
    List<String> layout() {
        return fields().stream()
                .map(field ->
                        field.name() + " " + field.type().map(Type::toString).orElse("-"))
                .toList();
    }

    /** The rows and then the rejects, for columns given as a name, a type and perhaps a pattern; by default all. */
    List<String> rows(String... wanted) {
        try (Source source = source()) {
            Unit unit = source.units(List.of()).get(0);
            List<Field> fields = source.describe(unit);
            List<String> names = fields.stream().map(Field::name).toList();
            List<Mapping> mappings = new ArrayList<>();
            for (String column : wanted) {
                String[] parts = column.split(" ", 3);
                mappings.add(new Mapping(
                        new Column(parts[0], Type.parse(parts[1]).orElseThrow()),
                        Optional.of(names.indexOf(parts[0])),
                        Stream.of(parts).skip(2).findFirst()));
            }
            for (int i = 0; wanted.length == 0 && i < fields.size(); i++) {
                Column column = new Column("c" + i, fields.get(i).type().orElse(Type.TEXT));
                mappings.add(new Mapping(column, Optional.of(i), Optional.empty()));
            }
            try (Read read = source.open(unit, mappings, ReadMode.CAREFUL)) {
                List<String> rows = new ArrayList<>(Reading.drain(
                        read.rows(), mappings.stream().map(Mapping::column).toList()));
                read.rejects().ifPresent(bad -> rows.addAll(Reading.drain(bad, Read.REJECT_COLUMNS)));
                return rows;
            }
        }
    }

    String failure(Fault fault, String... wanted) {
        return Reading.message(fault, () -> rows(wanted));
    }
}
