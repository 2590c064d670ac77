package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.source.Field;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The questions that a draft asks of the staged rows. */
final class DataProbe {
    /** How a column's rows and its distinct values fare against a key. */
    record Overlap(long rows, long values) {}

    private static final int COLUMNS_PER_QUERY = 100;

    private final Session session;
    private final State state;

    DataProbe(Session session) {
        this.session = session;
        state = new StateStore(session).read();
    }

    /** Leaves out the columns that no model can name, since another has the very same name. */
    StagedTable measure(DraftSource source, Consumer<String> unnameable) {
        Table table = state.existing(TableNames.staging(source.name)).orElseThrow();
        List<Field> fields = state.batchesOf(source.name).iterator().next().fields();
        List<Field> staged = Lists.filter(
                fields, field -> field.obstacle().isEmpty() && !source.excluded.contains(Names.loose(field.name())));
        List<Column> columns = Staging.dataColumns(table);
        List<StagedColumn> attributes = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            source.headings.put(column.name(), staged.get(i).name());
            Row counts = numbers(
                    2,
                    Sql.of("select count(a.{column}), count(distinct a.{column}) from {table} a")
                            .with("column", column)
                            .with("table", table));
            reference(column.name(), staged.get(i).name(), fields)
                    .ifPresentOrElse(
                            name -> attributes.add(new StagedColumn(
                                    column.name(), name, column.type(), counts.number(0), counts.number(1))),
                            () -> unnameable.accept(column.name()));
        }
        return new StagedTable(
                source, session.number(Sql.of("select count(*) from {}", Sql.table(table.name()))), attributes);
    }

    private static Optional<String> reference(String staged, String spelling, List<Field> fields) {
        String loose = Names.loose(staged);
        List<String> alike = fields.stream()
                .map(Field::name)
                .filter(name -> Names.loose(name).equals(loose))
                .toList();
        if (alike.isEmpty() || alike.equals(List.of(spelling))) {
            return Optional.of(staged);
        }
        return Collections.frequency(alike, spelling) == 1 ? Optional.of(spelling) : Optional.empty();
    }

    /** Streams the distinct values, or only the least so many. */
    void values(StagedTable table, StagedColumn column, long limit, Consumer<Object> sink) {
        Sql query = over(
                table,
                column,
                "select distinct {value} from {table} a where {value} is not null order by 1 limit {limit}");
        session.stream(
                query.with("limit", limit),
                List.of(column.type()),
                row -> sink.accept(Objects.requireNonNull(row.values().get(0))));
    }

    /** Streams some columns of all rows, in the order of their source. */
    void rows(StagedTable table, List<StagedColumn> columns, Consumer<Row> sink) {
        session.stream(
                Sql.of("select {} from {} a order by a._batch, a._row", Sql.list(all(columns)), table.table()),
                Lists.map(columns, StagedColumn::type),
                sink);
    }

    long rowsAmong(StagedTable table, StagedColumn column, Collection<String> texts) {
        List<Sql> literals = Lists.map(texts, text -> session.literal(text, Type.TEXT));
        return count(table, Sql.of("{} in ({})", of("a", column), Sql.list(literals)));
    }

    /** Whether the column has several values, all of this length, as a column of codes does. */
    boolean isAllOfLength(StagedTable table, StagedColumn column, int length) {
        return column.distinct() > 1
                && count(table, Sql.of("length({}) <> {}", of("a", column), Sql.number(length))) == 0;
    }

    boolean isKey(StagedTable table, List<StagedColumn> columns) {
        return columns.stream().allMatch(column -> column.present() == table.rows())
                && combinations(table, columns, Sql.of("1 = 1")) == table.rows();
    }

    /** Whether the rows that share a value of the column are the same throughout. */
    boolean identifies(StagedTable table, StagedColumn column) {
        return column.distinct() == column.present()
                || combinations(table, table.columns(), Sql.of("{} is not null", of("a", column))) == column.distinct();
    }

    private long combinations(StagedTable table, List<StagedColumn> columns, Sql condition) {
        return session.number(
                Sql.of("select count(*) from (select distinct {columns} from {table} a where {condition}) b")
                        .with("columns", all(columns))
                        .with("table", table.table())
                        .with("condition", condition));
    }

    Overlap overlap(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key) {
        Sql query = over(from, column, "select count(*), count(distinct {value}) from {table} a where {matches}")
                .with("matches", isAmong(of("a", column), of("b", key), key.type(), Sql.of("{} b", to.table())));
        Row row = numbers(2, query);
        return new Overlap(row.number(0), row.number(1));
    }

    /** Whether two columns have a value in common, when both are read as text. */
    boolean overlapAsText(StagedTable left, StagedColumn column, StagedTable right, StagedColumn other) {
        Dialect dialect = session.backend().dialect();
        Sql matches = isAmong(
                dialect.asText(of("a", column)),
                dialect.asText(of("b", other)),
                Type.TEXT,
                Sql.of("{} b", right.table()));
        return count(left, matches) > 0;
    }

    /** Staging has no index on its keys, and this is the form that every engine answers without one. */
    private Sql isAmong(Sql value, Sql key, Type type, Sql rows) {
        Dialect dialect = session.backend().dialect();
        return Sql.of("{value} in (select {key} from {rows})")
                .with("value", dialect.inListOperand(value, type))
                .with("key", dialect.inListOperand(key, type))
                .with("rows", rows);
    }

    /** Counts the values that would hit an integer key just as well if they were one less, so that their hitting it shows nothing. */
    long nearMisses(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key) {
        Sql less = Sql.of("(case when {value} > 0 then {value} - 1 end)").with("value", of("a", column));
        return session.number(over(from, column, "select count(distinct {value}) from {table} a where {matches}")
                .with("matches", isAmong(less, of("b", key), key.type(), Sql.of("{} b", to.table()))));
    }

    long rowsWith(StagedTable table, StagedColumn column, String comparison, long number) {
        return count(table, Sql.of("{} " + comparison + " {}", of("a", column), Sql.number(number)));
    }

    long rowsEqual(StagedTable table, StagedColumn left, StagedColumn right) {
        return count(table, Sql.of("{} = {}", of("a", left), of("a", right)));
    }

    /** Counts the rows that have a value in each of the columns. */
    long complete(StagedTable table, List<StagedColumn> columns) {
        return count(table, present("a", columns));
    }

    private static Sql present(String alias, List<StagedColumn> columns) {
        return Sql.join(" and ", Lists.map(columns, column -> Sql.of("{} is not null", of(alias, column))));
    }

    /** Counts the rows of the first table of a chain of joins that lead to a row whose {@code link} has no match. */
    long orphans(List<Link> path, Link link) {
        return along(path, link.from(), present("t" + path.size(), link.columns()))
                - along(Lists.concat(path, List.of(link)), link.to(), Sql.of("1 = 1"));
    }

    /** The same for rows that lead to a date outside the years that a calendar can grow to. */
    long outsideCalendar(List<Link> path, StagedTable last, StagedColumn date) {
        Function<Integer, Sql> start = year -> session.literal(
                date.type().equals(Type.DATE) ? LocalDate.of(year, 1, 1) : LocalDateTime.of(year, 1, 1, 0, 0),
                date.type());
        Sql outside = Sql.of("({date} < {first} or {date} >= {end})")
                .with("date", of("t" + path.size(), date))
                .with("first", start.apply(1900))
                .with("end", start.apply(2101));
        return along(path, last, outside);
    }

    /** Counts the rows of the first table of a chain of joins that lead to a row of the last that meets a condition. */
    private long along(List<Link> path, StagedTable last, Sql condition) {
        Sql rows = rowsOf(last, "t" + path.size(), condition);
        for (int i = path.size() - 1; i >= 0; i--) {
            rows = leadingTo(rows, "t" + (i + 1), path.get(i), "t" + i);
        }
        return session.number(Sql.of("select count(*) from {}", rows));
    }

    private Sql leadingTo(Sql targets, String target, Link link, String alias) {
        if (!link.isComposite()) {
            StagedColumn key = link.keys().get(0);
            return rowsOf(
                    link.from(),
                    alias,
                    isAmong(of(alias, link.columns().get(0)), of(target, key), key.type(), targets));
        }
        List<Sql> equalities = Lists.generate(
                link.keys().size(),
                i -> Sql.of(
                        "{} = {}",
                        of(alias, link.columns().get(i)),
                        of("k", link.keys().get(i))));
        return Sql.of("{table} {alias} join (select distinct {keys} from {targets}) k on {equalities}")
                .with("table", link.from().table())
                .with("alias", Sql.raw(alias))
                .with("keys", Lists.map(link.keys(), key -> of(target, key)))
                .with("targets", targets)
                .with("equalities", Sql.join(" and ", equalities));
    }

    /** Whether a year, a month and a day make a date of the calendar in every row. */
    boolean makeDates(StagedTable table, List<StagedColumn> parts) {
        boolean[] valid = {true};
        session.stream(
                Sql.of("select distinct {} from {} a", Sql.list(all(parts)), table.table()),
                Collections.nCopies(3, Type.INTEGER),
                row -> valid[0] &= isDate(row.number(0), row.number(1), row.number(2)));
        return valid[0];
    }

    private static boolean isDate(long year, long month, long day) {
        return year >= 1900
                && year <= 2100
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= YearMonth.of((int) year, (int) month).lengthOfMonth();
    }

    /** Those of the columns that have one value, or only NULL, for each value of the key, and none without it. */
    List<StagedColumn> determined(StagedTable table, StagedColumn key, List<StagedColumn> columns) {
        List<StagedColumn> determined = new ArrayList<>();
        for (int start = 0; start < columns.size(); start += COLUMNS_PER_QUERY) {
            List<StagedColumn> some = columns.subList(start, Math.min(columns.size(), start + COLUMNS_PER_QUERY));
            List<Sql> breaches = new ArrayList<>();
            List<Sql> totals = new ArrayList<>();
            for (StagedColumn column : some) {
                Sql name = Sql.name("c" + breaches.size());
                breaches.add(Sql.of("""
        case when count({value}) = 0
               or ({key} is not null and count({value}) = count(*) and count(distinct {value}) = 1)
             then 0 else 1 end as {name}""")
                        .with("value", of("a", column))
                        .with("key", of("a", key))
                        .with("name", name));
                totals.add(Sql.of("max({})", name));
            }
            Sql query = over(table, key, "select {totals} from (select {breaches} from {table} a group by {value}) b");
            Row row = numbers(some.size(), query.with("totals", totals).with("breaches", breaches));
            IntStream.range(0, some.size())
                    .filter(i -> row.number(i) == 0)
                    .mapToObj(some::get)
                    .forEach(determined::add);
        }
        return determined;
    }

    private long count(StagedTable table, Sql condition) {
        return session.number(Sql.of("select count(*) from {}", rowsOf(table, "a", condition)));
    }

    private static Sql rowsOf(StagedTable table, String alias, Sql condition) {
        return Sql.of("{table} {alias} where {condition}")
                .with("table", table.table())
                .with("alias", Sql.raw(alias))
                .with("condition", condition);
    }

    /** Fills the holes {@code table} and {@code value} of a query in which the table is called {@code a}. */
    private static Sql over(StagedTable table, StagedColumn column, String query) {
        return Sql.of(query).with("table", table.table()).with("value", of("a", column));
    }

    private static List<Sql> all(List<StagedColumn> columns) {
        return Lists.map(columns, column -> of("a", column));
    }

    private Row numbers(int count, Sql query) {
        return session.query(query, Collections.nCopies(count, Type.INTEGER)).get(0);
    }

    private static Sql of(String alias, StagedColumn column) {
        return Sql.column(alias, column.staged());
    }
}
