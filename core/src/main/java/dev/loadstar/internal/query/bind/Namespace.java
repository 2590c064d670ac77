package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.query.bind.NamedRows.Entry;
import dev.loadstar.internal.query.bind.NamedRows.Reach;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The columns that one {@code select} can name: those of its {@code from}, then those of the selects around it. */
final class Namespace {
    static final Namespace NONE = new Namespace(List.of(), Optional.empty());

    private final List<Entry> entries;
    private final Optional<Namespace> outer;

    /** Where each column was last named. */
    private final Map<Reference, Name> named = new HashMap<>();

    private Namespace(List<Entry> entries, Optional<Namespace> outer) {
        this.entries = entries;
        this.outer = outer;
    }

    /** The namespace of a select inside this one. */
    Namespace inner(List<Entry> columns) {
        return new Namespace(columns, Optional.of(this));
    }

    /** As in the model, a name that no column has exactly may differ from one in letter case and punctuation. */
    Optional<Entry> find(Name name) {
        String loose = Names.loose(name.name());
        return find(name, entry -> entry.spellings().contains(name.name()))
                .or(() -> find(name, entry -> !name.quoted() && entry.name().equalsIgnoreCase(name.name())))
                .or(() -> find(
                        name,
                        entry -> !loose.isEmpty()
                                && !name.name().startsWith("_")
                                && entry.reach() != Reach.HIDDEN
                                && Names.loose(entry.name()).equals(loose)));
    }

    private Optional<Entry> find(Name name, Predicate<Entry> matches) {
        List<Entry> reached = reachedBy(name.qualifier());
        List<Entry> found = Lists.filter(reached, matches);
        if (found.size() > 1) {
            List<String> choices = found.stream().map(Entry::dotted).distinct().toList();
            throw new ExpressionMistake(
                    name.offset(),
                    Values.show(name.dotted()) + " matches several columns. "
                            + (choices.size() == found.size()
                                    ? "Write " + String.join(" or ", choices) + "."
                                    : "Give them different names with 'as'."));
        }
        found.forEach(entry -> named.put(entry.column(), name));
        boolean hidesOuter = name.qualifier().isPresent() && !reached.isEmpty();
        return found.isEmpty() && !hidesOuter
                ? outer.flatMap(around -> around.find(name, matches))
                : found.stream().findFirst();
    }

    private List<Entry> reachedBy(Optional<String> table) {
        return Lists.filter(
                entries, entry -> table.map(entry.table()::equalsIgnoreCase).orElse(entry.reach() != Reach.QUALIFIED));
    }

    /** Takes the other names that would have done. */
    ExpressionMistake unknown(Name name, Collection<String> others) {
        List<Entry> reached = outwards()
                .flatMap(names -> names.reachedBy(name.qualifier()).stream())
                .toList();
        if (name.qualifier().isPresent() && reached.isEmpty()) {
            return unknownTable(name.qualifier().get(), name.offset());
        }
        List<String> valid = Stream.concat(
                        reached.stream()
                                .filter(entry -> entry.reach() != Reach.HIDDEN)
                                .map(Entry::name),
                        others.stream())
                .distinct()
                .toList();
        String subject =
                name.qualifier().map(table -> Values.show(table) + " has").orElse("There is");
        return new ExpressionMistake(
                name.offset(),
                subject + " no column " + Values.show(name.name()) + ". " + Names.suggest(name.name(), valid)
                        + (name.quoted() ? " A text goes in single quotes." : ""));
    }

    private ExpressionMistake unknownTable(String table, int offset) {
        List<String> tables = outwards()
                .flatMap(names -> names.entries.stream())
                .map(Entry::table)
                .filter(one -> !one.isEmpty())
                .distinct()
                .toList();
        return new ExpressionMistake(
                offset, "No table here is named " + Values.show(table) + ". " + Names.suggest(table, tables));
    }

    private Stream<Namespace> outwards() {
        return Stream.concat(Stream.of(this), outer.stream().flatMap(Namespace::outwards));
    }

    /** What a {@code *} stands for. */
    List<Entry> expand(QuerySyntax.Star star) {
        List<Entry> listed = Lists.filter(reachedBy(star.table()), entry -> entry.reach() != Reach.HIDDEN);
        if (listed.isEmpty()) {
            throw star.table()
                    .map(table -> unknownTable(table, star.offset()))
                    .orElseGet(() -> new ExpressionMistake(
                            star.offset(), "This '*' has no columns to stand for. Add a 'from'."));
        }
        listed.forEach(
                entry -> named.put(entry.column(), new Name(Optional.empty(), entry.dotted(), false, star.offset())));
        return listed;
    }

    /** The columns that break ties: all that are listed, then the hidden ones that the query has named. */
    List<Reference> ties() {
        return Stream.concat(
                        entries.stream().filter(entry -> entry.reach() != Reach.HIDDEN),
                        entries.stream().filter(entry -> named.containsKey(entry.column())))
                .map(Entry::column)
                .distinct()
                .toList();
    }

    Optional<Name> nameOf(Reference column) {
        return Optional.ofNullable(named.get(column));
    }

    /** Does work, and forgets where it named the columns that had been named before. */
    <T> T aside(Supplier<T> work) {
        Map<Reference, Name> before = new HashMap<>(named);
        T result = work.get();
        named.putAll(before);
        return result;
    }
}
