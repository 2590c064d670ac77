package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.time.ZoneText;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Stages a {@link Relation} inside the warehouse. A value that is not already of its column's type is converted from its
 * text, and so is read as strictly as a file's cell.
 */
public final class QueryLoad {
    private static final String RESULT = "loadstar_result";
    private static final String TYPED = "loadstar_typed";
    private static final String INSTANTS = "loadstar_instants";
    private static final int MOST_SHOWN = 5;

    private final Session session;
    private final Dialect dialect;
    private final String source;
    private final Relation relation;
    private final ZoneId timezone;
    private final List<Mapping> mappings;
    private final List<Relation.Cell> cells;
    private final Optional<WatermarkBound> since;

    /** The hidden offset columns that the relation lacks, which are looked up in {@link StagedInstants}. */
    private final List<Integer> lackingOffsets;

    private final Optional<Sql> instants;

    /** Rows before {@code since} are left out. */
    public QueryLoad(
            Session session,
            String source,
            Relation relation,
            ZoneId timezone,
            List<Mapping> mappings,
            Optional<WatermarkBound> since) {
        this.session = session;
        this.source = source;
        this.relation = relation;
        this.timezone = timezone;
        this.mappings = mappings;
        this.since = since;
        dialect = session.backend().dialect();
        try {
            cells = relation.cells(
                    session,
                    Lists.map(
                            mappings,
                            mapping -> mapping.withColumn(
                                    new Column(mapping.column().name(), mapping.cellType()))));
            lackingOffsets = IntStream.range(0, mappings.size())
                    .filter(i ->
                            mappings.get(i).isOffset() && cells.get(i).offsets().isEmpty())
                    .boxed()
                    .toList();
            instants = lackingOffsets.isEmpty() ? Optional.empty() : StagedInstants.of(session, relation.inputs());
        } catch (StatementFailure e) {
            throw failure(e);
        }
    }

    /** Returns the number of rows. */
    public long into(String table, long batch) {
        List<Sql> typed = Lists.map(names(), name -> Sql.column("t", name));
        Sql insert = Sql.of("""
                insert into {table} ({names}, _batch, _row)
                {with}
                select {values}, {batch}, row_number() over (order by {order}) from {typed} t{where}""")
                .with("table", Sql.table(table))
                .with("names", Sql.names(names()))
                .with("with", typed())
                .with("values", typed)
                .with("batch", batch)
                .with("order", Lists.map(typed, value -> dialect.sorted(value, false)))
                .with("typed", Sql.name(TYPED))
                .with("where", since.map(this::atOrAfter).orElse(Sql.EMPTY));
        return reading(() -> session.execute(SqlStatement.insert(insert)));
    }

    /** Whether a staged batch has the very rows that a read would give, each as often. */
    public boolean matches(String table, StagedBatch batch) {
        Sql differing = Sql.of("""
                {with}
                select 1 from (select {names}, 1 as _side from {typed}
                               union all select {names}, -1 from {table} where _batch = {batch}) sides
                group by {names} having sum(_side) <> 0 limit 1""")
                .with("with", typed())
                .with("names", Sql.names(names()))
                .with("typed", Sql.name(TYPED))
                .with("table", Sql.table(table))
                .with("batch", batch.id());
        return reading(() ->
                session.number(Sql.of("select count(*) from {}", relation.from(session, since))) == batch.rows()
                        && session.query(differing, List.of(Type.INTEGER)).isEmpty());
    }

    /** A warning for each column of a staged batch with times that could be of either pass of a repeated hour. */
    public List<String> ambiguousTimes(String table, long batch) {
        List<String> ambiguousTimes = new ArrayList<>();
        for (Mapping mapping : mappings) {
            Column hidden = Offsets.columnOf(mapping.column().name());
            if (instants.isEmpty() || !lackingOffsets.contains(names().indexOf(hidden.name()))) {
                continue;
            }
            long rows = session.number(Sql.of("""
                    select count(*) from {table} t join ({instants}) o on o.moment = t.{time}
                    where o.kept is null and t.{offset} is null and t._batch = {batch}""")
                    .with("table", Sql.table(table))
                    .with("instants", instants.get())
                    .with("time", mapping.column())
                    .with("offset", hidden)
                    .with("batch", batch));
            if (rows > 0) {
                ambiguousTimes.add("Source '" + source + "': column "
                        + Values.show(mapping.column().name()) + " has "
                        + Counts.of(rows, "value")
                        + " of an hour that the clock repeats, and the tables that it reads have"
                        + " that time in both passes, so it goes by the clock. Select the hidden column beside it too, as "
                        + hidden.name() + ".");
            }
        }
        return ambiguousTimes;
    }

