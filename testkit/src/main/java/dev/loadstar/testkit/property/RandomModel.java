package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/** A random model over incremental sources: a few tables of many shapes, and what those need. */
final class RandomModel {
    /** How the orders arrive. They are the one source that others are joined to. */
    enum Orders {
        WATERMARK,
        FOLLOWED,
        WHOLE,
        FILES
    }

    /** Which facts infer the members of a dimension. */
    private enum Inference {
        NONE,
        VISITS,
        ALL
    }

    /** The sections of a model, in order. */
    private static final List<String> SECTIONS =
            List.of("sources", "transforms", "dimensions", "facts", "metrics", "queries");

    /** Each gives the columns of a visit. */
    private static final List<String> TRANSFORMS = List.of(
            "select customer, product, happened, amount + 1 as amount from visits where amount > 0",
            "select customer, product, happened, amount from visits union all select customer, product, happened, amount from sales",
            "select customer, product, happened, amount from visits union select customer, product, happened, amount from orders",
            "select o.customer, l.product, o.happened, l.amount from lines l join orders o on o.id = l.id",
            "select o.customer, l.product, o.happened, l.amount from orders o left join lines l on cast(l.code as integer) = o.id and l.amount > 1",
            "select o.customer, l.product, o.happened, coalesce(l.amount, o.amount) as amount from lines l full join orders o on o.id = l.id",
            "select customer, min(product) as product, max(happened) as happened, sum(amount) as amount from visits group by customer",
            "select min(o.customer) as customer, l.product, date_trunc('day', o.happened) as happened, count(*) as amount from lines l left join orders o on o.id = l.id group by 2, 3 having sum(l.amount) > 1",
            "select customer, product, happened, sum(amount) over (partition by customer order by happened rows 1 preceding) as amount from visits",
            "select customer, product, happened, amount from sales qualify row_number() over (partition by id order by version desc, _file, _row) = 1",
            "select customer, product, happened, amount from orders o where not exists (select 1 from lines l where l.id = o.id and l.amount > o.amount)",
            "select customer, product, happened, (select max(l.amount) from lines l where l.id = o.id) as amount from orders o",
            "with best as (select product, max(amount) as most from visits group by product) select v.customer, v.product, v.happened, v.amount from visits v join best b on b.product = v.product and b.most = v.amount",
            "select customer, min(product) as product, max(happened) as happened, sum(amount) as amount from visits group by customer, _file",
            "select customer, product, happened, amount from visits except select customer, product, happened, amount from sales",
            "select customer, product, happened, amount from visits order by amount desc, happened limit 4",
            "select customer, product, happened, amount from sales order by version desc, id");

    private static final Pattern SOURCE = Pattern.compile("(?:from|join) (visits|sales|orders|lines)");

    private final Random random;
    private final Inference customers;
    private final Inference products;
    private final Orders orders;
    private final boolean filtersProducts;
    private final Map<String, Map<String, String>> sections = new LinkedHashMap<>();

    /** What a fact's rule asks of an amount. */
    private int least;

    RandomModel(Random random) {
        this.random = random;
        SECTIONS.forEach(section -> sections.put(section, new LinkedHashMap<>()));
        customers = pick(Inference.NONE, Inference.NONE, Inference.VISITS, Inference.ALL);
        products = pick(Inference.NONE, Inference.NONE, Inference.VISITS, Inference.ALL);
        orders = pick(Orders.values());
        // A member that one fact inferred for another stays, though a removed product then takes its row away.
        filtersProducts = customers != Inference.VISITS && random.nextBoolean();
        if (infersForOthers()) {
            visit();
        }
        addTable();
    }

    Orders orders() {
        return orders;
    }

    boolean filtersProducts() {
        return filtersProducts;
    }

    /** An inferred member stays, so withdrawing the row that brought it leaves more than a single build could know of. */
    boolean infersForOthers() {
        return customers == Inference.VISITS || products == Inference.VISITS;
    }

    boolean has(String source) {
        return section("sources").containsKey(source);
    }

    List<String> names(String section) {
        return List.copyOf(section(section).keySet());
    }

    String text() {
        StringBuilder text = new StringBuilder("name: feeds\n");
        sections.forEach((section, entries) -> {
            text.append(entries.isEmpty() ? "" : section + ":\n");
            entries.forEach((name, entry) -> text.append("  " + name + ": {" + entry + "}\n"));
        });
        return text.toString().replace("$paid", "rules: {paid: amount > " + least + "}");
    }

    /** Changes a rule, or adds a table. */
    void edit() {
        if (!infersForOthers() && random.nextBoolean()) {
            least = 1 - least;
        } else {
            addTable();
        }
    }

    private void addTable() {
        RandomModel.<Runnable>any(
                        random,
                        List.of(
                                this::sale,
                                this::visit,
                                this::traffic,
                                this::order,
                                this::line,
                                this::line,
                                this::day,
                                this::day,
                                this::progress,
                                this::stock,
                                this::ticket,
                                this::derived,
                                this::derived,
                                this::derived))
                .run();
    }

