package dev.loadstar.tools.init.dashboard;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.tools.init.dashboard.Measure.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The metrics of one fact. */
final class FactMetrics {
    private static final int MOST_NUMBERS = 5;

    final BuiltFact fact;

    private final List<Entry> all;
    private final Consumer<String> doubts;
    private final List<String> sums = new ArrayList<>();
    private final List<String> counts = new ArrayList<>();
    private final List<String> prices = new ArrayList<>();
    private final List<String> averages = new ArrayList<>();
    private final List<String> surcharges = new ArrayList<>();

    /** The sums of amounts that stand on one line of each header, and say nothing of that line. */
    private final Set<String> ofHeaders = new HashSet<>();

    private boolean hasMoney;

    /** @param all gains them; it has those of the facts that have the first choice of names */
    FactMetrics(BuiltFact fact, List<Measure> measures, List<Entry> all, Consumer<String> doubts) {
        this.fact = fact;
        this.all = all;
        this.doubts = doubts;
        List<String> headers = fact.headers();
        List<String> groupings = headers.isEmpty() ? fact.unnamedHeaders() : headers;
        count(headers, measures, groupings);
        List<Measure> usable = Lists.filter(measures, measure -> !isRepeated(measure, groupings));
        List<Measure> once = Lists.filter(
                usable, measure -> groupings.stream().anyMatch(header -> fact.standsOnce(measure, header)));
        boolean oneCurrency = usable.stream().noneMatch(Measure::isMoney) || hasOneCurrency();
        if (oneCurrency && usable.stream().filter(Measure::isWorth).allMatch(once::contains)) {
            lineValue(usable);
        }
        boolean multiplied = !sums.isEmpty();
        int totals = 0;
        for (Measure measure : usable) {
            String name = measure.kind().isSummed() ? total(measure) : average(measure);
            if (once.contains(measure)) {
                ofHeaders.add(name);
            }
            if (oneCurrency || !measure.isMoney()) {
                switch (measure.kind()) {
                    case AMOUNT -> {
                        if (measure.isSurcharge()) {
                            surcharges.add(name);
                        } else {
                            // What was billed comes before what the lines multiply to.
                            sums.add(measure.isWorth() && multiplied ? totals++ : sums.size(), name);
                        }
                    }
                    case QUANTITY -> sums.add(name);
                    case PRICE -> prices.add(name);
                    case LEVEL -> averages.add(name);
                    case OTHER -> {}
                }
            }
            hasMoney |= oneCurrency && measure.kind() == Kind.AMOUNT;
        }
    }

    boolean hasMoney() {
        return hasMoney;
    }

    /** The one that rankings show. A header's total would go whole to the product of its first line. */
    String ranked() {
        return Stream.of(sums, prices, counts)
                .flatMap(List::stream)
                .filter(name -> !ofHeaders.contains(name))
                .findFirst()
                .orElseThrow();
    }

    /** The one that trends show. */
    String lead() {
        return Stream.of(sums, prices, counts).flatMap(List::stream).findFirst().orElseThrow();
    }

    List<String> headline() {
        return Stream.of(List.of(lead()), counts, sums.stream().limit(3).toList(), prices, averages, sums, surcharges)
                .flatMap(List::stream)
                .distinct()
                .limit(MOST_NUMBERS)
                .toList();
    }

    private void count(List<String> headers, List<Measure> measures, List<String> groupings) {
        Optional<String> own = headers.isEmpty()
                ? groupings.stream()
                        .filter(column ->
                                fact.isNamedForHeader() && !fact.isDay(column) && hasAmounts(column, measures))
                        .max(Comparator.comparingLong(fact::distinct))
                : headers.stream()
                        .filter(column ->
                                !fact.isRole(column) && subject(column).equals(fact.name()))
                        .findFirst();
        // The rows of a fact that is named for their header are only its lines.
        own.ifPresent(column -> countEach(fact.name(), column));
        String row = own.isPresent() ? fact.name() + "_line" : fact.name();
        counts.add(add(row + "_count", "count(*)", "integer", "The number of " + words(row) + " rows."));
        headers.stream().filter(header -> !fact.isRole(header)).limit(1).forEach(this::countHeaders);
    }

