package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.model.Missing;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Fact;
import dev.loadstar.star.Input;
import dev.loadstar.star.Lookup;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Loads an emptied fact with one INSERT. Orphans are looked for only if the row equation then shows rows missing. */
final class FactSteps {
    private final Writer writer;
    private final Fact fact;
    private final Table table;
    private final RowPipeline rows;
    private final RejectSql rejects;
    private final List<LookupSql> lookups;
    private final Sql joins;
    private final Sql loaded;

    FactSteps(Writer writer, Fact fact) {
        this.writer = writer;
        this.fact = fact;
        table = fact.table();
        rows = new RowPipeline(
                writer,
                fact.pipeline(),
                Clauses.concat(
                        fact.lookups().stream()
                                .flatMap(lookup -> lookup.by().stream())
                                .toList(),
                        fact.columns()));
        rejects = new RejectSql(writer, table.name());
        lookups = IntStream.range(0, fact.lookups().size())
                .mapToObj(i -> new LookupSql(writer, rows, fact.lookups().get(i), "d" + (i + 1)))
                .toList();
        joins = joinsOf(lookups);
        loaded = keptBy(lookups.stream()
                .filter(role -> role.lookup().missing() != Missing.UNKNOWN)
                .toList());
    }

    private static Sql joinsOf(List<LookupSql> roles) {
        return Sql.join("", roles.stream().map(LookupSql::join).toList());
    }

    /** Whether a row stays, and is an orphan in none of some roles. */
    private Sql keptBy(List<LookupSql> roles) {
        // As ANDs of ORs, this filter costs a column store more than the joins and the insert together.
        List<Sql> orphaned = roles.stream()
                .map(role -> Sql.of("when {} then {}", role.isOrphan(), writer.literal(false, Type.BOOLEAN)))
                .toList();
        return orphaned.isEmpty()
                ? rows.kept()
                : Sql.of(
                        "{}\n  and case {} else {} end",
                        rows.kept(),
                        Sql.join("\n  ", orphaned),
                        writer.literal(true, Type.BOOLEAN));
    }

    /** A row that another role rejects is no reason for a calendar to grow. */
    private List<Step> growCalendars() {
        return lookups.stream()
                .flatMap(role -> role.growCalendar(joinsOf(beforeCalendars()), keptBy(beforeCalendars())).stream())
                .toList();
    }

    private List<LookupSql> beforeCalendars() {
        return with(Missing.REJECT).stream()
                .filter(role -> !role.growsCalendar())
                .toList();
    }

    Optional<Suspects> suspects() {
        return rows.suspects(table.name());
    }

    List<Step> load() {
        List<Sql> values = Clauses.concat(
                lookups.stream().map(LookupSql::key).toList(),
                writer.values(fact.columns()),
                List.of(writer.render(Input.reference(Table.BATCH)), writer.literal(writer.run(), Type.INTEGER)));
        Sql select = Sql.of(
                "select {}\nfrom {}{}\nwhere {}",
                Clauses.aliased(values, table.columnNames()),
                rows.from(),
                joins,
                loaded);
        return Clauses.concat(
                rows.prepare(),
                rows.repeats().map(repeats -> repeats.conflicts(table.name())).stream()
                        .toList(),
                rows.repeats()
                        .map(repeats -> repeats.doubtTextLatest(table.name()))
                        .orElse(List.of()),
                rows.sift(),
                rows
                        .repeats()
                        .map(repeats ->
                                new Step.IfNullKeys(List.of(rows.nullKeys(table.name(), Optional.of(Fault.DATA)))))
                        .stream()
                        .toList(),
                growCalendars(),
                List.of(new Step.Append(table, select), new Step.IfUnaccounted(orphans()), new Step.Balance()),
                new CheckSteps(writer, table).uniqueKeys(),
                List.of(measure()),
                with(Missing.UNKNOWN).stream()
                        .map(role -> new Step.Park(
                                role.lookup().role(), rejects.parked(role.lookup(), role.orphanKeys(joins, loaded))))
                        .toList(),
                rows.cleanUp());
    }

    /** Tests the fact's key and each of its lookups, and loads nothing. */
    List<Step> claims() {
        return Clauses.concat(
                rows.prepare(),
                rows.repeats()
                        .map(repeats -> List.of(
                                rows.nullKeys(table.name(), Optional.of(Fault.DATA)), repeats.conflicts(table.name())))
                        .orElse(List.of()),
                growCalendars(),
                lookups.stream().map(this::refuseOrphans).toList(),
                rows.cleanUp());
    }

    private Step refuseOrphans(LookupSql role) {
        return role.refuseOrphans(table.name(), joins, keptBy(role.growsCalendar() ? beforeCalendars() : List.of()));
    }

    private List<Step> orphans() {
        List<Step> steps = new ArrayList<>();
        with(Missing.FAIL).forEach(role -> steps.add(refuseOrphans(role)));
        List<LookupSql> rejecting = with(Missing.REJECT).stream()
                .sorted(Comparator.comparing(LookupSql::growsCalendar))
                .toList();
        if (!rejecting.isEmpty()) {
            Sql detail = Sql.of(
                    "case {} end",
                    Sql.join(
                            " ",
                            rejecting.stream()
                                    .map(role -> Sql.of(
                                            "when {} then {}", role.isOrphan(), rejects.orphanDetail(role.lookup())))
                                    .toList()));
            Sql orphaned = Sql.of(
                    "{} and {}",
                    rows.kept(),
                    Clauses.any(rejecting.stream().map(LookupSql::isOrphan).toList()));
            steps.add(new Step.Reject(
                    rejects.rows("orphan", detail, fact.source(), Sql.of("{}{}", rows.locatedFrom(), joins), orphaned),
                    true));
        }
        return steps;
    }

    /** One scan gives the size, the unknowns and, where the engine does not, the proof that every key has a member. */
    private Step measure() {
        List<Sql> keys = Clauses.columns(
                Input.RELATION, fact.lookups().stream().map(Lookup::keyColumn).toList());
        List<Sql> members = fact.lookups().stream()
                .map(lookup -> Sql.of(
                        "select {} from {} d",
                        Sql.column("d", lookup.dimension().keyColumn()),
                        Sql.table(lookup.dimension().table().name())))
                .toList();
        Sql stray = Clauses.any(
                writer.capabilities().provesReferences() ? List.of() : Clauses.pairs("{} not in ({})", keys, members));
        List<Sql> counted = Clauses.concat(List.of(stray), Clauses.each("{} = " + Dimension.UNKNOWN, keys));
        Sql query = Sql.of(
                "select count(*), {} from {}",
                Sql.list(Clauses.each("count(case when {} then 1 end)", counted)),
                InputSql.plain(table));
        return new Step.MeasureFact(
                query, fact.lookups().stream().map(Lookup::role).toList());
    }

    private List<LookupSql> with(Missing policy) {
        return lookups.stream()
                .filter(role -> role.lookup().missing() == policy)
                .toList();
    }
}
