package dev.loadstar.sources.document;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.duckdb.SortedRows;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The staged cells of flattened documents, sorted by value like a database's rows. The sort keeps only text, so an
 * extra column holds a letter for each cell (typed value or text), followed by the row's problem if it has one.
 */
final class SortedDocuments implements RawTable, AutoCloseable {
    private static final char VALUE = 'v';
    private static final char TEXT = 't';
    private static final Mapping NOTES =
            new Mapping(new Column("notes", Type.TEXT), Optional.empty(), Optional.empty());

    private final List<Mapping> mappings;
    private final List<Field> fields;
    private final SortedRows rows;

    /** Each mapping has a field among {@code described}, which the table may lack. */
    SortedDocuments(SourceSpec spec, List<Mapping> mappings, List<Field> described, JsonTable table) {
        this.mappings = mappings;
        fields = Lists.map(mappings, mapping -> described.get(mapping.field().orElseThrow()));
        rows = new SortedRows(
                spec,
                Stream.concat(mappings.stream(), Stream.of(NOTES)).toList(),
                Stream.concat(fields.stream(), Stream.of(Field.of("notes", Type.TEXT)))
                        .toList());
        try {
            fill(table, new NullSpellings(spec.options().nulls()));
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    private void fill(JsonTable table, NullSpellings nulls) {
        Map<DocumentFields.Identity, Integer> found = DocumentFields.positions(table);
        List<Integer> positions = Lists.map(fields, field -> found.getOrDefault(DocumentFields.Identity.of(field), -1));
        try (Records records = table.records(Set.copyOf(Lists.filter(positions, position -> position >= 0)))) {
            for (@Nullable String[] cells = records.next(); cells != null; cells = records.next()) {
                @Nullable String[] row = new String[positions.size() + 1];
                StringBuilder notes = new StringBuilder();
                for (int i = 0; i < positions.size(); i++) {
                    int position = positions.get(i);
                    boolean present = position >= 0 && cells.length == found.size();
                    String cell = present ? cells[position] : null;
                    String value = cell == null || nulls.has(cell, Type.TEXT)
                            ? null
                            : records.value(position, mappings.get(i).cellType());
                    row[i] = value == null ? cell : value;
                    notes.append(value == null ? TEXT : VALUE);
                }
                row[positions.size()] = notes + Objects.toString(records.problem(), "");
                rows.add(row);
            }
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean hasTypedCells() {
        return true;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Records sorted = rows.records(wanted);
        int width = fields.size();
        return new Records() {
            private @Nullable String[] cells = new String[0];
            private String notes = "";

            @Override
            public @Nullable String @Nullable [] next() {
                @Nullable String[] row = sorted.next();
                if (row == null) {
                    return null;
                }
                cells = Arrays.copyOf(row, width);
                notes = Objects.requireNonNull(row[width]);
                return cells;
            }

            @Override
            public @Nullable String value(int field, Type type) {
                return notes.charAt(field) == VALUE ? cells[field] : null;
            }

            @Override
            public @Nullable String problem() {
                return notes.length() > width ? notes.substring(width) : null;
            }

            @Override
            public void close() {
                sorted.close();
            }
        };
    }

    @Override
    public void close() {
        rows.close();
    }
}
