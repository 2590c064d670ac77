package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.property.RandomStar.Item;
import dev.loadstar.testkit.property.RandomStar.Sale;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Builds a random star several times, and holds the ledger and the tables to the reference after each. */
public final class StarProperty {
    private static final int BUILDS = 4;

    /** Inner joins, so that a fact whose key has no member shows as a missing row. */
    private static final String FACTS = """
            select f.item_key, f.placed_key, f.shipped_key, $columns
            from fact_sale f
            join dim_item i on i.item_key = f.item_key
            join dim_date p on p.date_key = f.placed_key
            join dim_date s on s.date_key = f.shipped_key""";

    private final Target target;
    private final Story story;
    private final Random random;
    private final RandomStar star;
    private final Map<Integer, List<RandomJoins.Entry>> joined = new TreeMap<>();
    private Optional<ReferenceStar> published = Optional.empty();

    public StarProperty(Target target, long seed) {
        this.target = target;
        this.story = new Story(target);
        this.random = Story.random(seed);
        this.star = RandomStar.draw(random);
    }

    public void check() throws IOException {

        story.write("loadstar.yaml", star.model());
        List<Item> items = List.of();
        List<Sale> sales = List.of();
        for (int build = 0; build < BUILDS; build++) {
            if (build == 0 || random.nextInt(3) > 0) {
                items = star.items(random);
                story.write("items.csv", RandomStar.itemsCsv(items));
            }
            if (build == 0 || random.nextInt(3) > 0) {
                sales = star.sales(random, items);
                story.write("sales.csv", RandomStar.salesCsv(sales));
            }
            for (int join = 0; join < star.joins().policies().size(); join++) {
                if (build == 0 || random.nextBoolean()) {
                    List<RandomJoins.Entry> entries = star.joins().targets(random, join);
                    joined.put(join, entries);
                    story.write(RandomJoins.source(join) + ".csv", RandomJoins.csv(entries));
                }
            }

            try {
                build(items, sales);
            } catch (AssertionError | RuntimeException e) {
                throw story.explain(e);
            }
        }
    }

    private void build(List<Item> items, List<Sale> sales) {
        Optional<ReferenceStar> expected =
                ReferenceStar.build(star, published, items, sales, List.copyOf(joined.values()));
        if (expected.isPresent()) {
            story.note("build");
            Ledger ledger = target.loadstar().build();
            checkLedger(ledger, expected.get().itemLedger());
            checkLedger(ledger, expected.get().saleLedger());
            published = expected;
        } else {
            story.assertBuildFails("");
        }
        published.ifPresent(reference -> {
            assertThat(rows("select item_key, " + star.keyColumns() + ", label from dim_item order by 1"))
                    .isEqualTo(reference.dimension(star));
            assertThat(rows(facts())).containsExactlyInAnyOrderElementsOf(reference.facts());
        });
    }

    private String facts() {
        return FACTS.replace(
                "$columns",
                star.factColumns().keySet().stream()
                        .map(name -> name.contains("price")
                                ? target.backend()
                                        .dialect()
                                        .asInteger(Sql.raw("round(f." + name + " * 100)"))
                                        .toString()
                                : "f." + name)
                        .collect(Collectors.joining(", ")));
    }

    private void checkLedger(Ledger ledger, Ledger.Loaded expected) {
        Ledger.Loaded got = (Ledger.Loaded) ledger.table(expected.table());
        assertThat(got.loaded() + got.filteredInAll() + got.duplicates() + got.rejected() + got.merged())
                .as("the row equation of %s", got)
                .isEqualTo(got.read());
        if (got.read() < expected.read() && published.isPresent()) {
            // The build redid a part of this table, or none.
            assertThat(got.rows()).isEqualTo(expected.rows());
            assertThat(got.unknown()).isEqualTo(expected.unknown());
        } else {
            assertThat(got).isEqualTo(expected);
        }
    }

    private List<String> rows(String query) {
        return Lists.map(target.loadstar().sql(query).rows(), RandomStar::line);
    }
}