    /** A warning for each column that the model does not use, and that has values which are staged as NULL. */
    public List<String> warnings() {
        List<Integer> lenient = IntStream.range(0, mappings.size())
                .filter(i -> !mappings.get(i).used()
                        && !mappings.get(i).isOffset()
                        && mappings.get(i).field().isPresent()
                        && !typeOf(i).equals(Type.TEXT))
                .boxed()
                .toList();
        if (lenient.isEmpty()) {
            return List.of();
        }
        List<Sql> counts = Lists.map(lenient, i -> Sql.of("count(case when {} then 1 end)", isBad(i, Cast.Mode.KEY)));
        Sql search = Sql.of("{}\nselect {} from " + RESULT, result(lenient), Sql.list(counts));
        Row found = reading(() -> session.query(search, Collections.nCopies(counts.size(), Type.INTEGER)))
                .get(0);
        List<String> warnings = new ArrayList<>();
        for (int i = 0; i < lenient.size(); i++) {
            Column column = mappings.get(lenient.get(i)).column();
            if (found.number(i) > 0) {
                warnings.add("Source '" + source + "': column " + Values.show(column.name()) + " has "
                        + Counts.of(found.number(i), "value") + " that the type " + column.type()
                        + " cannot hold, staged as NULL since the model does not use the column."
                        + " Declare another type under `columns`, or name it under `exclude`.");
            }
        }
        return warnings;
    }

    /** Does work that reads the relation. If a value stops it, the failure names some such values. */
    private <T> T reading(Supplier<T> work) {
        try {
            try {
                return work.get();
            } catch (StatementFailure e) {
                if (e.kind() == SqlFailure.VALUE) {
                    session.rollback();
                    refuseBadValues();
                }
                throw e;
            }
        } catch (StatementFailure e) {
            throw failure(e);
        }
    }

    private LoadstarException failure(StatementFailure cause) {
        return cause.fault()
                .failure("Source '" + source + "': " + relation.subject() + " failed. " + cause.getMessage(), cause);
    }

    private List<String> names() {
        return Lists.map(mappings, mapping -> mapping.column().name());
    }

    private Type typeOf(int index) {
        return mappings.get(index).column().type();
    }

    private Sql atOrAfter(WatermarkBound start) {
        Column mark = start.mark().column();
        Object bound = mark.type().equals(Type.DATE) ? ((LocalDateTime) start.value()).toLocalDate() : start.value();
        return Relation.atOrAfter(Sql.column("t", mark.name()), session.literal(bound, mark.type()));
    }

    /** A WITH clause that ends in the rows as they are to be staged. */
    private Sql typed() {
        List<Integer> all = IntStream.range(0, mappings.size()).boxed().toList();
        List<Sql> values = Lists.map(all, i -> {
            Mapping mapping = mappings.get(i);
            Sql value = mapping.isOffset() ? offset(i) : value(i, mapping.used() ? Cast.Mode.STRICT : Cast.Mode.KEY);
            return Sql.of("{} as {}", value, Sql.name(mapping.column().name()));
        });
        List<Sql> clauses = new ArrayList<>(List.of(result(all)));
        List<Sql> from = new ArrayList<>(List.of(Sql.name(RESULT)));
        instants.ifPresent(query -> {
            clauses.add(dialect.computedOnce(Sql.name(INSTANTS), query));
            lackingOffsets.forEach(i -> from.add(Sql.of("left join {instants} {o} on {o}.moment = {time}")
                    .with("instants", Sql.name(INSTANTS))
                    .with("o", Sql.name("o" + i))
                    .with("time", timestampOf(i))));
        });
        clauses.add(dialect.computedOnce(
                Sql.name(TYPED), Sql.of("select {} from {}", Sql.list(values), Sql.join("\n", from))));
        return Sql.join(",\n", clauses);
    }

