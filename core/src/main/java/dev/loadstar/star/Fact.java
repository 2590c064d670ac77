package dev.loadstar.star;

import dev.loadstar.sql.Table;
import java.util.List;

/** A table of events or measurements that point at members. */
public record Fact(
        Table table,
        Staging source,
        Pipeline pipeline,
        List<Lookup> lookups,
        List<Formula> columns,
        List<Check> checks) {}
