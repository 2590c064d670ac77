package dev.loadstar.tools.lineage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.query.Lineage;
import dev.loadstar.internal.query.Lineage.TableColumn;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The lineage of each column of a model's tables. That of a source, or of anything in {@code sql}, is not known. Not thread-safe. */
public final class Lineages {
    private final Map<String, Supplier<Optional<? extends Node>>> nodes = new HashMap<>();
    private final Map<String, Map<String, Lineage>> known = new HashMap<>();

    public Lineages(StagedModel staged, List<SavedQuery> queries) {
        staged.star().nodes().forEach(node -> nodes.put(node.tableName(), () -> Optional.of(node)));
        queries.forEach(query -> nodes.put(TableNames.mart(query.name().text()), () -> staged.typed(query)));
    }

    /** By column. A saved query goes by the name of its mart, whether or not it has one. */
    public Map<String, Lineage> of(String table) {
        if (!known.containsKey(table)) {
            known.put(table, node(table).map(this::columns).orElse(Map.of()));
        }
        return Maps.get(known, table);
    }

    /** By column, for any query over these tables. */
    public Map<String, Lineage> of(Select select) {
        return Lineage.of(select, this::made);
    }

    /** All the columns that a table's load reads, also those that only join, filter or group its rows. */
    public Set<TableColumn> readBy(String table) {
        Set<TableColumn> read = new LinkedHashSet<>();
        node(table).ifPresent(node -> {
            selectOf(node)
                    .map(Pruning::columnsUsed)
                    .orElse(Map.of())
                    .forEach((input, columns) -> columns.forEach(column -> read.add(new TableColumn(input, column))));
            if (node instanceof PipelineNode piped) {
                Pipeline rows = piped.pipeline();
                read.addAll(of(
                                piped,
                                Lists.concat(
                                        rows.key(),
                                        rows.rules(),
                                        rows.latest().stream().toList(),
                                        Lists.flatMap(rows.joins(), join -> Lists.concat(join.by(), join.keys()))))
                        .columns());
            }
        });
        return read;
    }

    private Optional<? extends Node> node(String table) {
        return nodes.getOrDefault(table, Optional::empty).get();
    }

    private static Optional<Select> selectOf(Node node) {
        if (node instanceof Staging staging) {
            return staging.transform().map(Transform::select);
        }
        return node instanceof Mart.Typed mart ? Optional.of(mart.query()) : Optional.empty();
    }

    private Map<String, Lineage> columns(Node node) {
        if (!(node instanceof PipelineNode piped)) {
            return selectOf(node).map(this::of).orElse(Map.of());
        }
        Map<String, Lineage> columns = new LinkedHashMap<>();
        piped.lookups().forEach(role -> columns.put(role.keyColumn(), of(piped, role.formulas())));
        List<Formula> formulas = piped instanceof Fact fact ? fact.columns() : ((Dimension.Minted) piped).columns();
        formulas.forEach(formula -> columns.put(formula.name(), of(piped, List.of(formula))));
        if (piped instanceof Dimension.Minted dimension) {
            dimension
                    .tracking()
                    .history()
                    .flatMap(Tracking.History::dated)
                    .ifPresent(moment -> List.of(Table.VALID_FROM, Table.VALID_TO)
                            .forEach(bound -> columns.put(bound.name(), of(piped, List.of(moment)))));
        }
        return columns;
    }

    private Lineage of(PipelineNode node, List<Formula> formulas) {
        return Lineage.merge(Lists.map(formulas, formula -> Lineage.of(formula.value(), column -> of(node, column))));
    }

    private Lineage of(PipelineNode node, Reference column) {
        if (column.relation().equals(Grouping.RELATION)) {
            Grouping groups = node.grouping().orElseThrow();
            return of(node, List.of(groups.values().get(groups.columns().indexOf(column))));
        }
        return tableOf(node, column.relation())
                .map(table -> new TableColumn(table, column.column()))
                .map(read -> Lineage.reading(read, made(read)))
                .orElse(Lineage.NONE);
    }

    /** The source or the earlier role's dimension that a node's expressions know by this name. Empty for rows in the model. */
    private static Optional<String> tableOf(PipelineNode node, String relation) {
        Map<String, String> tables = new HashMap<>();
        if (node.pipeline().input() instanceof Staging source) {
            tables.put(Input.RELATION, source.tableName());
        }
        node.pipeline()
                .joins()
                .forEach(join -> tables.put(join.relation(), join.source().tableName()));
        node.lookups()
                .forEach(role -> tables.put(
                        Lookup.relationOf(role.role()), role.dimension().tableName()));
        return Optional.ofNullable(tables.get(relation));
    }

    private Lineage made(TableColumn column) {
        return of(column.table()).getOrDefault(column.column(), Lineage.NONE);
    }
}
