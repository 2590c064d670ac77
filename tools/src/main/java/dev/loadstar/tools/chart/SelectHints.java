package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.query.Lineage;
import dev.loadstar.internal.query.Lineage.TableColumn;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.query.QueryResult;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The hints of a saved {@code select}, read from its typed tree. */
final class SelectHints implements QueryHints {
    private final Select select;
    private final List<Expression> values;
    private final Set<String> calendars;

    /** The keys of the calendars and the clocks, in whichever table they stand. */
    private final Set<TableColumn> timeKeys = new HashSet<>();

    private final Map<Reference, TableColumn> stored = new HashMap<>();
    private final Map<Reference, Expression> definitions = new HashMap<>();

    /** The results of the grouping that gives the answer's rows, if one does. */
    private final Map<Reference, Aggregate> aggregates = new HashMap<>();

    /** The results of the windows and the subqueries over those groups. */
    private final Set<Reference> added = new HashSet<>();

    SelectHints(Select select, Collection<Table> tables) {
        this.select = select;
        values = List.copyOf(select.columns().values());
        calendars = SqlHints.calendars(tables);
        for (Table table : tables) {
            for (Table.ForeignKey key : Lists.filter(table.references(), key -> calendars.contains(key.table()))) {
                timeKeys.add(new TableColumn(table.name(), key.column()));
                timeKeys.add(new TableColumn(key.table(), key.key()));
            }
        }
        select.nodes().forEach(this::define);

        findGrouping(select.rows());
    }

    private void define(Rel node) {
        if (node instanceof Rel.Scan scan) {
            scan.columns().forEach(column -> stored.put(column, new TableColumn(scan.table(), column.column())));
        } else if (node instanceof Rel.Compute compute) {
            compute.values().forEach(this::alias);
        } else if (node instanceof Rel.Group group) {
            group.keys().forEach(this::alias);
        } else if (node instanceof Rel.Shared shared) {
            shared.columns().forEach(this::alias);
        }
    }

    private void alias(Reference column, Expression value) {
        if (!column.equals(value)) {
            definitions.put(column, value);
        }
    }

    private void findGrouping(Rel rows) {
        if (rows instanceof Rel.Group group) {
            aggregates.putAll(group.aggregates());
        } else if (rows instanceof Rel.Shared shared) {
            findGrouping(Maps.get(select.shared(), shared.name()));
        } else if (rows instanceof Rel.Apply apply) {
            apply.subqueries().forEach(subquery -> added.addAll(Rels.own(subquery)));
            findGrouping(apply.input());
        } else if (Rels.inputs(rows).size() == 1) {
            added.addAll(rows instanceof Rel.Window ? Rels.own(rows) : List.of());
            findGrouping(Rels.inputs(rows).get(0));
        }
    }

    /** What is aggregated is a metric. Where nothing is, the numeric columns at the end are. */
    List<ShownColumn> columns(QueryResult result) {
        List<ShownColumn> guessed = ShownColumn.guess(result);
        boolean grouped = !aggregates.isEmpty() && values.stream().anyMatch(this::isMeasured);
        List<ShownColumn> columns = new ArrayList<>();
        boolean atEnd = true;
        for (int i = values.size() - 1; i >= 0; i--) {
            Expression value = values.get(i);
            String name = guessed.get(i).name();
            boolean number = value.type().isNumber();
            boolean amount = number && (!ShownColumn.isLabel(name) || isAdditive(value));
            atEnd &= amount;
            boolean metric = grouped ? isMeasured(value) && (amount || !number) : atEnd;
            columns.add(
                    0,
                    new ShownColumn(
                            name, metric, number, guessed.get(i).ordered(), Optional.empty(), Optional.empty()));
        }
        return columns;
    }

    /** A calendar's column tells its period under any other name. */
    @Override
    public Optional<String> name(int column) {
        String own = List.copyOf(select.columns().keySet()).get(column);
        return copied(values.get(column))
                .filter(read -> isOfCalendar(column) && TimePart.named(own).isEmpty())
                .map(read -> timeKeys.contains(read) ? own + ".date" : read.column())
                .filter(name -> TimePart.named(name).isPresent());
    }

    @Override
    public boolean isOfCalendar(int column) {
        return copied(values.get(column))
                .filter(read -> calendars.contains(read.table()) || timeKeys.contains(read))
                .isPresent();
    }

    @Override
    public Zero zero(int column) {
        return isAdditive(values.get(column)) ? Zero.ALSO_FOR_NULL : Zero.NEVER;
    }

    @Override
    public boolean ranks(Timeline timeline, List<ShownColumn> columns, List<List<@Nullable Object>> rows) {
        boolean byMetric = select.order().keys().stream()
                .limit(1)
                .map(SortKey::value)
                .anyMatch(key -> (!aggregates.isEmpty() && isMeasured(key))
                        || IntStream.range(0, values.size())
                                .anyMatch(i -> columns.get(i).metric()
                                        && meaning(values.get(i)).equals(meaning(key))));
        return byMetric && (timeline.split().isEmpty() || select.nodes().anyMatch(Rel.Limit.class::isInstance));
    }

