package dev.loadstar.internal.plan.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.Fixtures;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaDiffTest {
    private static final String DIMENSIONS = """
            name: shop
            sources:
              sales: {path: sales.csv, columns: {size: integer, changed: date}}
            dimensions:
              city: {from: sales, key: city, columns: [city]}
              shop: {from: sales, key: id, columns: {id: id, size: size, owner: owner}, dimensions: {city: city}}
            """;
    private static final String MODEL = DIMENSIONS + """
            facts:
              sale: {grain: one row per sale, from: sales, dimensions: {shop: id}, columns: [amount]}
            """;
    private static final State BUILT = Fixtures.built(star(MODEL));

    private static Star star(String model) {
        return Fixtures.star(model, Map.of("sales", "id,size,owner,city,changed,amount"));
    }

    private static SchemaDiff edited(String from, String to, boolean allowLoss) {
        assertThat(MODEL).containsOnlyOnce(from);
        return SchemaDiff.of(star(MODEL.replace(from, to)), BUILT, false, allowLoss);
    }

    private static List<String> changes(SchemaDiff diff) {
        return diff.changes().stream()
                .map(change ->
                        change.getClass().getSimpleName() + " " + change.table().name())
                .toList();
    }

    @Test
    void aTableIsCreatedAfterThoseThatItPointsAt() {
        assertThat(changes(SchemaDiff.of(star(MODEL), State.EMPTY, false, false)))
                .containsExactly("Create dim_city", "Create dim_shop", "Create fact_sale");
    }

    @Test
    void aTableIsDroppedBeforeThoseThatItPointsAt() {
        Star other = star("{name: shop, dimensions: {kind: {key: code, columns: [code], rows: [[a]]}}}");
        SchemaDiff diff = SchemaDiff.of(other, BUILT, false, true);
        assertThat(changes(diff))
                .containsExactly("Drop fact_sale", "Drop dim_shop", "Drop dim_city", "Create dim_kind");
        assertThat(diff.retired()).extracting(Table::name).contains("stg_sales");
    }

    @Test
    void theOrderOfColumnsIsNoChange() {
        assertThat(changes(edited("size: size, owner: owner", "owner: owner, size: size", false)))
                .isEmpty();
    }

    @Test
    void aRenamedColumnIsNeitherAddedNorDropped() {
        Alter change = edited("owner: owner", "boss: {value: owner, renamed_from: owner}, amount: amount", false)
                .all(Alter.class)
                .get(0);
        assertThat(change.renames()).isEqualTo(Map.of("owner", "boss"));
        assertThat(change.added()).extracting(Column::name).containsExactly("amount");
        assertThat(change.dropped()).isEmpty();
    }

    @Test
    void aWiderNumberLosesNothing() {
        Alter change =
                edited("size: size", "size: size * 1.5", false).all(Alter.class).get(0);
        assertThat(change.retyped()).extracting(Column::name).containsExactly("size");
    }

    @Test
    void aFactMayLoseAColumnSinceStagingGivesItAgain() {
        assertThat(changes(edited("columns: [amount]", "columns: [size]", false)))
                .containsExactly("Alter fact_sale");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            , owner: owner | , boss: owner            | dim_shop would lose the column owner with its values in 10 rows
            size: size     | size: cast(size as text) | dim_shop.size changes from integer to text
            key: id        | key: owner               | from (id text) to (owner text), so it would lose its 10 members
            sale: {grain   | purchase: {grain         | fact_sale is no longer in the model, and would be dropped with its 10 rows
            """)
    void aLossIsRefusedUnlessItIsAllowed(String from, String to, String loss) {
        assertThatThrownBy(() -> edited(from, to, false)).hasMessageContainingAll(loss, "--allow-loss");
        assertThat(edited(from, to, true).changes()).isNotEmpty();
    }

    @Test
    void anotherNaturalKeyEmptiesTheDimensionAndReleasesItsFacts() {
        assertThat(changes(edited("key: id", "key: owner", true)))
                .containsExactly("Alter dim_shop", "Empty dim_shop", "Release fact_sale");
    }

    @Test
    void endingHistoryKeepsTheCurrentVersions() {
        String plain = DIMENSIONS.replace("key: id", "key: id, latest: changed");
        State versioned = Fixtures.built(star(plain.replace("key: id", "key: id, history: [size]")));
        assertThatThrownBy(() -> SchemaDiff.of(star(plain), versioned, false, false))
                .hasMessageContaining("would lose its history");
        assertThat(SchemaDiff.of(star(plain), versioned, false, true)
                        .emptying("dim_shop")
                        .orElseThrow()
                        .keepsCurrent())
                .isTrue();
    }

    @Test
    void aDimensionThatWasDroppedByHandIsCreatedAndItsKeysAreVoid() {
        Set<String> left = new HashSet<>(BUILT.relations());
        left.remove("dim_shop");
        SchemaDiff diff = SchemaDiff.of(
                star(MODEL), new State(BUILT.shapes(), BUILT.published(), BUILT.batches(), left), false, false);
        assertThat(changes(diff)).containsExactly("Create dim_shop", "Alter fact_sale");
        assertThat(diff.all(Alter.class).get(0).repointed()).containsExactly("shop_key");
    }

    @Test
    void aTableOfTheUsersIsNeverTakenOver() {
        State theirs = new State(Map.of(), Map.of(), Map.of(), Set.of("dim_shop"));
        assertThatThrownBy(() -> SchemaDiff.of(star(MODEL), theirs, false, true))
                .hasMessageContainingAll("did not create", "dim_shop");
    }
}
