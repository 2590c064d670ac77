package dev.loadstar.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.sql.SqlLexer.Rule;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlLexerTest {
    private static final SqlLexer STANDARD = new SqlLexer();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            HASH_COMMENTS    | a #b              | a                 | a,#,b
            NESTED_COMMENTS  | a /* /* */ b */ c | a,c               | a,b,*,/,c
            CODE_IN_COMMENTS | a /*! b */        | a,/,*,!,b,*,/     | a
            DOLLAR_QUOTES    | $t$a;$$b$t$ c     | $t$a;$$b$t$,c     | $t$a,;,$$b$t$,c
            DOLLAR_QUOTES    | a$$ 1$$;$$        | a$$,1,$$;$$       | a$$,1$$,;,$$
            ESCAPE_STRINGS   | E'\\';' a         | E'\\';',a         | E,'\\',;,' a
            BACKTICK_NAMES   | `a;``b`           | `a;``b`           | `,a,;,`,`,b,`
            BRACKET_NAMES    | [a;b] c           | [a;b],c           | [,a,;,b,],c
            """)
    void eachRuleChangesWhatIsOneToken(Rule rule, String text, String with, String without) {
        assertThat(tokens(new SqlLexer(rule), text)).isEqualTo(with);
        assertThat(tokens(STANDARD, text)).isEqualTo(without);
    }

    @Test
    void quotesAreDoubledAndABackslashEscapesNothing() {
        assertThat(tokens(STANDARD, "'it''s' 'a\\' \"x\"\"y\" -- z\r;")).isEqualTo("'it''s','a\\',\"x\"\"y\",;");
    }

    @Test
    void whatNeverEndsTakesTheRest() {
        assertThat(tokens(STANDARD, "a 'b; c")).isEqualTo("a,'b; c");
        assertThat(tokens(STANDARD, "a /*/ b; c")).isEqualTo("a,/*/ b; c");
        assertThat(tokens(SqlLexer.PORTABLE, "a $$b; c")).isEqualTo("a,$$b; c");
    }

    @Test
    void aLongLiteralNeedsNoDeepStack() {
        String escapes = "E'" + "a\\'''".repeat(100_000) + "'";
        assertThat(SqlLexer.PORTABLE
                        .read(escapes + " '" + "a''".repeat(100_000) + "'")
                        .tokens())
                .hasSize(2);
    }

    @Test
    void namesAreFoundOutsideLiteralsAndComments() {
        SqlLexer lexer = new SqlLexer(Rule.BRACKET_NAMES, Rule.BACKTICK_NAMES, Rule.ESCAPE_STRINGS);
        assertThat(lexer.read("[A b] /* don't */ `c``d` \"E\" e'f' 'g' 1").names())
                .containsOnly("a b", "c`d", "e");
    }

    @Test
    void aSearchLooksIntoTheBodiesOfFunctions() {
        assertThat(SqlLexer.SEARCHING
                        .read("do $$ table a $$; /*!50001 table b */")
                        .names())
                .contains("a", "b");
    }

    @Test
    void onlyTheGivenTablesOfTheSchemaLoseTheirQualifier() {
        SqlText query = STANDARD.read("select S.t.a, 's.t' from c.\"s\".t, s.u, other.s.t, ss.t");
        assertThat(query.unqualified(List.of("c", "s"), Set.of("t")))
                .isEqualTo("select t.a, 's.t' from t, s.u, other.s.t, ss.t");
    }

    private static String tokens(SqlLexer lexer, String text) {
        return lexer.read(text).tokens().stream().map(SqlText.Token::text).collect(Collectors.joining(","));
    }
}