    private boolean hasAmounts(String header, List<Measure> measures) {
        return measures.stream()
                .anyMatch(measure -> measure.kind() == Kind.AMOUNT
                        && (fact.standsOnce(measure, header) || fact.repeats(measure, header)));
    }

    private static String subject(String column) {
        return column.replaceFirst("_?(?:id|key|code|no|nr|num|number|ref)$", "");
    }

    private void countHeaders(String column) {
        String subject = subject(column);
        boolean isFact = fact.warehouse().model().facts().stream()
                .anyMatch(other -> other.name().text().endsWith(subject)
                        || other.name().text().startsWith(subject + "header"));
        if (!subject.equals(column) && !isFact) {
            countEach(subject, column);
        }
    }

    private void countEach(String subject, String column) {
        counts.add(add(
                subject + "_count",
                "count(distinct " + BuiltFact.quoted(column) + ")",
                "integer",
                "Each " + words(subject) + " counts once."));
    }

    private boolean isRepeated(Measure measure, List<String> headers) {
        Optional<String> header = headers.stream()
                .filter(one -> measure.kind().isSummed() && !one.equals(measure.column()) && fact.repeats(measure, one))
                .findFirst();
        header.ifPresent(
                one -> doubts.accept(
                        fact.table().name() + "." + measure.column()
                                + " has no total: it is the same on the rows of each " + fact.written(one)
                                + ", so a sum would count it again for each. Make it a column of a dimension with that key, and sum it with `each`."));
        return header.isPresent();
    }

    private boolean hasOneCurrency() {
        Optional<String> mixed = fact.mixedCurrency();
        mixed.ifPresent(column -> doubts.accept(fact.table().name() + " has several values of " + column
                + ", so the dashboard leaves out its money. Group or filter those metrics by currency."));
        return mixed.isEmpty();
    }

    /** What the lines are worth, where they have a price but no amount. */
    private void lineValue(List<Measure> measures) {
        Optional<Measure> quantity = first(
                measures,
                Kind.QUANTITY,
                "(?:order_?|(?:line_?)?(?:item_?)?)(?:quantity|qty|units)(?:_?(?:ordered|sold))?");
        first(measures, Kind.PRICE, "(?:unit_?|(?:line_?)?item_?)?price(?:_?each)?")
                .ifPresent(price -> {
                    if (quantity.isPresent()) {
                        String factor = quantity.get().column();
                        sums.add(add(
                                "gross_value",
                                "sum(" + factor + " * " + price.column() + ")",
                                price.format(),
                                "The sum of " + words(factor) + " times " + words(price.column())
                                        + ", before any discount."));
                        hasMoney = true;
                    } else if (price.column().equals("price") && fact.name().matches("(?:order|invoice|sale).*")) {
                        sums.add(total(price));
                        hasMoney = true;
                    }
                });
    }

    private static Optional<Measure> first(List<Measure> measures, Kind kind, String name) {
        return measures.stream()
                .filter(measure -> measure.kind() == kind && measure.column().matches(name))
                .findFirst();
    }

    private String total(Measure measure) {
        return aggregate("total_", "sum", "The sum of ", measure);
    }

    private String average(Measure measure) {
        return aggregate("avg_", "avg", "The average ", measure);
    }

    private String aggregate(String prefix, String function, String phrase, Measure measure) {
        return add(
                prefix + measure.column(),
                function + "(" + BuiltFact.quoted(measure.column()) + ")",
                measure.format(),
                phrase + words(measure.column()) + ".");
    }

    private String add(String name, String value, String format, String description) {
        return Entry.add(all, name, fact.name() + "_" + name)
                .with("fact", fact.name())
                .with("value", value)
                .with("format", format)
                .with("description", description)
                .name();
    }

    static String words(String name) {
        return name.replace('_', ' ');
    }
}
