package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Formula;
import java.util.List;
import java.util.Optional;

/** Loads a dimension with minted keys: members that it has are overwritten, new ones added, and none deleted. */
final class MemberSteps {
    private final Writer writer;
    private final Dimension.Minted dimension;
    private final Table table;
    private final RowPipeline rows;
    private final String members;
    private final List<String> columns;
    private final Sql sameMember;

    MemberSteps(Writer writer, Dimension.Minted dimension) {
        this.writer = writer;
        this.dimension = dimension;
        table = dimension.table();
        rows = new RowPipeline(writer, dimension.pipeline(), dimension.columns());
        members = writer.workTable("members");
        columns = dimension.columns().stream().map(Formula::name).toList();
        sameMember = Clauses.equal(Clauses.columns("d", table.naturalKey()), Clauses.columns("m", table.naturalKey()));
    }

    Optional<Suspects> suspects() {
        return rows.suspects(table.name());
    }

    /** Works out the members that the input gives now, and accounts for its rows. The table is not touched. */
    List<Step> gather() {
        Sql select = Sql.of(
                "select {}\nfrom {}\nwhere {}",
                Clauses.aliased(
                        dimension.columns().stream()
                                .map(column -> writer.stored(column.value()))
                                .toList(),
                        columns),
                rows.from(),
                rows.kept());
        Sql detail = writer.text("the key (" + String.join(", ", table.naturalKey()) + ") is NULL");
        Sql nullKeys = new RejectSql(writer, table.name())
                .rows("null_key", detail, dimension.pipeline().input(), rows.locatedInput(), rows.hasNullKey());
        return Clauses.concat(
                rows.prepare(),
                List.of(rows.repeats().orElseThrow().disagreements(table.name(), dimension.refusesDisagreement())),
                rows.repeats().orElseThrow().doubtTextLatest(table.name()),
                rows.sift(),
                List.of(new Step.IfNullKeys(
                        List.of(rows.nullKeys(table.name(), Optional.empty()), new Step.Reject(nullKeys, false)))),
                writer.createWork(members, select),
                List.of(
                        new Step.CountLoaded(Sql.of("select count(*) from {}", Sql.table(members))),
                        new Step.Balance()),
                rows.cleanUp());
    }

    /** Refuses a rebuild, or a new way to compute the key, if the table has members that were not gathered. */
    Step refuseLoss(boolean rekeyed) {
        Sql lost = lost();
        Sql key = Sql.list(Clauses.columns("d", table.naturalKey()));
        return new Step.Find(
                Sql.of("select count(*) {}", lost),
                table.name()
                        + (rekeyed
                                ? ": the natural key is computed differently now, so nothing gives"
                                : ": --rebuild would discard what its source no longer has:"),
                "member",
                Examples.of(
                        Sql.of("select {} {} order by {} limit {}", key, lost, key, Sql.number(Examples.MOST)),
                        dimension.naturalKey()),
                (rekeyed ? "Restore the key" : "Build without --rebuild")
                        + " to keep them, or add --allow-loss to let them go.",
                Optional.of(Fault.MODEL));
    }

    Step deleteLost() {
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
                "from {} d left join {} m on {} where {} <> {} and {} is null",
                Sql.table(table.name()),
                Sql.table(members),
                sameMember,
                Sql.column("d", dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN),
                Sql.column("m", table.naturalKey().get(0)));
    }

    /** Writes the gathered members. New ones get the keys after {@code highestKey}, in natural-key order. */
    List<Step> write(long highestKey) {
        Sql insert = Sql.of(
                """
                insert into {} ({})
                select {} + row_number() over (order by {}), {}
                from {} m left join {} d on {}
                where {} is null""",
                Sql.table(table.name()),
                Sql.names(table.columnNames()),
                Sql.number(highestKey),
                Sql.list(Clauses.columns("m", table.naturalKey())),
                Sql.list(Clauses.columns("m", columns)),
                Sql.table(members),
                Sql.table(table.name()),
                sameMember,
                Sql.column("d", dimension.keyColumn()));
        DimensionSql shared = new DimensionSql(writer, dimension);
        return Clauses.concat(
                List.of(shared.unknownMember()),
                overwrite(),
                List.of(new Step.Execute(insert), writer.dropWork(members)),
                writer.analyze(table.name()),
                shared.measure());
    }

    private List<Step> overwrite() {
        List<String> attributes = columns.stream()
                .filter(column -> !table.naturalKey().contains(column))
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
