package dev.loadstar.internal.graph;

import dev.loadstar.internal.metric.CompiledQuestion;
import dev.loadstar.internal.model.QueryModel;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.sql.Table;
import java.util.List;

/** A saved query whose rows are published as a table. */
public sealed interface Mart {
    String PREFIX = "mart_";

    /** Its table's name. */
    String name();

    /** The answer to a question, with the model's shapes of the tables that it reads. */
    record Asked(Table table, CompiledQuestion question, List<Table> reads) implements Mart {
        @Override
        public String name() {
            return table.name();
        }
    }

    /** The rows of a query in the engine's own SQL, which may read anything. */
    record Written(String name, QueryModel sql) implements Mart {
        public String text(String backend) {
            return SingleQuery.of(sql.of().apply(backend).orElseThrow().text());
        }
    }
}
