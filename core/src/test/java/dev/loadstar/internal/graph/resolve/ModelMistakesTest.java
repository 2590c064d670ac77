package dev.loadstar.internal.graph.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelMistakesTest {
    private static final String SOURCE = """
            name: shop
            sources:
              sales: {path: sales.csv, columns: {amount: integer}}
            """;

    private static Model read(String yaml) {
        return new ModelReader(Map.of(), Map.of("HOME_TOWN", "Oslo"), List.of("one", "other")).parse(yaml);
    }

    private static Star resolve(String yaml) {
        List<Field> fields = Stream.of("email", "amount", "Sold On")
                .map(name -> Field.of(name, Type.TEXT))
                .toList();
        Model model = read(yaml);
        Resolver resolver = new Resolver(
                model, Map.of("sales", Map.of("sales.csv", fields)), source -> List.of(), model.sourceNames());
        QueryResolver queries = new QueryResolver(model, () -> "default");
        queries.checkMetrics(resolver.resolved());
        return queries.addMarts(resolver.star());
    }

    private static String mistakes(String yaml) {
        try {
            return "no mistake in " + resolve(yaml).name();
        } catch (LoadstarException e) {
            assertThat(e.fault()).isEqualTo(Fault.MODEL);
            return e.getMessage();
        }
    }

    private static String fact(String lines) {
        return SOURCE + "facts:\n  sale:\n    grain: a sale\n    from: sales\n"
                + lines.replace(" / ", "\n").indent(4);
    }

    @Test
    void reportsAllMistakesInOrderWithTheirLines() {
        assertThat(mistakes(fact("colums: /   twice: 2 * amont / dimensions: {shop: email}")))
                .isEqualTo("""
                The model has 3 mistakes.

                loadstar.yaml:8:5: unknown key 'colums'. Did you mean 'columns'?
                  8 |     colums:
                    |     ^

                loadstar.yaml:9:18: source 'sales' has no column 'amont'. Did you mean 'amount'?
                  9 |       twice: 2 * amont
                    |                  ^

                loadstar.yaml:10:18: unknown dimension 'shop'. There are none to choose from.
                  10 |     dimensions: {shop: email}
                     |                  ^""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            columns: {a: cast(amount as decimal(10,2))}        | Put quotes around it: "cast(amount as decimal(10,2))"
            columns: [email] / columns: [amount]               | 'columns' is repeated; it is first given on line 8
            columns: [email, email]                            | two columns named 'email'
            columns: {Amount: amount}                          | Did you mean 'amount'?
            columns: {who: lower(email), n: count(*)} / key: who | The groups need no key
            rules: {a: sum(amount) > 0}                        | cannot hold an aggregate
            columns: {a: sum(amount) + length(email)}          | mixes an aggregate with the column 'email'
            join: {other: {from: sales, by: amount > other.amount}} | is one equality
            join: {other: {from: sales, by: amount = amount}}  | columns of 'other' alone on one side
            join: {other: {from: sale, by: amount = other.amount}} | Did you mean 'sales'?
            columns: {a: "${nope}"}                            | unknown variable 'nope'
            columns: {a: "${env:NOPE}"}                        | NOPE is not set
            columns: {a: amount + 1, b: a + 1}                 | name the value under `let`
            let: {a: b + 1, b: a + 1}                          | form a cycle: a -> b -> a
            rules: {odd: amount}                               | must be a condition
            columns: [amount] / key: amont                     | Did you mean 'amount'?
            columns: [amount] / latest: amount                 | has no `key`
            columns: [amount] / checks: {c: amount > avg(amount)} | mixes aggregates
            columns: [amount] / checks: {c: email = 'x'}       | this expression sees the columns of fact_sale
            columns: {a: other.amount}                         | unknown source 'other'
            columns: {a: *nowhere}                             | no anchor &nowhere
            columns: {a: ${v}}                                 | needs quotes around it
            """)
    void namesOneMistakeOnce(String lines, String expected) {
        assertThat(mistakes(fact(lines))).startsWith("The model has 1 mistake.").contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {calendar: {}}                                         | sold_on          | is text, but the key 'date' of dim_d is date
            {calendar: {from: 2024-02-30}}                         | date '2024-01-01' | must be a date
            {calendar: {from: 2024-02-02, to: 2024-02-01}}         | date '2024-01-01' | ends before it starts
            {calendar: {holidays: USA}}                            | date '2024-01-01' | no holidays for 'USA'
            {clock: hour}                                          | amount           | a time or a timestamp
            {from: sales, key: email, columns: email, dimensions: {up: {dimension: d, by: email}}} | email | form a cycle: d -> d
            {calendar: {}, key: date}                              | date '2024-01-01' | does not go with `calendar`
            {key: a, columns: [a], rows: [1]}                      | {}               | needs `by`
            {key: [a, b], columns: [a, b], rows: [[1, 2]]}         | amount           | gives 1 value, but the key of dim_d has 2
            {key: a, columns: [a, b], rows: [[1, 2], [3]]}         | amount           | this row has 1 value for 2 columns
            {key: a, columns: [a, d_key], rows: [[1, 2]]}          | amount           | two columns named 'd_key'
            {from: sale, key: email, columns: email}               | email            | Did you mean 'sales'?
            {from: sales, columns: email}                          | email            | needs `key`
            {from: sales, key: email, columns: email}              | {missing: rejct} | Did you mean 'reject'?
            """)
    void namesOneMistakeOfALookupOnce(String dimension, String role, String expected) {
        String yaml = fact("dimensions: /   d: " + role) + "dimensions:\n  d: " + dimension + "\n";
        assertThat(mistakes(yaml)).startsWith("The model has 1 mistake.").contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            dimensions: {b: a.boss, a: email}                   | comes after 'b', which can use only the roles above it. Move 'a' up
            dimensions: {a: a.boss}                             | cannot be looked up by its own columns
            dimensions: {a: email, b: a.bos}                    | dim_a has no column 'bos'. Did you mean 'boss'?
            dimensions: {a: email, b: a.a_key}                  | which loadstar adds to dim_a. Use one of: email, boss
            dimensions: {a: email, b: a.b.email}                | one step at a time
            dimensions: {a: emial, b: a.boss}                   | Did you mean 'email'?
            dimensions: {a: email} / columns: {boss: a.boss}    | 'a' is a role, and only a later role's
            dimensions: {a: email, b: a.boss} / key: b          | `key` cannot hold 'b', which uses the role 'a'
            dimensions: {a: min(email), b: max(a.boss)}         | Take that column out of the aggregate
            dimensions: {a: min(email), b: "concat(a.boss, email)"} | with the column 'email'
            dimensions: {a: email, b: a.boss} / join: {a: {from: sales, by: email = a.email}} | Here 'a' means the source
            """)
    void namesOneMistakeOfARoleThroughARoleOnce(String lines, String expected) {
        String yaml = fact(lines) + """
                dimensions:
                  a: {from: sales, key: email, columns: {email: email, boss: upper(email)}}
                  b: {from: sales, key: email, columns: email}
                """;
        assertThat(mistakes(yaml)).startsWith("The model has 1 mistake.").contains(expected);
    }

    @Test
    void refusesToInferThroughADimensionThatWaitsForThoseMembers() {
        String yaml = fact("dimensions: {a: email, b: {by: a.email, missing: infer}}") + """
                dimensions:
                  a: {from: sales, key: email, columns: email, dimensions: {b: email}}
                  b: {from: sales, key: email, columns: email}
                """;
        assertThat(mistakes(yaml)).contains("loadstar.yaml:8:", "the role 'b' infers members of dim_b through dim_a");
        assertThat(mistakes(yaml.replace("{b: email}", "{b: {by: email, missing: infer}}")))
                .startsWith("no mistake");
    }

    @Test
    void aBrokenColumnHidesNoMistakeInTheChecks() {
        assertThat(mistakes(fact("columns: {a: email, b: nope} / checks: {c: zzz = 1, d: a > 1, e: b > 1}")))
                .startsWith("The model has 3 mistakes.");
    }

    @Test
    void refusesAGeneratedNameThatAnEngineWouldCut() {
        assertThat(mistakes(SOURCE + "facts:\n  " + "f".repeat(59) + ": {grain: g, from: sales}"))
                .contains("has 64 characters");
    }

    @Test
    void followsAnchorsAndMerges() {
        Star star = resolve(SOURCE + """
                facts:
                  first: &first {grain: g, from: sales, columns: [amount]}
                  second: {<<: *first, columns: [email]}
                """);
        assertThat(star.all(Fact.class).get(1).table().columnNames())
                .containsExactly("email", "_batch", "_row", "_run");
    }

    @Test
    void aLetMayRefineTheColumnOfItsOwnName() {
        Fact fact = resolve(fact("let: {amount: amount / 2} / columns: [amount]".replace("amount / 2", "amount/2")))
                .all(Fact.class)
                .get(0);
        assertThat(fact.table().column("amount").type()).isEqualTo(Type.DOUBLE);
    }

    @Test
    void aVariableIsNeededOnlyWhereItIsUsed() {
        Model model = read(SOURCE + """
                vars: {unused: "${env:UNSET}", town: "${env:HOME_TOWN}"}
                backends:
                  one: {schema: "${town}: {x} $${y}"}
                  other: {url: "${env:UNSET}"}
                """);
        assertThat(model.backends().get("one").schema().get()).contains("Oslo: {x} ${y}");
        assertThat(model.mistakes().isEmpty()).isTrue();
        assertThat(model.backends().get("other").url().get()).isEmpty();
        assertThat(model.mistakes().isEmpty()).isFalse();
    }

    @Test
    void aMistypedOverrideIsRefused() {
        assertThatThrownBy(() ->
                        new ModelReader(Map.of("dta", "x"), Map.of(), List.of()).parse("name: a\nvars: {data: y}"))
                .hasMessageContaining("Did you mean 'data'?");
    }

    @Test
    void theLineOfAMistakeShowsNoSecret() {
        assertThat(mistakes(SOURCE
                        + "backends:\n  one: {ulr: 'jdbc:x://me:hunter2@host/db?token=hunter2', password: hunter2}"))
                .contains("Did you mean 'url'?")
                .doesNotContain("hunter2");
    }

    @Test
    void refusesWhatWouldExplode() {
        StringBuilder aliases = new StringBuilder("name: a\nvars:\n  v0: &v0 [x, x]\n");
        StringBuilder variables = new StringBuilder("name: ${v60}\nvars:\n  v20: xx\n");
        for (int i = 1; i <= 40; i++) {
            aliases.append("  v%d: &v%d [*v%d, *v%d]\n".formatted(i, i, i - 1, i - 1));
            variables.append("  v%d: ${v%d}${v%d}\n".formatted(i + 20, i + 19, i + 19));
        }
        assertThat(mistakes(aliases.toString())).contains("with its aliases written out");
        assertThat(mistakes(variables.toString())).contains("passes 1 MB");
        assertThat(mistakes("name: " + "[".repeat(10_000))).contains("nests more than 50");
    }
}
