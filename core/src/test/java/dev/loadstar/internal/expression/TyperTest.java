package dev.loadstar.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.type.Type;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TyperTest {
    /** A name's first letter gives its type. */
    private static final Scope COLUMNS = name -> new Reference(
            name.qualifier().orElse("t"),
            name.name(),
            Map.of(
                            's',
                            Type.TEXT,
                            'x',
                            Type.DOUBLE,
                            'm',
                            Type.decimal(10, 2),
                            'b',
                            Type.BOOLEAN,
                            'd',
                            Type.DATE,
                            'c',
                            Type.TIME)
                    .getOrDefault(name.name().charAt(0), Type.INTEGER));

    private static Expression type(String text) {
        return Typer.type(Parser.parse(text), COLUMNS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            i + j * k; i + (j * k)
            i - j - k; (i - j) - k
            -i * j; (-i) * j
            s || i + 1; s || (i + 1)
            not i = j and b or b2; ((not (i = j)) and b) or b2
            i = j is null; (i = j) is null
            i between 1 and 2 and b; (i between 1 and 2) and b
            s not like 'a' || s; not (s like ('a' || s))
            i != j; i <> j
            b is not true; b is distinct from true
            CASE i WHEN 1 THEN 2 END; case when i = 1 then 2 else null end
            d > '2024-01-31'; d > date '2024-01-31'
            left(s, i); substr(s, 1, i)
            regexp_extract(s, 'a'); regexp_extract(s, 'a', 0)
            """)
    void readsAsSqlDoes(String text, String spelledOut) {
        assertThat(type(text)).isEqualTo(type(spelledOut));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order",
                "limit",
                "group",
                "index",
                "user",
                "date",
                "time",
                "year",
                "end",
                "from",
                "case",
                "count",
                "interval",
                "_row",
                "Größe",
                "価格",
                "नाम"
            })
    void keywordsAndAnyScriptNameColumns(String name) {
        assertThat(Expressions.references(type("case when 1 > 0 then coalesce(" + name + ", o." + name + ") end")))
                .extracting(reference -> reference.relation() + "." + reference.column())
                .containsExactly("t." + name, "o." + name);
    }

    @Test
    void aQuotedNameKeepsItsCharacters() {
        assertThat(Parser.parse(" o.\"a \"\"b\"\"\""))
                .isEqualTo(new Syntax.Named(new Name(Optional.of("o"), "a \"b\"", true, 1)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            s > 5; 4; '>' cannot mix text with integer. Write cast(x as integer) around the text
            i + s; 4; to join text, use ||
            d + 1; 0; Use date_add('day', n, t)
            m % 2; 0; '%' needs integer here, but this is decimal(10,2). Write cast(x as integer)
            i and b; 0; 'and' needs boolean here, but this is integer
            s || x; 5; cast(cast(x as decimal(12,2)) as text)
            cast(d as integer); 0; There is no cast from date to integer
            cast(i as decimal); 10; Write decimal(p,s)
            cast(i as intger); 10; Did you mean 'integer'?
            d = '31/01/2024'; 4; '31/01/2024' is not a date. Write one like '2024-01-31'
            lowr(s); 0; Did you mean 'lower'?
            year(d); 0; Write extract(year from t)
            log(x); 0; loadstar has no function 'log'. Write ln(x)
            sin(x); 0; loadstar has no function 'sin'. Compute it with the engine's own function
            datediff(day, d, d2); 0; Write date_diff('day', earlier, later)
            listagg(s, ','); 0; Write string_agg(x, ', ')
            now(); 0; nothing reads the clock
            1 + row_number(); 4; It needs `over (...)` after it, which only a `select` can have
            regexp(s); 0; Write regexp_like(s, 'pattern')
            sqrt(s); 5; 'sqrt' needs a number
            left(s, -2); 8; Write left(s, length(s) - 2)
            regexp_like(s, s2); 15; A pattern must be written as a text
            regexp_like(s, 'ab(?=c)'); 15; At character 3 of the pattern, there is no lookahead
            regexp_like(s, '(a)\\1'); 15; cannot refer to its own groups
            regexp_like(s, 'a(?i)b'); 15; at the very start
            regexp_like(s, '[[:alpha:]]'); 15; Write a-zA-Z
            regexp_like(s, '[z-a]'); 15; a range must go from one character up to another
            regexp_like(s, '😀[a'); 15; At character 2 of the pattern, this [ is never closed
            regexp_like(s, '*.csv'); 15; this * repeats nothing
            regexp_like(s, 'a++'); 15; no possessive repeats
            regexp_like(s, 'a{256}'); 15; between 1 and 255
            regexp_like(s, '(a*)*'); 15; what is repeated can be empty
            regexp_like(s, '(a{200}){200}'); 15; This pattern is too large
            regexp_like(s, '(((((((((((((((((a)))))))))))))))))'); 15; nested more than 16 deep
            regexp_extract(s, '.{1,200},'); 18; in too many ways
            regexp_extract(s, '(a)', 2); 25; The pattern has no group 2
            regexp_extract(s, '(a)+', 1); 26; Put the repeat inside the group
            regexp_replace(s, ' *', ''); 18; write + for *
            regexp_replace(s, 'a', 'b\\n'); 23; At character 2 of the replacement
            regexp_replace(s, 'a', s2); 23; The replacement must be written as a text
            date_add('days', 1, d); 9; Did you mean 'day'?
            extract(year from c); 18; A time has no 'year'
            substr(s); 0; Write substr(text, start, length)
            round(m, i); 9; a number from 0 to 38
            sum(max(i)); 4; An aggregate cannot hold another
            sum(distinct i); 0; take 'distinct'
            sum(i) over (); 7; no 'over' clause
            s like 'a!' escape '!'; 7; follow each !
            i < j < k; 6; Comparisons do not chain
            i::text; 1; write cast(x as type)
            i == 1; 2; a single '='
            i -- one; 2; no '--' comment
            unit price; 5; Put a name that has spaces in double quotes
            2nd; 0; put its name in double quotes
            'open; 0; never closed
            (i + 1; 6; Expected ')', but found the end
            ""; 0; Expected a value
            """)
    void aMistakeSaysWhereAndWhatToDo(String text, int offset, String advice) {
        assertThatThrownBy(() -> type(text))
                .hasMessageContaining(advice)
                .isInstanceOfSatisfying(
                        ExpressionMistake.class,
                        mistake -> assertThat(mistake.offset()).isEqualTo(offset));
    }

    @Test
    void aHintTypesOnlyUntypedLiterals() {
        assertThat(Typer.type(Parser.parse("null"), COLUMNS, Type.DATE)).isEqualTo(new Literal(null, Type.DATE));
        assertThat(Typer.type(Parser.parse("'10:30'"), COLUMNS, Type.TIME))
                .isEqualTo(new Literal(LocalTime.of(10, 30), Type.TIME));
        assertThat(Typer.type(Parser.parse("s"), COLUMNS, Type.DATE).type()).isEqualTo(Type.TEXT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "not ", "- ", "abs(", "case when ", "i * ", "i is null is "})
    void deepNestingIsRefused(String repeated) {
        assertThatThrownBy(() -> type(repeated.repeat(30_000) + "i")).isInstanceOf(ExpressionMistake.class);
    }

    @Test
    void namesThatDoubleAtEachStepAreRefused() {
        assertThatThrownBy(() -> {
                    Expression doubled = type("i");
                    for (int step = 0; step < 60; step++) {
                        Expression before = doubled;
                        doubled = Typer.type(Parser.parse("a + a"), name -> before);
                    }
                })
                .hasMessageContaining("more than 50000 parts");
    }

    @Test
    void anyTextIsAnExpressionOrAMistake() {
        String[] words =
                ("( ) ( ) , . * + - || = < i s m d x null 1 2.5 'a' 'day' not and is in like escape between case when then else end"
                                + " cast as date text count distinct sum round extract from date_add lpad nullif least")
                        .split(" ", -1);
        Random random = new Random(1);
        int typed = 0;
        for (int i = 0; i < 50_000; i++) {
            String text = random.ints(1 + random.nextInt(6), 0, words.length)
                    .mapToObj(index -> words[index])
                    .collect(Collectors.joining(" "));
            try {
                type(text);
                typed++;
            } catch (ExpressionMistake mistake) {
                assertThat(mistake.offset()).as(text).isBetween(0, text.length());
            }
        }
        assertThat(typed).isGreaterThan(1000);
    }

    @Test
    void anyTextIsAPatternOrAMistake() {
        String[] signs = "( ) ( ) [ ] ^ $ | * + ? { } 2 , - \\ \\ a b d p x : . (?: (?i) 😀".split(" ", -1);
        Random random = new Random(1);
        int typed = 0;
        for (int i = 0; i < 20_000; i++) {
            String pattern = random.ints(random.nextInt(8), 0, signs.length)
                    .mapToObj(index -> signs[index])
                    .collect(Collectors.joining());
            try {
                type("regexp_extract(s, '" + pattern + "')");
                typed++;
            } catch (ExpressionMistake mistake) {
                assertThat(mistake).as(pattern).hasMessageStartingWith("At character ");
            }
        }
        assertThat(typed).isGreaterThan(1000);
    }

    @Test
    void aggregatesCanBeListedAndSwappedForColumns() {
        Expression ratio = type("sum(i) / count(*) + sum(i)");
        List<Expression.Aggregate> aggregates = Expressions.aggregates(ratio);
        Expression outer = Expressions.replace(
                ratio,
                part -> part instanceof Expression.Aggregate aggregate
                        ? Optional.of(new Reference("t", "i" + aggregates.indexOf(aggregate), part.type()))
                        : Optional.empty());
        assertThat(outer).isEqualTo(type("i0 / i1 + i0"));
    }

    @Test
    void kindsThatDoNotCompareMakeNoKey() {
        assertThat(Expressions.asKey(type("s"), Type.INTEGER)).isEmpty();
        assertThat(Expressions.asKey(type("s"), Type.TEXT)).contains(type("s"));
    }
}
