package dev.loadstar.tools.init.dashboard;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.metric.role.Roles;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A fact of the trial's star, and what its rows say about its columns. */
record BuiltFact(OpenWarehouse warehouse, FactModel model, Table table, long rows) {
    private static final Pattern HEADER = Pattern.compile(
            ".*(?:order|invoice|receipt|transaction|purchase|booking|shipment|ticket|bill|basket|cart|claim|sale|header"
                    + "|(?<![a-z])po)_?(?:id|key|code|no|nr|num|number|ref)?");
    private static final Pattern OF_HEADER =
            Pattern.compile("order|invoice|receipt|bill|grand|^(?:sub)?_?total|freight|shipping|delivery|postage");

    /** With fewer headers of several lines than this, equal amounts may be an accident. */
    private static final int CONVINCING_REPEATS = 5;

    /** On average, of one header. */
    private static final int MOST_LINES = 20;

    static BuiltFact of(OpenWarehouse warehouse, FactModel model) {
        Table table = warehouse.state().existing(TableNames.of(model)).orElseThrow();
        return new BuiltFact(
                warehouse,
                model,
                table,
                warehouse.state().publishedOf(table.name()).orElseThrow().rows());
    }

    String name() {
        return model.name().text();
    }

    /** Its columns that no join supplies. What a join supplies repeats on each row that it matches. */
    List<Column> ownColumns() {
        return model.columns().stream()
                .filter(column -> model.input().joins().stream()
                        .noneMatch(join ->
                                expression(column).startsWith(join.name().text() + ".")))
                .map(column -> table.column(column.name().text()))
                .toList();
    }

    /** Its numbers that are worth aggregating, the most telling first. */
    List<Measure> measures(BiFunction<String, String, SourceColumn> columns) {
        String source = model.input().from().map(Word::text).orElse(name());
        List<String> key = warehouse.model().sources().stream()
                .filter(one -> one.name().text().equals(source))
                .flatMap(one -> one.key().stream())
                .map(Word::text)
                .toList();
        List<String> lookups = model.roles().stream()
                .flatMap(role -> role.by().stream())
                .map(Word::text)
                .toList();
        List<Column> own = ownColumns();
        List<Measure> measures = new ArrayList<>();
        for (Definition definition : model.columns()) {
            Column column = table.column(definition.name().text());
            String from = expression(definition);
            SourceColumn origin = columns.apply(source, from.replace("\"", ""));
            if (own.contains(column) && !origin.inherited() && column.type().isNumber() && !lookups.contains(from)) {
                Measure.of(column, origin, () -> isWithinOne(column))
                        .filter(measure ->
                                measure.kind() != Measure.Kind.OTHER || !(key.contains(from) || looksLikeIds(column)))
                        .filter(measure -> distinct(column.name()) > 0)
                        .ifPresent(measures::add);
            }
        }
        List<Measure> sparse = Lists.filter(measures, measure -> isMostlyEmpty(measure.column()));
        measures.sort(Comparator.<Measure, Boolean>comparing(sparse::contains).thenComparing(Measure.MOST_TELLING));

        return measures;
    }

    private static String expression(Definition column) {
        return column.value().orElse(column.name()).text();
    }

    private boolean isWithinOne(Column column) {
        return number("select count(*) from {table} a where {value} > 1 or {value} < -1", column.name()) == 0;
    }

    /** Whole numbers that count up, as cheques do, or that are long and of one length, as accounts and 20240110 are. */
    private boolean looksLikeIds(Column column) {
        long present = present(column.name());
        if (!column.type().equals(Type.INTEGER) || present < CONVINCING_REPEATS) {
            return false;
        }
        long least = number("select min({value}) from {table} a", column.name());
        long greatest = number("select max({value}) from {table} a", column.name());
        boolean serial = least >= 0 && greatest - least < present * 3 / 2 && distinct(column.name()) == present;
        return serial
                || (least >= 10_000
                        && Long.toString(least).length()
                                == Long.toString(greatest).length());
    }

    private long present(String column) {
        return number("select count({value}) from {table} a", column);
    }

    private boolean isMostlyEmpty(String column) {
        return present(column) * 2 < rows;
    }

    long distinct(String column) {
        return number("select count(distinct {value}) from {table} a", column);
    }

    /** A currency column in which its rows differ: its own, or else one of a role, as an order's is for its lines. */
    Optional<String> mixedCurrency() {
        List<String> own = Lists.filter(table.columnNames(), Breakdown::isCurrency);
        // A fact that states its currency is not in that of its customer's country.
        boolean stated =
                own.stream().anyMatch(column -> column.matches("(?:currency|ccy).*") && !isMostlyEmpty(column));
        return Stream.concat(
                        own.stream().filter(column -> distinct(column) > 1).map(this::written),
                        stated ? Stream.empty() : table.references().stream().flatMap(this::mixedCurrencies))
                .findFirst();
    }

    private Stream<String> mixedCurrencies(Table.ForeignKey role) {
        Table dimension = warehouse.state().existing(role.table()).orElseThrow();
        Sql query = Sql.of("select count(distinct {value}) from {rows}").with("rows", membersOf(role));
        return dimension.columnNames().stream()
                .filter(column -> Breakdown.isCurrency(column)
                        && warehouse.session().number(query.with("value", Sql.column("d", column))) > 1)
                .map(column -> role.column().replaceFirst("_key$", ".") + column);
    }

