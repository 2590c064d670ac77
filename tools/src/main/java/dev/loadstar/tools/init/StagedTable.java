package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.tools.init.words.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A source as it was staged. */
record StagedTable(DraftSource source, long rows, List<StagedColumn> columns) {
    private static final int LONGEST_PREFIX = 4;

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

    /** The column's name without a short prefix that all of the table's columns have, as {@code l_} in {@code l_orderkey}. */
    String plainName(StagedColumn column) {
        String name = column.name();
        int end = name.indexOf('_') + 1;
        boolean shared = end > 1
                && end <= LONGEST_PREFIX
                && columns.size() > 1
                && columns.stream().allMatch(other -> other.staged().startsWith(name.substring(0, end)));
        return shared ? NameHints.legal(name.substring(end), "column", 58) : name;
    }

    /** Whether the column's name says that it identifies this table's rows. */
    boolean owns(StagedColumn column) {
        String name = plainName(column);
        String stem = NameHints.singular(NameHints.stem(name));
        boolean abbreviates = column.equals(columns.get(0))
                && isUnique(column)
                && stem.length() > 2
                && subject().startsWith(stem)
                && !NameHints.isEvent(stem)
                && !Words.of(subject()).contains("_");
        return NameHints.isIdentifier(name)
                && (name.matches("id|row_id|code|key|uuid")
                        || abbreviates
                        || NameHints.endsWith(NameKinds.thing(subject()), stem));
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

    String label(StagedColumn column) {
        return source.name + "." + column.staged();
    }

    String label(List<StagedColumn> some) {
        return some.size() == 1
                ? label(some.get(0))
                : source.name + " (" + String.join(", ", Lists.map(some, StagedColumn::staged)) + ")";
    }
}
