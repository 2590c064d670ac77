package dev.loadstar.tools.init.dashboard;

import dev.loadstar.model.MetricFormat;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A fact's numeric column that is worth aggregating.
 *
 * @param format its metric's
 */
record Measure(String column, Kind kind, String format) {
    /** The most telling first. */
    enum Kind {
        AMOUNT,
        QUANTITY,
        /** A number of which the name says nothing. */
        OTHER,
        PRICE,
        /** A rate, a rating or a duration. */
        LEVEL;

        boolean isSummed() {
            return compareTo(PRICE) < 0;
        }
    }

    // Names may be run together, as `unitprice` is. So only the short words have to stand alone.
    private static final Pattern LABEL = Pattern.compile(
            "(?:(?<!pa|b|pyram|liqu|ac|cov)id|key|code|number|flag|status|type|version|latitude|longitude|index|rank)$"
                    + "|^(?:id|is|has)_|^(?:flight|line|class|pclass|level|priority|floor|parent|source)$"
                    + "|(?:^|_)(?:no|nr|num|sk|pk|fk|sku|ref|cik|seq|sequence|lat|lon|lng|long|x|y|via|by|to|category|mode|zone)$"
                    + "|(?:^|_)(?:zip|zipcode|postal|postcode|phone)(?:_|$)");
    private static final Pattern MOMENT = Pattern.compile(
            "(?:year|quarter|month|weekday|date|timestamp)$|(?:^|_)(?:yr|week|day|hour|minute|second|founded|born|at|ts)$"
                    + "|(?:^|_)(?:dep|arr|departure|arrival|start|end)_time$|^time$");
    private static final Pattern STOCK =
            Pattern.compile("balance|saldo|(?:^|_)bal$|on_?hand|in_?stock|cumulative|running|ytd");
    private static final Pattern RATE = Pattern.compile("(?:^|_)(?:e?cp[acilmv]|ctr|cvr|roas|roi|aov|arpu)$");

    /** A slash alone does not divide: "Profit / loss" is an amount. */
    private static final Pattern PER = Pattern.compile(
            "(?i)(?<!\\bw)/ *(?:all )?(?:conv|conversion|click|impr|impression|lead|install|cost|unit|item|order|user"
                    + "|share|hour|hr|day|kg|lb|km|mile|sq ?ft)s?\\b");

    private static final Pattern SHARE = Pattern.compile("percent|pct|(?:^|_)(?:ratio|share)$");
    private static final Pattern FRACTION = Pattern.compile("discount|margin|rate$|probability");
    private static final Pattern SUMMED = Pattern.compile("total|amount|amt$|extended|(?:^|_)(?:sum|count)(?:_|$)");
    private static final Pattern PRICE =
            Pattern.compile("price|unit_?cost|msrp|^(?:adj_)?(?:open|high|low|close)$|(?:^|_)(?:bid|ask)$");
    private static final Pattern LEVEL = Pattern.compile(
            "rate$|rating|score|average|median|delay|duration|latency|temperature|humidity|pressure|speed|length|height"
                    + "|width|depth|_time$|(?:^|_)(?:avg|mean|min|max|per|age|size|temp|stars|grade|rate|bmi)(?:_|$)");
    private static final Pattern QUANTITY = Pattern.compile(
            "quantity|qty|(?:^|_)(?:units|count|items|volume|pieces|clicks|impressions)(?:_|$)|^(?:num|number)_");
    private static final Pattern SURCHARGE =
            Pattern.compile("freight|shipping|tax(?!i|able)|surcharge|discount|(?<![a-z])(?:tip|toll|vat)");
    private static final Pattern MAIN =
            Pattern.compile("revenue|sales|^(?:(?:line|grand|net)_?)?(?:total|amount)|_total$");

    static final Comparator<Measure> MOST_TELLING = Comparator.comparing(Measure::kind)
            .thenComparing(measure -> !MAIN.matcher(measure.column()).find());

    /**
     * Empty for an id, a code, a year, a coordinate or a balance.
     *
     * @param withinOne whether no value lies beyond -1 and 1
     */
    static Optional<Measure> of(Column column, SourceColumn origin, BooleanSupplier withinOne) {
        String name = column.name();
        Optional<String> written = origin.unit().map(Measure::formatOf);
        Predicate<Pattern> says = pattern -> pattern.matcher(name).find();
        boolean whole = column.type().equals(Type.INTEGER);
        boolean label = says.test(LABEL)
                || (whole && name.matches("column_?\\d+|account|acct|check|cheque"))
                || (says.test(MOMENT) && !NameKinds.isMoney(name) && !name.contains("_per_"));
        if (says.test(STOCK) || (label && written.isEmpty())) {
            return Optional.empty();
        }
        if (written.equals(Optional.of("percent"))) {
            return Optional.of(new Measure(name, Kind.LEVEL, "percent"));
        }
        if (says.test(RATE) || PER.matcher(origin.heading()).find()) {
            return Optional.of(
                    written.isPresent() || NameKinds.isMoney(name)
                            ? new Measure(name, Kind.PRICE, written.orElse("money"))
                            : new Measure(name, Kind.LEVEL, "number"));
        }
        boolean summed = says.test(SUMMED) && !name.matches("(?:.*_)?(?:avg|average|mean|per)_.*");
        boolean fraction = !whole && (says.test(SHARE) || (says.test(FRACTION) && !summed)) && withinOne.getAsBoolean();
        if (fraction || says.test(SHARE)) {
            return Optional.of(new Measure(name, Kind.LEVEL, fraction ? "percent" : "number"));
        }
        if (!summed && says.test(PRICE)) {
            return Optional.of(new Measure(name, Kind.PRICE, written.orElse("money")));
        }
        if (!summed && says.test(LEVEL)) {
            return Optional.of(new Measure(name, Kind.LEVEL, written.orElse("number")));
        }
        String plain = whole ? "integer" : "number";
        if (written.isEmpty() && says.test(QUANTITY)) {
            return Optional.of(new Measure(name, Kind.QUANTITY, plain));
        }
        return Optional.of(
                written.isPresent() || NameKinds.isMoney(name)
                        ? new Measure(name, Kind.AMOUNT, written.orElse(whole ? "integer" : "money"))
                        : new Measure(name, Kind.OTHER, plain));
    }

    /** Whether it says what a whole sale or line is worth. */
    boolean isWorth() {
        return column.matches(".*(?:total|amount|sales|revenue).*");
    }

    boolean isMoney() {
        return kind == Kind.AMOUNT || kind == Kind.PRICE;
    }

    /** Whether it comes on top of what was sold, or off it, and so does not say how business goes. */
    boolean isSurcharge() {
        return SURCHARGE.matcher(column).find();
    }

    private static String formatOf(String unit) {
        if (unit.equals("%")) {
            return "percent";
        }
        String pattern = unit.matches("\\p{L}+") ? "#,##0.00 " + unit : unit + "#,##0.00";
        return MetricFormat.parse(pattern).isPresent() ? pattern : "money";
    }
}