    private void sale() {
        fact(
                "sale",
                "sales",
                "key: " + pick("id", "id", "[id, product]") + ", latest: version, at: happened, $paid, dimensions: {"
                        + roles("", false) + ", " + date("happened") + "}, columns: [id, amount]");
    }

    private void visit() {
        fact(
                "visit",
                "visits",
                "at: happened, $paid, dimensions: {" + roles("", true) + ", " + date("happened")
                        + "}, columns: [happened, amount]");
    }

    private void traffic() {
        String gift = through(
                "gift",
                "product",
                "case when customer.note = 'a' then 'p1' when customer.tier = 'tin' then 'p7' else product end");
        boolean keyed = random.nextBoolean();
        fact(
                "traffic",
                keyed ? "sales" : "visits",
                (keyed ? "key: id, latest: version, " : "") + "at: happened, $paid, dimensions: {" + roles("", false)
                        + ", " + date("happened") + pick("", ", " + gift)
                        + "}, columns: {visits: count(*), amount: sum(amount)}");
    }

    private void order() {
        String maker = through(
                "maker",
                "customer",
                "case when product.label = 'tea' then 'c1' when product.label <> 'oil' then 'c5' end");
        fact(
                "order",
                "orders",
                pick("", "key: id, ") + "at: happened, $paid, dimensions: {" + roles("", false) + ", "
                        + date("happened") + ", " + maker + "}, columns: [id, amount]");
    }

    private void line() {
        String key = pick("", "key: [id, line], latest: version, ", "key: [total, id, line], latest: version, ");
        fact(
                "line",
                "lines",
                joinToOrders() + key + "at: orders.happened, $paid, dimensions: {" + roles("orders.", false) + ", "
                        + date("orders.happened")
                        + "}, columns: {id: id, line: line, total: 'coalesce(orders.amount, 0)', amount: amount}");
    }

    private void day() {
        String by = pick("", "total: orders.amount, ", "line: line, ");
        fact(
                "day",
                "lines",
                joinToOrders() + pick("", "key: [id, line], latest: version, ")
                        + "at: orders.happened, $paid, dimensions: {" + roles("orders.", false) + ", "
                        + date("orders.happened") + "}, columns: {" + by + "lines: count(*), amount: sum(amount)}");
    }

    /** An accumulating snapshot: its roles are looked up for each group. */
    private void progress() {
        fact(
                "progress",
                "sales",
                "at: min(happened), $paid, dimensions: {" + role("customer", "min(customer)", false) + ", "
                        + role("product", pick("product", "max(product)"), false) + ", " + date("max(happened)")
                        + "}, columns: {id: id, amount: sum(amount)}");
    }

    private void stock() {
        source("stock", "path: stock.csv, incremental: snapshots, may_shrink: true, columns: {amount: integer}");
        put(
                "dimensions",
                "item",
                "from: stock, key: product, columns: [product, amount], "
                        + pick("history: [amount]", "deletes: mark", "latest: _as_of"));
        put(
                "facts",
                "stock",
                "grain: one row, from: stock, at: _as_of, $paid, dimensions: {item: {by: product, missing: unknown}, "
                        + date("_as_of") + "}, " + pick("columns: [amount]", "columns: {amount: sum(amount)}"));
    }

    /** A dimension that is joined, and points at another. No row of it goes, since its member would stay. */
    private void ticket() {
        source(
                "notes",
                "path: notes/*.csv, incremental: files, columns: {id: integer, version: integer, happened: timestamp, amount: integer}");
        put(
                "dimensions",
                "ticket",
                "from: notes, " + joinToOrders("id", "keep")
                        + "key: id, latest: version, columns: {id: id, total: orders.amount}, dimensions: {"
                        + (products == Inference.NONE ? role("product", "product", false) : date("happened")) + "}");
        fact(
                "note",
                "notes",
                "at: happened, dimensions: {ticket: {by: id, missing: " + pick("unknown", "reject")
                        + "}}, columns: [amount]");
    }

    private void derived() {
        String select = any(random, TRANSFORMS);
        SOURCE.matcher(select).results().forEach(source -> feed(source.group(1)));
        put("transforms", "made", "select: \"" + select + "\"");
        String from = "made";
        if (random.nextInt(4) == 0) {
            from = "again";
            put(
                    "transforms",
                    from,
                    "select: \""
                            + pick(
                                    "select * from made where amount <> 2",
                                    "select customer, product, max(happened) as happened, max(amount) as amount from made group by 1, 2",
                                    "select customer, product, happened, _row as amount from made")
                            + "\"");
        }
        if (random.nextInt(3) == 0) {
            // Of a key's rows, the last in the transform's order wins.
            put("dimensions", "kept", "from: " + from + ", key: customer, columns: [customer, product, amount]");
        }
        put(
                "facts",
                "derived",
                "grain: one row, from: " + from + ", at: happened, $paid, dimensions: {" + roles("", false) + ", "
                        + date("happened") + "}, " + pick("columns: [amount]", "columns: {amount: sum(amount)}"));
        mart("derived");
    }