    /** Its rows, each joined to its known member of a role, which is called {@code d}. */
    Sql membersOf(Table.ForeignKey role) {
        return Sql.of("{fact} f join {dimension} d on {pointer} = {key} where {key} > 0")
                .with("fact", table)
                .with("dimension", Sql.table(role.table()))
                .with("pointer", Sql.column("f", role.column()))
                .with("key", Sql.column("d", role.key()));
    }

    /** The columns that name an order or the like, of which its rows are the lines. */
    List<String> headers() {
        return identifiers()
                .filter(column -> isHeaderByName(column) && distinct(column) < rows)
                .toList();
    }

    /** The columns that act as a header under another name: each value is on a few rows, all of one moment. */
    List<String> unnamedHeaders() {
        return table.columns().stream()
                .filter(column -> column.type().hasDate())
                .limit(1)
                .flatMap(date -> identifiers()
                        .filter(column -> !isHeaderByName(column) && hasFewRowsEach(column) && decides(column, date)))
                .toList();
    }

    private Stream<String> identifiers() {
        return table.columns().stream()
                .filter(column ->
                        column.type().equals(Type.TEXT) || column.type().equals(Type.INTEGER))
                .map(Column::name);
    }

    private static boolean isHeaderByName(String column) {
        return HEADER.matcher(column).matches();
    }

    private boolean hasFewRowsEach(String column) {
        long values = distinct(column);
        return values < present(column) && values * MOST_LINES >= rows;
    }

    private boolean decides(String column, Column date) {
        Sql query = Sql.of("""
        select count(*) from (select 1 as n from {table} a where {value} is not null
          group by {value} having count(distinct {date}) > 1) b""")
                .with("table", table)
                .with("value", Sql.column("a", column))
                .with("date", Sql.column("a", date.name()));
        return warehouse.session().number(query) == 0;
    }

    /** Whether all lines of each header have the same value, as they do in an export that repeats an order's freight. */
    boolean repeats(Measure measure, String header) {
        boolean named =
                isHeaderByName(header) && OF_HEADER.matcher(measure.column()).find();
        if (measure.kind() == Measure.Kind.QUANTITY && !measure.column().matches("total.*|order_.*")) {
            return false;
        }
        Sql query = Sql.of("""
        select count(case when kinds > 1 then 1 end), count(case when nonzero > 1 then 1 end)
        from (select count(distinct {value}) as kinds, count(case when {value} <> 0 then 1 end) as nonzero
              from {table} a where {known} group by {header}) b""")
                .with("value", Sql.column("a", measure.column()))
                .with("table", table)
                .with("header", Sql.column("a", header))
                .with("known", isKnown(header));
        Row found = warehouse
                .session()
                .query(query, List.of(Type.INTEGER, Type.INTEGER))
                .get(0);
        long varying = found.number(0);
        long same = found.number(1) - varying;
        // A few mistyped lines do not make a header's amount the lines' own.
        return named
                ? same > varying * 20
                : varying == 0 && same >= CONVINCING_REPEATS && distinct(measure.column()) > 1;
    }

    /** Whether a header has the amount on one of its lines alone, as an export has an order's total on the first. */
    boolean standsOnce(Measure measure, String header) {
        // An entry of a journal often has one debit, which is that line's own.
        if (measure.kind() != Measure.Kind.AMOUNT || measure.column().matches(".*(?:debit|credit).*")) {
            return false;
        }
        Sql query = Sql.of("""
        select count(*), count(case when nonzero = 1 then 1 end), count(case when nonzero > 1 then 1 end)
        from (select count(case when {value} <> 0 then 1 end) as nonzero
              from {table} a where {known} group by {header} having count(*) > 1) b""")
                .with("value", Sql.column("a", measure.column()))
                .with("table", table)
                .with("header", Sql.column("a", header))
                .with("known", isKnown(header));
        Row found = warehouse
                .session()
                .query(query, List.of(Type.INTEGER, Type.INTEGER, Type.INTEGER))
                .get(0);
        long needed = OF_HEADER.matcher(measure.column()).find() ? 1 : CONVINCING_REPEATS;
        return found.number(2) == 0 && found.number(1) >= needed && found.number(1) * 2 > found.number(0);
    }

    private Sql isKnown(String header) {
        return Sql.of(isRole(header) ? "{} > 0" : "{} is not null", Sql.column("a", header));
    }

    /** Whether it is named for a header, such as an order, whatever its rows are. */
    boolean isNamedForHeader() {
        return isHeaderByName(name());
    }

    /** A column as its source has it: for a role's key, the columns that find the member. */
    String written(String column) {
        return model.roles().stream()
                .filter(role ->
                        column.equals(role.name().text() + "_key") && !role.by().isEmpty())
                .map(role -> String.join(" and ", Lists.map(role.by(), Word::text)))
                .findFirst()
                .orElse(column);
    }

    boolean isDay(String column) {
        Roles roles = new Roles(warehouse.model(), warehouse.state().shapes());
        return table.references().stream()
                .anyMatch(key ->
                        key.column().equals(column) && roles.dayOf(key.table()).isPresent());
    }

    boolean isRole(String column) {
        return table.references().stream().anyMatch(key -> key.column().equals(column));
    }

    private long number(String query, String column) {
        return warehouse.session().number(Sql.of(query).with("table", table).with("value", Sql.column("a", column)));
    }

    /** A column's name as an expression. */
    static String quoted(String column) {
        return column.matches("and|or|not|case|when|then|else|end|null|true|false|distinct")
                ? Sql.quote(column)
                : column;
    }
}
