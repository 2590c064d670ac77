package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A source as it was staged. */
record StagedTable(DraftSource source, long rows, List<StagedColumn> columns) {
    String subject() {
        return source.subject;
    }

    Sql table() {
        return Sql.table(TableNames.staging(source.name));
    }

    Optional<StagedColumn> column(String name) {
        return columns.stream()
                .filter(column -> Names.loose(column.staged()).equals(Names.loose(name)))
                .findFirst();
    }

    boolean isUnique(StagedColumn column) {
        return column.distinct() == rows;
    }

    /** Whether the column's name says that it identifies this table's rows. */
    boolean owns(StagedColumn column) {
        String name = column.name();
        return NameHints.isIdentifier(name)
                && (name.matches("id|row_id|code|key|uuid")
                        || NameHints.endsWith(subject(), NameHints.singular(NameHints.stem(name))));
    }

    /** The column that its database, its name or its place proposes as the key, whether or not it is one. */
    Optional<StagedColumn> identifier() {
        if (source.listed.key().size() == 1) {
            return column(source.listed.key().get(0));
        }
        List<StagedColumn> possible = Lists.filter(columns, StagedColumn::canBeKey);
        return possible.stream()
                .filter(this::owns)
                .min(Comparator.comparing(column -> !isUnique(column)))
                .or(() -> possible.stream()
                        .filter(column -> column.equals(columns.get(0)) && isUnique(column))
                        .findFirst());
    }

    /** The sign or code, such as $ or EUR, that the column's numbers were written with. */
    Optional<String> currency(StagedColumn column) {
        return Optional.ofNullable(source.units.get(column.reference())).filter(unit -> !unit.equals("%"));
    }

    /** Whether the column's numbers were written as 12%, and so are staged as 0.12. */
    boolean isPercentage(StagedColumn column) {
        return "%".equals(source.units.get(column.reference()));
    }

    String label(StagedColumn column) {
        return source.name + "." + column.staged();
    }
}
