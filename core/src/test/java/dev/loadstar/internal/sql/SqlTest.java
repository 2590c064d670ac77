package dev.loadstar.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlTest {
    private static final Column KEY = new Column("the \"key\"", Type.INTEGER);
    private static final Table SALE =
            new Table("fact_sale", Table.Kind.FACT, List.of(KEY), List.of(), List.of(), List.of());

    @Test
    void everyHoleOfANameIsFilled() {
        assertThat(Sql.of("{n} + {n} - {n2}").with("n", 1).with("n2", -2)).hasToString("1 + 1 - -2");
    }

    @Test
    void namesAreQuotedAndListsGetCommas() {
        Sql select = Sql.of("select {items} from {table} order by {key}")
                .with("items", List.of(Sql.name("a"), Sql.number(2)))
                .with("table", SALE)
                .with("key", KEY);
        assertThat(select).hasToString("select \"a\", 2 from \"fact_sale\" order by \"the \"\"key\"\"\"");
    }

    @Test
    void aTableStaysSymbolicInsideAnotherTemplate() {
        Sql outer = Sql.of("select 'fact_sale' from ({rows}) r")
                .with("rows", Sql.of("select * from {table}").with("table", SALE));
        assertThat(outer.tables()).containsExactly("fact_sale");
        assertThat(outer.render(table -> "shadow_" + table))
                .isEqualTo("select 'fact_sale' from (select * from shadow_fact_sale) r");
    }

    @Test
    void bracesInAValueOrANameAreNoHoles() {
        Sql filled = Sql.of("{first} {name} {second}")
                .with("first", Sql.raw("'{second} {} $1 \\'"))
                .with("name", Sql.name("{second}"))
                .with("second", 2);
        assertThat(filled).hasToString("'{second} {} $1 \\' \"{second}\" 2");
    }

    @Test
    void bracesAroundWhatIsNoNameAreText() {
        assertThat(Sql.of("'[0-9]{4}' '{\"a\": 1}'")).hasToString("'[0-9]{4}' '{\"a\": 1}'");
    }

    @Test
    void aTemplateIsNotChangedByFillingIt() {
        Sql template = Sql.of("limit {rows}");
        assertThat(List.of(template.with("rows", 1), template.with("rows", 2)))
                .map(Sql::toString)
                .containsExactly("limit 1", "limit 2");
    }

    @Test
    void aMisspeltHoleIsRefused() {
        assertThatThrownBy(() -> Sql.of("limit {rows}").with("row", 1)).hasMessageContaining("{row}");
    }

    @Test
    void anOpenHoleNeverReachesAnEngine() {
        assertThatThrownBy(Sql.of("limit {rows}")::toString).hasMessageContaining("{rows} is not filled");
    }
}