    @Override
    public Timeline.Completeness whole(Timeline timeline, int rows, boolean truncated) {
        List<Lineage> lineages = List.copyOf(Lineage.of(select).values());
        Set<TableColumn> axis =
                Lineage.merge(Lists.map(timeline.indexes(), lineages::get)).columns();
        boolean whole = !truncated && select.nodes().noneMatch(node -> mayCut(node, axis, timeline));
        return (first, last) -> whole;
    }

    /** Whether a node may take some periods' rows from between the others. A mart's own query may have. */
    private boolean mayCut(Rel node, Set<TableColumn> axis, Timeline timeline) {
        if (node instanceof Rel.Scan scan) {
            return TableNames.kindSuggestedBy(scan.table()).equals(Optional.of(Table.Kind.MART));
        }
        List<Expression> conditions =
                node instanceof Rel.Filter || node instanceof Rel.Join ? Rels.expressions(node) : List.of();
        return node instanceof Rel.Limit
                || Lists.flatMap(conditions, Logic::conjuncts).stream()
                        .filter(condition ->
                                !joinsCalendar(condition) && !(timeline.scale().isLinear() && isBound(condition)))
                        .flatMap(condition -> leaves(condition).stream())
                        .anyMatch(column ->
                                !stored.containsKey(column) || tellsTime(column) || axis.contains(stored.get(column)));
    }

    private boolean joinsCalendar(Expression condition) {
        return condition instanceof Call call
                && call.operator() == Operator.EQUAL
                && call.arguments().stream()
                        .allMatch(
                                side -> copied(side).filter(timeKeys::contains).isPresent())
                && call.arguments().stream()
                        .flatMap(side -> copied(side).stream())
                        .anyMatch(key -> calendars.contains(key.table()));
    }

    /** Whether a condition only sets where the axis starts or ends. */
    private boolean isBound(Expression condition) {
        if (!(condition instanceof Call call)
                || call.operator() == Operator.NOT_EQUAL
                || !EnumSet.range(Operator.EQUAL, Operator.GREATER_OR_EQUAL).contains(call.operator())) {
            return false;
        }
        List<Expression> varying = Lists.filter(
                call.arguments(), side -> !Expressions.references(side).isEmpty());
        return varying.size() == 1
                && copied(varying.get(0))
                        .filter(read -> varying.get(0).type().hasDate()
                                || read.column().matches("(.*_)?year(_month|_quarter)?"))
                        .isPresent();
    }

    private boolean tellsTime(Reference column) {
        TableColumn read = Maps.get(stored, column);
        return column.type().hasDate()
                || column.type().equals(Type.TIME)
                || calendars.contains(read.table())
                || timeKeys.contains(read)
                || TimePart.named(read.column()).isPresent();
    }

    /** A sum or a count; bare, or in functions that keep a zero. */
    private boolean isAdditive(Expression column) {
        Expression value = meaning(column);
        if (value instanceof Reference result && aggregates.containsKey(result)) {
            return aggregates.get(result).counts() || aggregates.get(result).kind() == Aggregate.Kind.SUM;
        }
        List<Expression> operands = Expressions.children(value);
        List<Expression> others = operands.stream().skip(1).toList();
        boolean keepsZero = value instanceof Call call
                ? switch (call.operator()) {
                    case ROUND, NEGATE, MULTIPLY, DIVIDE -> Rels.used(others).isEmpty();
                    case COALESCE -> others.stream().allMatch(SelectHints::isZero);
                    default -> false;
                }
                : value instanceof Expression.Cast && value.type().isNumber();
        return keepsZero && isAdditive(operands.get(0));
    }

    private static boolean isZero(Expression value) {
        return value instanceof Expression.Cast cast
                ? isZero(cast.operand())
                : value instanceof Expression.Literal literal
                        && literal.value() instanceof Number number
                        && number.doubleValue() == 0;
    }

    private boolean isMeasured(Expression value) {
        return leaves(value).stream().anyMatch(column -> aggregates.containsKey(column) || added.contains(column));
    }

    /** The table's column that a value is a plain copy of. */
    private Optional<TableColumn> copied(Expression value) {
        return meaning(value) instanceof Reference column ? Optional.ofNullable(stored.get(column)) : Optional.empty();
    }

    private Expression meaning(Expression value) {
        return value instanceof Reference column && definitions.containsKey(column)
                ? meaning(definitions.get(column))
                : value;
    }

    /** The columns behind a value that are not computed from their own row: those of tables, aggregates, windows and unions. */
    private List<Reference> leaves(Expression value) {
        List<Reference> reached = Lists.reach(
                Expressions.references(value),
                column -> Expressions.references(definitions.getOrDefault(column, column)));
        return Lists.filter(reached, column -> !definitions.containsKey(column));
    }
}
