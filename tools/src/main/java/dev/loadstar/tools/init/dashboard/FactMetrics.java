package dev.loadstar.tools.init.dashboard;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.tools.init.dashboard.Measure.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    private final List<String> others = new ArrayList<>();
    private boolean hasMoney;

    /** @param all gains them; it has those of the facts that have the first choice of names */
    FactMetrics(BuiltFact fact, List<Measure> measures, List<Entry> all, Consumer<String> doubts) {
        this.fact = fact;
        this.all = all;
        this.doubts = doubts;
        counts.add(
                add(fact.name() + "_count", "count(*)", "integer", "The number of " + words(fact.name()) + " rows."));
        List<String> headers = fact.headers();
        headers.stream().filter(header -> !fact.isRole(header)).limit(1).forEach(this::countHeaders);
        List<String> groupings = headers.isEmpty() ? fact.unnamedHeaders() : headers;
        List<Measure> usable = Lists.filter(measures, measure -> !isRepeated(measure, groupings));
        boolean oneCurrency = usable.stream().noneMatch(Measure::isMoney) || hasOneCurrency();
        if (oneCurrency
                && usable.stream()
                        .noneMatch(measure -> measure.column().matches(".*(?:total|amount|sales|revenue).*"))) {
            lineValue(usable);
        }
        for (Measure measure : usable) {
            String name = measure.kind().isSummed() ? total(measure) : average(measure);
            List<String> shown = switch (measure.kind()) {
                case AMOUNT -> measure.isSurcharge() ? surcharges : sums;
                case QUANTITY -> sums;
                case PRICE -> prices;
                case LEVEL -> averages;
                case OTHER -> others;
            };
            if (oneCurrency || !measure.isMoney()) {
                shown.add(name);
            }
            hasMoney |= oneCurrency && measure.kind() == Kind.AMOUNT;
        }
    }

    boolean hasMoney() {
        return hasMoney;
    }

    /** The one that trends and rankings show. */
    String lead() {
        return Stream.of(sums, prices, counts).flatMap(List::stream).findFirst().orElseThrow();
    }

    List<String> headline() {
        return Stream.of(
                        List.of(lead()),
                        counts,
                        sums.stream().limit(3).toList(),
                        prices,
                        averages,
                        sums,
                        surcharges,
                        others)
                .flatMap(List::stream)
                .distinct()
                .limit(MOST_NUMBERS)
                .toList();
    }

    private void countHeaders(String column) {
        String subject = column.replaceFirst("_?(?:id|key|code|no|nr|num|number|ref)$", "");
        boolean isFact = fact.warehouse().model().facts().stream()
                .anyMatch(other -> other.name().text().endsWith(subject)
                        || other.name().text().startsWith(subject + "header"));
        if (!subject.equals(column) && !isFact) {
            counts.add(add(
                    subject + "_count",
                    "count(distinct " + column + ")",
                    "integer",
                    "Each " + words(subject) + " counts once."));
        }
    }

    private boolean isRepeated(Measure measure, List<String> headers) {
        Optional<String> header = headers.stream()
                .filter(one -> measure.kind().isSummed() && !one.equals(measure.column()) && fact.repeats(measure, one))
                .findFirst();
        header.ifPresent(
                one -> doubts.accept(
                        fact.table().name() + "." + measure.column()
                                + " has no total: it is the same on the rows of each " + one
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
        Optional<Measure> quantity =
                first(measures, Kind.QUANTITY, "(?:order_?)?(?:quantity|qty|units)(?:_?(?:ordered|sold))?");
        first(measures, Kind.PRICE, "(?:unit_?|item_?)?price(?:_?each)?").ifPresent(price -> {
            if (quantity.isPresent()) {
                String factor = quantity.get().column();
                sums.add(add(
                        "gross_value",
                        "sum(" + factor + " * " + price.column() + ")",
                        price.format(),
                        "The sum of " + words(factor) + " times " + words(price.column()) + ", before any discount."));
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
