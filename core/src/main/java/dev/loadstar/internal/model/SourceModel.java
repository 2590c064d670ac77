package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * An entry of {@code sources} or of {@code transforms}. Each is staged, and read by the same names.
 *
 * @param select a transform's, unless it could not be read
 */
public record SourceModel(
        Word name,
        Optional<SourceSpec> spec,
        Optional<QueryModel> query,
        Optional<SelectText> select,
        Optional<TableModel> table,
        List<Declared> columns,
        List<Word> excluded,
        List<Word> key,
        boolean mayShrink,
        Incremental incremental,
        List<CheckModel> checks) {
    /** Whether its rows are made from other staged tables, so that it has nothing to open. */
    public boolean isComputed() {
        return query.isPresent() || select.isPresent();
    }

    SourceModel lenient() {
        Optional<SourceSpec> rejecting = spec.map(strict -> new SourceSpec(
                strict.name(), strict.origin(), strict.options(), strict.declared(), strict.hidesColumns(), true));
        return new SourceModel(
                name, rejecting, query, select, table, columns, excluded, key, mayShrink, incremental, checks);
    }

    /** What the model says of one of the source's columns. */
    public record Declared(Word name, Optional<Type> type, CellFormat cells, boolean optional) {
        public Optional<String> format() {
            return cells.pattern();
        }
    }
}