    /** A WITH clause that has each value of some columns either as it is stored or as text. */
    private Sql result(List<Integer> columns) {
        List<Sql> values = new ArrayList<>();
        for (int i : columns) {
            Relation.Cell cell = cells.get(i);
            values.add(Sql.of("{} as {}", cell.typed(), Sql.name("held" + i)));
            cell.offsets().ifPresent(offsets -> values.add(Sql.of("{} as {}", offsets, Sql.name("kept" + i))));
            Sql text = Sql.of("case when {} is null then {} end", cell.typed(), cell.text());
            values.add(Sql.of("{} as {}", text, Sql.name("text" + i)));
        }
        Sql select = Sql.of("select {} from {}", Sql.list(values), relation.from(session, since));
        return Sql.of("with {}", dialect.computedOnce(Sql.name(RESULT), select));
    }

    private Sql value(int index, Cast.Mode mode) {
        return Sql.of("coalesce({}, {})", Sql.column(RESULT, "held" + index), parsed(index, mode));
    }

    private Sql parsed(int index, Cast.Mode mode) {
        Type type = typeOf(index);
        Expression text = new Expression.Reference(RESULT, "text" + index, Type.TEXT);
        if (cells.get(index).instant() && !timezone.normalized().equals(ZoneOffset.UTC)) {
            Expression universal = universal(text);
            if (type.equals(Type.TIMESTAMP)) {
                text = universal;
            } else {
                Expression local = Casts.orInstant(new Cast(universal, Type.TIMESTAMP, Cast.Mode.TRY), timezone);
                text = new Expression.Call(
                        Operator.COALESCE, List.of(new Cast(local, Type.TEXT, Cast.Mode.STRICT), text), Type.TEXT);
            }
        }
        Cast cast = new Cast(text, type, mode);
        return dialect.render(
                type.equals(Type.TEXT) ? text : type.equals(Type.TIMESTAMP) ? Casts.orInstant(cast, timezone) : cast);
    }

    /** A value with an offset is never plainly a local timestamp, so it is always there as text. */
    private Sql offset(int index) {
        Expression text = new Expression.Reference(RESULT, "text" + index, Type.TEXT);
        Sql written = dialect.render(ZoneText.kept(cells.get(index).instant() ? universal(text) : text, timezone));
        if (cells.get(index).offsets().isPresent()) {
            return Sql.of("coalesce({}, {})", written, Sql.column(RESULT, "kept" + index));
        }
        return instants.isEmpty() ? written : Sql.of("coalesce({}, {})", written, Sql.column("o" + index, "kept"));
    }

    /** The timestamp whose offsets a hidden column takes. */
    private Sql timestampOf(int hidden) {
        int index = names().stream()
                .map(name -> Offsets.columnOf(name).name())
                .toList()
                .indexOf(names().get(hidden));
        return value(index, Cast.Mode.TRY);
    }

    private static Expression universal(Expression text) {
        return new Expression.Call(
                Operator.CONCATENATE, List.of(text, new Expression.Literal("Z", Type.TEXT)), Type.TEXT);
    }

    private Sql isBad(int index, Cast.Mode mode) {
        return Sql.of("{} is not null and {} is null", Sql.column(RESULT, "text" + index), parsed(index, mode));
    }

    private void refuseBadValues() {
        for (int i = 0; i < mappings.size(); i++) {
            if (!mappings.get(i).used() || mappings.get(i).isOffset()) {
                continue;
            }
            Sql search = Sql.of("{with}\nselect distinct {text} from {result} where {isBad} order by 1 limit {most}")
                    .with("with", result(List.of(i)))
                    .with("text", Sql.column(RESULT, "text" + i))
                    .with("result", Sql.name(RESULT))
                    .with("isBad", isBad(i, Cast.Mode.TRY))
                    .with("most", MOST_SHOWN);
            List<String> bad = Lists.map(
                    session.query(search, List.of(Type.TEXT)),
                    row -> Values.show(row.text(0).strip()));
            if (!bad.isEmpty()) {
                throw Fault.DATA.failure("Source '" + source + "': " + relation.subject() + " gives values in column "
                        + Values.show(mappings.get(i).column().name()) + " that are not of the type "
                        + typeOf(i)
                        + ", such as " + String.join(", ", bad) + ".\n" + relation.advice());
            }
        }
    }
}
