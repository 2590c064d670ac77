package dev.loadstar.internal.plan.history;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a dimension's history is defined now, against how it was when it was last published.
 *
 * @param before the columns that were tracked, by their present names, each with the fingerprint of its expression
 * @param now the same for the columns that are tracked now
 * @param hasNewInput whether its input is not the one that it was last loaded from
 * @param addedAfter the last batch that it was loaded from, if its input has only gained batches since
 * @param followsJoins whether it may hold joined values that its sources no longer give
 * @param keepsPast whether the log is kept, though staging still has the rows, because their joins may now give other values
 */
public record HistoryChange(
        Dimension.Minted dimension,
        Optional<Published> published,
        Map<String, String> before,
        Map<String, String> now,
        List<ColumnEdit> edits,
        boolean hasNewInput,
        Optional<Long> addedAfter,
        RuleChange ruleChange,
        boolean followsJoins,
        boolean keepsPast,
        TransformEdit transformEdit) {
    /** Compares what was published with {@code basis}, which the dimension would be made from now. */
    public static HistoryChange of(Dimension.Minted dimension, Basis basis, Star star, State state) {
        Optional<Published> published = published(dimension, state);
        if (published.isEmpty()) {
            return new HistoryChange(
                    dimension,
                    published,
                    Map.of(),
                    basis.tracked(),
                    List.of(),
                    false,
                    Optional.empty(),
                    RuleChange.NONE,
                    false,
                    false,
                    TransformEdit.NONE);
        }
        Basis old = published.get().basis();
        Table stored = state.existing(dimension.tableName()).orElseThrow();
        Map<String, String> renames = star.renames().getOrDefault(stored.name(), Map.of());
        TransformEdit transformEdit = TransformEdit.of(dimension, old, basis, state);
        boolean onlyEdited = transformEdit == TransformEdit.ALONE;
        boolean hasNewInput = !onlyEdited && !old.batches().equals(basis.batches());
        Map<String, String> before = new LinkedHashMap<>(old.tracked());
        List<ColumnEdit> edits = new ArrayList<>();
        basis.tracked().forEach((column, meaning) -> {
            String former = stored.columnNames().contains(column) ? column : renames.getOrDefault(column, column);
            Optional.ofNullable(before.remove(former)).ifPresent(was -> before.put(column, was));
            if (!column.equals(Tracking.IS_DELETED.name()) && (onlyEdited || !meaning.equals(before.get(column)))) {
                boolean added = !stored.columnNames().contains(former)
                        || !target(stored, former).equals(target(dimension.table(), column));
                Optional<Expression> earlier = dimension.columns().stream()
                        .filter(formula ->
                                hasNewInput && !added && formula.name().equals(column))
                        .findFirst()
                        .flatMap(formula -> ColumnEdit.earlier(formula, former, old, dimension.pipeline()));
                edits.add(new ColumnEdit(column, added, earlier));
            }
        });
        Optional<Long> addedAfter = old.batches().stream()
                .filter(batch -> !old.joined().contains(batch))
                .max(Long::compare)
                .filter(any -> basis.batches().containsAll(old.batches())
                        && basis.joined().equals(old.joined()));
        boolean followsJoins = basis.terms().orElseThrow().followsJoins();
        // A change of a joined row can make an old row fail a rule or lose its partner. Its version was true all the
        // same.
        boolean keepsPast = followsJoins
                && dimension.pipeline().input() instanceof Staging source
                && source.mode() != IncrementalMode.WATERMARK
                && old.batches().stream()
                        .allMatch(batch ->
                                old.joined().contains(batch) || basis.batches().contains(batch));
        return new HistoryChange(
                dimension,
                published,
                before,
                basis.tracked(),
                edits,
                hasNewInput,
                addedAfter,
                RuleChange.of(dimension, published.get(), basis),
                followsJoins,
                keepsPast,
                transformEdit);
    }

    /** The dimension that a role's column points at. */
    private static Optional<String> target(Table table, String column) {
        return table.references().stream()
                .filter(key -> key.column().equals(column))
                .map(Table.ForeignKey::table)
                .findFirst();
    }

    public static Optional<Published> published(Dimension dimension, State state) {
        return state.existing(dimension.tableName()).flatMap(shape -> state.publishedOf(shape.name()));
    }

    /** The input's columns that the earlier expressions of edited columns and rules read. */
    public List<Expression.Reference> earlierReferences() {
        return Stream.concat(
                        edits.stream().flatMap(edit -> edit.earlier().stream()), ruleChange.earlierRules().stream())
                .flatMap(old -> Expressions.references(old).stream())
                .toList();
    }

    /** The tracked columns that had values, and take them from a join. */
    List<String> joinedColumns() {
        Map<String, List<Formula>> formulas = new LinkedHashMap<>();
        dimension.columns().forEach(column -> formulas.put(column.name(), List.of(column)));
        dimension
                .lookups()
                .forEach(role -> formulas.put(
                        role.keyColumn(),
                        Lists.flatMap(Lookup.withEarlier(dimension.lookups(), List.of(role)), Lookup::formulas)));
        formulas.values()
                .removeIf(parts -> parts.stream()
                        .flatMap(formula -> Expressions.references(formula.value()).stream())
                        .allMatch(used -> used.relation().equals(Input.RELATION)
                                || Lookup.roleOf(used).isPresent()));
        return Lists.filter(
                formulas.keySet(), name -> followsJoins && before.containsKey(name) && now.containsKey(name));
    }

    /** Whether the rows in staging are enough to work out their versions again. */
    boolean isRepeatable() {
        return isRecomputed(dimension) && !followsJoins;
    }

    /** The columns that were tracked and still are. */
    List<String> compared() {
        return Lists.filter(now.keySet(), before::containsKey);
    }

    /** The columns that were tracked and no longer are. */
    List<String> untracked() {
        return Lists.filter(before.keySet(), column -> !now.containsKey(column));
    }

    /** Refuses to narrow the history unasked, and to date a change before what was already observed. */
    public void check(Request request) {
        LocalDateTime asOf = request.now();
        String table = dimension.tableName();
        if (!untracked().isEmpty()
                && !request.allowLoss()
                && published.filter(old -> old.rows() > 0).isPresent()) {
            throw Fault.MODEL.failure(
                    table + " no longer keeps the history of " + String.join(", ", untracked())
                            + ", so the earlier values would be discarded, and the versions that differ only in them.\nRestore `history`, or build with --allow-loss if this is meant.");
        }
        Optional<LocalDateTime> last =
                published.flatMap(old -> old.basis().asOf()).filter(asOf::isBefore);
        if (last.isEmpty() || request.rebuild() || !isDatedByBuilds(dimension)) {
            return;
        }
        String built = table + " was last built as of " + Values.format(last.get());
        if (!Redating.isDue(published, request)) {
            throw Fault.MODEL.failure(built + ", and its history cannot go back to " + Values.format(asOf)
                    + ".\nGive a later --as-of, or date each change by a column of the source with `latest`.");
        }
        if (!request.allowLoss()) {
            throw Fault.MODEL.failure(built
                    + ", which is ahead of the clock.\nIf that --as-of was mistyped, build once with --allow-loss."
                    + " Every version stays, and the changes that are dated in the future move to just before "
                    + Values.format(asOf) + "; only their wrong dates are lost.");
        }
    }

    public static boolean isDatedByBuilds(Dimension.Minted dimension) {
        Tracking tracking = dimension.tracking();
        return tracking.history().isPresent() && (!tracking.isDated() || tracking.marksDeletes());
    }

    /** Whether all that it ever observed is still in staging, so that its history is worked out from there each time. */
    public static boolean isRecomputed(Dimension.Minted dimension) {
        return dimension.tracking().isDated()
                && InputSql.mode(dimension.pipeline().input()) != IncrementalMode.WHOLE;
    }
}
