package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Formula;
import dev.loadstar.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads a dimension with minted keys: members that it has are overwritten, and new ones added. */
final class MemberSteps {
    private final Writer writer;
    private final Dimension.Minted dimension;
    private final Table table;
    private final DimensionSql shared;
    private final RowPipeline rows;
    private final Lookups lookups;
    private final String members;
    private final Sql sameMember;

    MemberSteps(Writer writer, Dimension.Minted dimension) {
        this.writer = writer;
        this.dimension = dimension;
        table = dimension.table();
        shared = new DimensionSql(writer, dimension);
        rows = new RowPipeline(
                writer,
                table.name(),
                dimension.pipeline(),
                Clauses.concat(Lookups.formulas(dimension.lookups()), dimension.columns()));
        lookups = new Lookups(writer, table.name(), rows, dimension.lookups());
        members = writer.workTable("members");
        sameMember = shared.isMember("d", shared.naturalKey("m"));
    }

    Optional<Suspects> suspects() {
        return rows.suspects();
    }

    /**
     * Writes the members that the input gives now. New ones get the keys after {@code highestKey}, in natural-key order.
     *
     * @param deletesOthers whether the table's other members go
     */
    List<Step> load(long highestKey, boolean deletesOthers) {
        Map<String, Sql> columns = stored(dimension.columns());
        columns.putAll(lookups.keys());
        return Clauses.concat(
                rows.sift(true, repeats -> repeats.disagreements(table.name(), dimension.refusesDisagreement())),
                lookups.growCalendars(),
                List.of(lookups.claims()),
                gather(columns, lookups.loaded()),
                List.of(new Step.Fold(Clauses.folded(members), false)),
                lookups.accountForOrphans(),
                deletesOthers ? List.of(deleteLost()) : List.of(),
                List.of(shared.unknownMember()),
                overwrite(),
                List.of(mint(highestKey), writer.dropWork(members)),
                writer.analyze(table.name()),
                shared.measure(),
                lookups.park(),
                rows.cleanUp());
    }

    /** Refuses a rebuild, or a new way to compute the key, if the table has members that the input does not give. */
    List<Step> refuseLoss(boolean rekeyed) {
        Sql key = Sql.list(shared.naturalKey("d"));
        Step find = new Step.Find(
                Sql.of("select count(*) {}", lost()),
                table.name()
                        + (rekeyed
                                ? ": the natural key is computed differently now, so nothing gives"
                                : ": --rebuild would discard what its source no longer has:"),
                "member",
                Examples.of(
                        Sql.of(
                                "select {} {} order by {} limit {}",
                                key,
                                lost(),
                                Clauses.ascending(shared.naturalKey("d")),
                                Sql.number(Examples.MOST)),
                        dimension.naturalKey()),
                (rekeyed ? "Restore the key" : "Build without --rebuild")
                        + " to keep them, or add --allow-loss to let them go.",
                Optional.of(Fault.MODEL));
        List<Step> keys = gather(
                stored(dimension.key()),
                Sql.of("from {}\nwhere {}", rows.from(), rows.gates().passed()));
        return Clauses.concat(rows.prepare(), keys, List.of(find, writer.dropWork(members)), rows.cleanUp());
    }

    private Map<String, Sql> stored(List<Formula> formulas) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        formulas.forEach(column -> columns.put(column.name(), writer.stored(column.value())));
        return columns;
    }

    /** A junk dimension has no key to pick one row by, so its rows are folded here. */
    private List<Step> gather(Map<String, Sql> columns, Sql from) {
        return writer.createWork(
                members,
                dimension.junk()
                        ? Sql.of(
                                "select {}, count(*) as _copies\n{}\ngroup by {}",
                                Clauses.aliased(columns),
                                from,
                                Clauses.positions(columns.size()))
                        : Sql.of("select {}, 1 as _copies\n{}", Clauses.aliased(columns), from));
    }

    private Step deleteLost() {
        return new Step.Delete(
                table,
                Optional.of(Sql.of(
                        "{} in (select {} {})",
                        Sql.name(dimension.keyColumn()),
                        Sql.column("d", dimension.keyColumn()),
                        lost())));
    }

    private Sql lost() {
        return Sql.of(
                "from {} d left join {} m on {} where {} <> {} and m._copies is null",
                Sql.table(table.name()),
                Sql.table(members),
                sameMember,
                Sql.column("d", dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN));
    }

    private Step mint(long highestKey) {
        List<String> columns = table.columnNames().subList(1, table.columns().size());
        return new Step.Execute(Sql.of(
                """
                insert into {} ({})
                select {} + row_number() over (order by {}), {}
                from {} m left join {} d on {}
                where {} is null""",
                Sql.table(table.name()),
                Sql.names(table.columnNames()),
                Sql.number(highestKey),
                Clauses.ascending(shared.naturalKey("m")),
                Sql.list(Clauses.columns("m", columns)),
                Sql.table(members),
                Sql.table(table.name()),
                sameMember,
                Sql.column("d", dimension.keyColumn())));
    }

    private List<Step> overwrite() {
        List<String> attributes = table.columns().stream()
                .skip(1)
                .filter(column -> !dimension.naturalKey().contains(column))
                .map(Column::name)
                .toList();
        if (attributes.isEmpty()) {
            return List.of();
        }
        List<Sql> incoming = Clauses.columns("m", attributes);
        return List.of(new Step.Execute(Sql.of(
                "update {} as d set {}\nfrom {} m\nwhere {} and {}",
                Sql.table(table.name()),
                Sql.list(Clauses.pairs(
                        "{} = {}", attributes.stream().map(Sql::name).toList(), incoming)),
                Sql.table(members),
                sameMember,
                Clauses.any(Clauses.pairs("{} is distinct from {}", Clauses.columns("d", attributes), incoming)))));
    }
}
