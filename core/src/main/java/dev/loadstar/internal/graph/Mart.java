package dev.loadstar.internal.graph;

import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import java.util.List;

/** A saved query whose rows are published as a table. */
public sealed interface Mart extends Node {
    /** The model's tables that it is known to read. */
    List<String> reads();

    Sql select(Dialect dialect);

    @Override
    default List<Edge> edges() {
        return Edge.reading(reads());
    }

    /** The rows of a question or of a {@code select}. */
    record Typed(Table table, Select query, List<String> reads, boolean isQuestion) implements Mart {
        @Override
        public Sql select(Dialect dialect) {
            return SqlWriter.write(query, dialect);
        }
    }

    /** The rows of a query in the engine's own SQL, which may read anything. Only the engine knows its table's columns. */
    record Native(Table table, String text, List<String> reads) implements Mart {
        @Override
        public Sql select(Dialect dialect) {
            return Sql.of("select * from (\n{}\n) q", Sql.raw(text));
        }
    }
}
