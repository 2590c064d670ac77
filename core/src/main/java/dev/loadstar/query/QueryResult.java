package dev.loadstar.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole result, for queries that are known to be small. */
public record QueryResult(List<String> columns, List<List<@Nullable Object>> rows) {}
