package dev.loadstar.tools.init;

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
    StagedTable measure(DraftSource feed, Consumer<String> unnameable) {
        Table table = state.existing(TableNames.staging(feed.name)).orElseThrow();
        List<Field> fields = state.batchesOf(feed.name).iterator().next().fields();
        List<Field> staged =
                fields.stream().filter(field -> field.obstacle().isEmpty()).toList();
        List<Column> columns = Staging.dataColumns(table);
        List<StagedColumn> attributes = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            Row counts = numbers(
                    2,
                    Sql.of(
                            "select count({}), count(distinct {}) from {} a",
                            Sql.column("a", column.name()),
                            Sql.column("a", column.name()),
                            Sql.table(table.name())));
            reference(column.name(), staged.get(i).name(), fields)
                    .ifPresentOrElse(
                            name -> attributes.add(new StagedColumn(
                                    column.name(), name, column.type(), counts.number(0), counts.number(1))),
                            () -> unnameable.accept(column.name()));
        }
        return new StagedTable(
                feed, session.number(Sql.of("select count(*) from {}", Sql.table(table.name()))), attributes);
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
        Sql value = of("a", column);
        session.stream(
                Sql.of(
                        "select distinct {} from {} a where {} is not null order by 1 limit {}",
                        value,
                        table.table(),
                        value,
                        Sql.number(limit)),
                List.of(column.type()),
                row -> sink.accept(Objects.requireNonNull(row.values().get(0))));
    }

    long rowsAmong(StagedTable table, StagedColumn column, Collection<String> texts) {
        return session.number(Sql.of(
                "select count(*) from {} a where {} in ({})",
                table.table(),
                of("a", column),
                Sql.list(texts.stream()
                        .map(text -> session.literal(text, Type.TEXT))
                        .toList())));
    }

    /** Whether the column has other values, and all of them are of this length. */
    boolean isAllOfLength(StagedTable table, StagedColumn column, int length) {
        return column.distinct() > 1
                && session.number(Sql.of(
                                "select count(*) from {} a where length({}) <> {}",
                                table.table(),
                                of("a", column),
                                Sql.number(length)))
                        == 0;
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
        return session.number(Sql.of(
                "select count(*) from (select distinct {} from {} a where {}) b",
                Sql.list(columns.stream().map(column -> of("a", column)).toList()),
                table.table(),
                condition));
    }

    Overlap overlap(StagedTable from, StagedColumn column, StagedTable to, StagedColumn key) {
        Row row = numbers(
                2,
                Sql.of(
                        "select count(*), count(distinct {}) from {} a where {}",
                        of("a", column),
                        from.table(),
                        isAmong(of("a", column), of("b", key), key.type(), Sql.of("{} b", to.table()))));
        return new Overlap(row.number(0), row.number(1));
    }

    boolean meetAsText(StagedTable left, StagedColumn column, StagedTable right, StagedColumn other) {
        Dialect dialect = session.backend().dialect();
        return session.number(Sql.of(
                        "select count(*) from {} a where {}",
                        left.table(),
                        isAmong(
                                dialect.asText(of("a", column)),
                                dialect.asText(of("b", other)),
                                Type.TEXT,
                                Sql.of("{} b", right.table()))))
                > 0;
    }

    /** Staging has no index on its keys, and this is the form that every engine answers without one. */
    private Sql isAmong(Sql value, Sql key, Type type, Sql rows) {
        Dialect dialect = session.backend().dialect();
        return Sql.of(
                "{} in (select {} from {})",
                dialect.inListOperand(value, type),
                dialect.inListOperand(key, type),
                rows);
    }

    /** Whether an integer key leaves most of its range unused, so that hitting it is no accident. */
    boolean isSparse(StagedTable table, StagedColumn key) {
        Row range = numbers(2, Sql.of("select min({}), max({}) from {} a", of("a", key), of("a", key), table.table()));
        return (double) range.number(1) - range.number(0) > 4.0 * key.distinct();
    }

    /** The rows at the start of a chain of joins whose reference at its end has no match. */
    long orphans(List<Link> path, Link link) {
        Sql value = of("t" + path.size(), link.column());
        Sql matched = isAmong(
                value,
                of("b", link.key()),
                link.key().type(),
                Sql.of("{} b", link.to().table()));
        return along(path, link.from(), Sql.of("{} is not null", value)) - along(path, link.from(), matched);
    }

    /** The rows at the start of a chain of joins whose date at its end is one that no calendar grows to. */
    long outsideCalendar(List<Link> path, StagedTable last, StagedColumn date) {
        Function<Integer, Sql> start = year -> session.literal(
                date.type().equals(Type.DATE) ? LocalDate.of(year, 1, 1) : LocalDateTime.of(year, 1, 1, 0, 0),
                date.type());
        Sql value = of("t" + path.size(), date);
        return along(path, last, Sql.of("({} < {} or {} >= {})", value, start.apply(1900), value, start.apply(2101)));
    }

    private long along(List<Link> path, StagedTable last, Sql condition) {
        Sql rows = Sql.of("{} {} where {}", last.table(), Sql.name("t" + path.size()), condition);
        for (int i = path.size() - 1; i >= 0; i--) {
            Link link = path.get(i);
            rows = Sql.of(
                    "{} {} where {}",
                    link.from().table(),
                    Sql.name("t" + i),
                    isAmong(
                            of("t" + i, link.column()),
                            of("t" + (i + 1), link.key()),
                            link.key().type(),
                            rows));
        }
        return session.number(Sql.of("select count(*) from {}", rows));
    }

    /** Whether a year, a month and a day make a date of the calendar in every row. */
    boolean makeDates(StagedTable table, List<StagedColumn> parts) {
        boolean[] valid = {true};
        session.stream(
                Sql.of(
                        "select distinct {} from {} a",
                        Sql.list(parts.stream().map(part -> of("a", part)).toList()),
                        table.table()),
                Collections.nCopies(3, Type.INTEGER),
                row -> valid[0] &= row.number(0) >= 1900
                        && row.number(0) <= 2100
                        && row.number(1) >= 1
                        && row.number(1) <= 12
                        && row.number(2) >= 1
                        && row.number(2)
                                <= LocalDate.of((int) row.number(0), (int) row.number(1), 1)
                                        .lengthOfMonth());
        return valid[0];
    }

    /** Those of the columns that have one value, or only NULL, for each value of the key, and none without it. */
    List<StagedColumn> determined(StagedTable table, StagedColumn key, List<StagedColumn> columns) {
        List<StagedColumn> determined = new ArrayList<>();
        for (int start = 0; start < columns.size(); start += COLUMNS_PER_QUERY) {
            List<StagedColumn> some = columns.subList(start, Math.min(columns.size(), start + COLUMNS_PER_QUERY));
            List<Sql> breaches = new ArrayList<>();
            List<Sql> totals = new ArrayList<>();
            for (StagedColumn column : some) {
                Sql value = of("a", column);
                Sql name = Sql.name("c" + breaches.size());
                breaches.add(Sql.of(
                        "case when count({}) = 0 or ({} is not null and count({}) = count(*)"
                                + " and count(distinct {}) = 1) then 0 else 1 end as {}",
                        value,
                        of("a", key),
                        value,
                        value,
                        name));
                totals.add(Sql.of("max({})", name));
            }
            Row row = numbers(
                    some.size(),
                    Sql.of(
                            "select {} from (select {} from {} a group by {}) b",
                            Sql.list(totals),
                            Sql.list(breaches),
                            table.table(),
                            of("a", key)));
            IntStream.range(0, some.size())
                    .filter(i -> row.number(i) == 0)
                    .mapToObj(some::get)
                    .forEach(determined::add);
        }
        return determined;
    }

    private Row numbers(int count, Sql query) {
        return session.query(query, Collections.nCopies(count, Type.INTEGER)).get(0);
    }

    private static Sql of(String alias, StagedColumn column) {
        return Sql.column(alias, column.staged());
    }
}
