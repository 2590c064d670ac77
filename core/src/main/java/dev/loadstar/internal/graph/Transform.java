package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How a transform's rows are made from other staged tables.
 *
 * @param select its columns are the table's {@linkplain Staging#values values}, and its order is their source order
 * @param where the place of its text, for messages
 */
public record Transform(Select select, String where, Derivation derivation) {
    /**
     * What some staged tables are made of, through any number of transforms.
     *
     * @param wordings the fingerprint of each transform's query as it is written, before variables are filled in
     * @param sources the sources at the start
     */
    public record Derivation(Set<String> wordings, Set<String> sources) {
        public static Derivation of(List<Staging> tables) {
            Set<String> wordings = new TreeSet<>();
            Set<String> sources = new TreeSet<>();
            for (Staging table : tables) {
                table.transform()
                        .map(Transform::derivation)
                        .ifPresentOrElse(
                                own -> {
                                    wordings.addAll(own.wordings);
                                    sources.addAll(own.sources);
                                },
                                () -> sources.add(table.name()));
            }
            return new Derivation(wordings, sources);
        }

        public Derivation through(SelectText query) {
            Set<String> all = new TreeSet<>(wordings);
            all.add(Fingerprint.of(query.wording()));
            return new Derivation(all, sources);
        }
    }

    /** Whether an input, as it is staged, has the columns that the select was typed over. */
    public boolean canRead(Table input) {
        return select.nodes()
                .filter(node -> node instanceof Rel.Scan scan && scan.table().equals(input.name()))
                .flatMap(node -> ((Rel.Scan) node).columns().stream())
                .allMatch(column -> input.columns().contains(new Column(column.column(), column.type())));
    }

    /** Fills its table with one batch. */
    public SqlStatement insert(Table table, long batch, Dialect dialect) {
        Select numbered = select.numbered(Input.reference(Table.ROW));
        Map<String, Expression> values =
                Maps.concat(numbered.columns(), Map.of(Table.BATCH.name(), Logic.number(batch)));
        Select stored = numbered.with(Maps.of(table.columnNames(), name -> Maps.get(values, name)));
        return SqlStatement.insert(table, SqlWriter.write(stored, dialect));
    }
}