    private void fact(String name, String source, String rest) {
        feed(source);
        put(
                "facts",
                name,
                "grain: one row, from: " + source + ", " + rest
                        + pick("", ", checks: {low: {check: amount < 5, warn: true}}"));
        if (rest.contains("customer:")) {
            mart(name);
        }
    }

    private void mart(String fact) {
        if (random.nextInt(5) >= 2
                || !section("queries").isEmpty()
                || customers != Inference.NONE
                || products != Inference.NONE) {
            return;
        }
        put("metrics", "total", "fact: " + fact + ", value: sum(amount)");
        String query = pick(
                "metrics: [total], by: [date.date]",
                "metrics: [total], by: [customer.tier, date.month]",
                "metrics: [total], by: [product.label]",
                "select: \"select customer_tier, product_label, amount from " + fact + "_flat where amount > 1\"",
                "select: \"select c.id, count(f.amount) as n from dim_customer c left join fact_" + fact
                        + " f on f.customer_key = c.customer_key group by 1\"",
                "select: \"select product_id, customer_note, sum(amount) as total from " + fact
                        + "_flat group by 1, 2 qualify rank() over (partition by product_id order by sum(amount)) = 1\"");
        put("queries", "first", query + ", materialize: true");
        if (query.contains("as total") || query.startsWith("metrics")) {
            put(
                    "queries",
                    "second",
                    "select: \"select total, count(*) as n from mart_first group by 1\", materialize: true");
        }
    }

    private String joinToOrders() {
        return joinToOrders(pick("id", "cast(code as integer)"), pick("keep", "reject"));
    }

    private String joinToOrders(String id, String missing) {
        feed("orders");
        return "join: {orders: {by: \"" + id + " = orders.id\", missing: " + missing + "}}, ";
    }

    private void feed(String name) {
        String typed = "happened: timestamp, amount: integer}";
        String files = "path: " + name + "/*.csv, incremental: files, may_shrink: true, ";
        source(
                name,
                switch (name) {
                    case "visits" -> files + "checks: {low: {check: amount < 5, warn: true}}, columns: {" + typed;
                    case "sales", "notes" -> files + "columns: {id: integer, version: integer, " + typed;
                    case "lines" ->
                        files + "columns: {id: integer, code: text, line: integer, version: integer, amount: integer}";
                    case "orders" ->
                        switch (orders) {
                                    case WATERMARK ->
                                        "path: orders.csv, incremental: {watermark: updated, lookback: 1h}, ";
                                    case FOLLOWED ->
                                        "path: orders.csv, may_shrink: true, incremental: {watermark: updated, lookback: 1h, deletes: follow}, ";
                                    case WHOLE -> "path: orders.csv, may_shrink: true, ";
                                    case FILES -> files;
                                }
                                + "key: id, columns: {id: integer, updated: timestamp, " + typed;
                    default -> files + "columns: {changed: timestamp}";
                });
    }

    private void source(String name, String entry) {
        put("sources", name, entry);
    }

    private String roles(String ofCustomer, boolean isVisit) {
        return role("customer", ofCustomer + "customer", isVisit) + ", " + role("product", "product", isVisit);
    }

    private String role(String dimension, String by, boolean isVisit) {
        return "%s: {by: %s, missing: %s}".formatted(dimension, by, missing(dimension, isVisit));
    }

    /** A role that is looked up by the columns of an earlier one. */
    private String through(String role, String dimension, String by) {
        return "%s: {dimension: %s, by: \"%s\", missing: %s}".formatted(role, dimension, by, missing(dimension, false));
    }

    private String missing(String dimension, boolean isVisit) {
        boolean isCustomer = dimension.equals("customer");
        feed(dimension + "s");
        put(
                "dimensions",
                dimension,
                isCustomer
                        ? "from: customers, key: id, columns: [id, tier, note], latest: changed, history: "
                                + pick("[tier]", "[tier]", "all") + pick("", ", rules: {noted: note is not null}")
                        : "from: products, key: id, columns: [id, label], latest: changed"
                                + (filtersProducts ? ", rules: {sold: label <> 'oil'}" : ""));
        Inference inference = isCustomer ? customers : products;
        return inference == Inference.ALL || (inference == Inference.VISITS && isVisit)
                ? "infer"
                : pick("unknown", "reject");
    }

    private String date(String by) {
        put("dimensions", "date", "calendar: {from: 2024-01-01, to: 2024-01-20}");
        return "date: " + by;
    }

    /** What the model has already stays as it is. */
    private void put(String section, String name, String entry) {
        section(section).putIfAbsent(name, entry);
    }

    private Map<String, String> section(String name) {
        return Maps.get(sections, name);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
