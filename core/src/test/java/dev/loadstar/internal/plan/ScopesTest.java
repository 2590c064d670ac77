package dev.loadstar.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScopesTest {
    private static final String MODEL = """
            name: shop
            sources:
              sales: {path: sales/*.csv, incremental: files, columns: {day: date}}
              prices: {path: prices/*.csv, incremental: files}
              shops: {path: shops.csv}
            dimensions:
              shop: {from: shops, key: id, columns: [id, city], history: [city]}
              item: {from: prices, key: item, columns: [item]}
            facts:
              sale: {grain: one row per sale, from: sales, at: day, dimensions: {shop: shop}}
              priced:
                grain: one row per sale
                from: sales
                join: {prices: sales.item = prices.item}
                dimensions: {item: item}
                columns: {price: prices.price}
              total: {grain: one row per item, from: sales, dimensions: {item: item}, columns: {sales: count(*)}}
            """;
    private static final State BUILT = Fixtures.built(star(MODEL));

    private static Star star(String model) {
        return Fixtures.star(model, Map.of("sales", "day,shop,item", "prices", "item,price", "shops", "id,city"));
    }

    /** The tables that may change, each with its scope. */
    private static List<String> scopes(String model, State state) {
        Star star = star(model);
        Scopes scopes = new Scopes(
                star,
                state,
                Fixtures.request(new DefaultDialect(), DefaultDialect.CAPABILITIES, 2),
                SchemaDiff.of(star, state, false, false));
        return star.withoutMarts().stream()
                .filter(scopes::mayChange)
                .map(node -> node.tableName() + " " + scopes.of(node).getClass().getSimpleName()
                        + (scopes.followsMembers(node) ? ", and what members reach" : ""))
                .toList();
    }

    @Test
    void nothingIsLoadedWhileNothingIsPending() {
        assertThat(scopes(MODEL, BUILT)).isEmpty();
    }

    @Test
    void aNewFileReachesPartOfEachFact() {
        assertThat(scopes(MODEL, Fixtures.staged(BUILT, "sales")))
                .containsExactly("fact_sale Part", "fact_priced Part", "fact_total Part");
    }

    @Test
    void aChangeOnTheJoinedSideReachesAPart() {
        assertThat(scopes(MODEL, Fixtures.staged(BUILT, "prices")))
                .containsExactly("dim_item Part", "fact_priced Part");
    }

    @Test
    void aFactWaitsToSeeWhetherVersionsShift() {
        assertThat(scopes(MODEL, Fixtures.staged(BUILT, "shops")))
                .containsExactly("dim_shop Part", "fact_sale Skip, and what members reach");
    }

    @Test
    void aBatchThatIsGoneReachesOnlyTheReadersOfItsSource() {
        Map<String, List<StagedBatch>> batches = new HashMap<>(BUILT.batches());
        batches.remove("prices");
        assertThat(scopes(MODEL, new State(BUILT.shapes(), BUILT.published(), batches, BUILT.relations())))
                .containsExactly("dim_item All", "fact_priced All");
    }

    @Test
    void anEditLoadsOnlyItsOwnTable() {
        assertThat(scopes(MODEL.replace("price: prices.price", "price: upper(prices.price)"), BUILT))
                .containsExactly("fact_priced All");
    }
}
