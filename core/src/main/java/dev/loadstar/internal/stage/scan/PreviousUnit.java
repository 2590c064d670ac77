package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Watermark;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.StagedUnit;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells a source what staging has of a unit, from its last batch, before the model is resolved. */
record PreviousUnit(SourceModel model, State state, SourceContext context, StagedBatch batch) {
    StagedUnit earlier() {
        List<Field> fields = new ArrayList<>(batch.fields());
        Optional<Incremental.Mark> mark = model.incremental().mark();
        List<String> typed = model.columns().stream()
                .filter(declared -> declared.type().isPresent())
                .map(declared -> declared.name().text())
                .toList();
        if (mark.isEmpty()) {
            return new StagedUnit(batch.unit(), fields, typed, false, Optional.empty());
        }
        Map<String, ReadFingerprint.ColumnRead> filled =
                ReadFingerprint.of(batch).columns();
        // A new column that held only NULL changed no row, so it is in the table and in no batch.
        state.stagingOf(model.name().text()).stream()
                .flatMap(table -> Staging.dataColumns(table).stream())
                .map(Column::name)
                .filter(name ->
                        !filled.containsKey(name) && batch.fields().stream().noneMatch(field -> isAlike(field, name)))
                .forEach(name -> fields.add(new Field(name, Optional.empty(), Optional.empty())));
        return new StagedUnit(
                batch.unit(), fields, typed, true, context.refresh() ? Optional.empty() : since(mark.get(), filled));
    }

    private Optional<WatermarkBound> since(Incremental.Mark mark, Map<String, ReadFingerprint.ColumnRead> filled) {
        String written = mark.column().text();
        Optional<Object> last = state.sourceOf(model.name().text()).mark();
        CellFormat cells = model.columns().stream()
                .filter(declared -> Names.loose(declared.name().text()).equals(Names.loose(written)))
                .map(declared -> declared.cells())
                .findFirst()
                .orElse(CellFormat.NONE);
        for (Map.Entry<String, ReadFingerprint.ColumnRead> entry : filled.entrySet()) {
            Column column = new Column(entry.getKey(), entry.getValue().type());
            int field = entry.getValue().field();
            if (isAlike(batch.fields().get(field), written)) {
                return Watermark.assuming(mark, column)
                        .flatMap(watermark ->
                                last.flatMap(value -> WatermarkValues.bound(watermark, context.timezone(), value)))
                        .map(bound -> new WatermarkBound(
                                new Mapping(column, Optional.of(field), cells, true, Optional.empty()), bound));
            }
        }
        return Optional.empty();
    }

    private static boolean isAlike(Field field, String name) {
        return Names.loose(field.name()).equals(Names.loose(name));
    }
}
