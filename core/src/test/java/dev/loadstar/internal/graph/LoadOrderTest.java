package dev.loadstar.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.plan.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoadOrderTest {
    private static final String SHOP = """
            name: shop
            sources:
              sales: {path: sales.csv}
              shops: {path: shops.csv}
            dimensions:
              shop: {from: shops, key: id, columns: [id], dimensions: {city: city}}
              city: {from: shops, key: city, columns: [city]}
            facts:
              visit: {grain: one row per visit, from: sales, dimensions: {shop: shop}}
              sale:
                grain: one row per sale
                from: sales
                join: {shops: sales.shop = shops.id}
                dimensions: {shop: {by: shop, missing: fail}}
            """;

    private static Star star(String model) {
        return Fixtures.star(model, Map.of("sales", "shop", "shops", "id,city"));
    }

    private static List<String> order(String model) {
        return LoadOrder.of(star(model)).stream()
                .map(turn -> turn.node().tableName())
                .toList();
    }

    @Test
    void eachTableFollowsThoseThatItUses() {
        assertThat(order(SHOP))
                .containsExactly("stg_sales", "stg_shops", "dim_city", "dim_shop", "fact_visit", "fact_sale");
    }

    @Test
    void anEdgeSaysHowATableIsUsed() {
        assertThat(star(SHOP.replace("missing: fail", "missing: infer"))
                        .all(Fact.class)
                        .get(1)
                        .edges())
                .containsExactly(
                        new Edge(Edge.Kind.READS, "stg_sales"),
                        new Edge(Edge.Kind.JOINS, "stg_shops"),
                        new Edge(Edge.Kind.INFERS, "dim_shop"));
    }

    @Test
    void aFactWaitsForTheOneThatInfersItsMembers() {
        assertThat(order(SHOP.replace("missing: fail", "missing: infer"))).endsWith("fact_sale", "fact_visit");
    }

    @Test
    void aMartFollowsTheMartsThatItNames() {
        String marts = """
                queries:
                  top: {sql: select * from mart_all, materialize: true}
                  all: {sql: select * from visit_flat, materialize: true}
                """;
        assertThat(order(SHOP + marts)).endsWith("mart_all", "mart_top");
        assertThat(star(SHOP + marts).marts().get(1).needs())
                .containsExactlyInAnyOrder("fact_visit", "dim_shop", "dim_city");
        assertThatThrownBy(() -> order(SHOP + marts.replace("visit_flat", "mart_top")))
                .hasMessageContaining("mart_top -> mart_all -> mart_top");
    }

    @Test
    void aCycleIsReportedOnceAndWithoutThePathToIt() {
        Map<String, List<String>> inputs = Map.of("a", List.of("b"), "b", List.of("c"), "c", List.of("b"));
        List<List<String>> cycles = new ArrayList<>();
        assertThat(LoadOrder.afterInputs(List.of("a", "b", "c"), inputs::get, cycles::add))
                .containsExactly("c", "b", "a");
        assertThat(cycles).containsExactly(List.of("b", "c", "b"));
    }
}
