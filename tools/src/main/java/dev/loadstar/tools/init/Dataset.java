package dev.loadstar.tools.init;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A source as it was staged. */
record Dataset(Feed feed, long rows, List<Attribute> columns) {
    String subject() {
        return feed.subject;
    }

    Sql table() {
        return Sql.table(TableNames.staging(feed.name));
    }

    Optional<Attribute> column(String name) {
        return columns.stream()
                .filter(column -> Names.loose(column.staged()).equals(Names.loose(name)))
                .findFirst();
    }

    boolean isUnique(Attribute column) {
        return column.distinct() == rows;
    }

    /** Whether the column's name says that it identifies this table's rows. */
    boolean owns(Attribute column) {
        String name = column.name();
        return Words.isIdentifier(name)
                && (name.matches("id|row_id|code|key|uuid")
                        || Words.endsWith(subject(), Words.singular(Words.stem(name))));
    }

    /** The column that its database, its name or its place proposes as the key, whether or not it is one. */
    Optional<Attribute> identifier() {
        if (feed.listed.key().size() == 1) {
            return column(feed.listed.key().get(0));
        }
        List<Attribute> possible = columns.stream().filter(Attribute::canBeKey).toList();
        return possible.stream()
                .filter(this::owns)
                .min(Comparator.comparing(column -> !isUnique(column)))
                .or(() -> possible.stream()
                        .filter(column -> column.equals(columns.get(0)) && isUnique(column))
                        .findFirst());
    }

    String label(Attribute column) {
        return feed.name + "." + column.staged();
    }
}
