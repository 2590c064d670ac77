package dev.loadstar.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SingleQueryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1",
                "((SELECT 1) union (select 2))",
                "select ';', 'it''s; fine', \"a;\"\"b\"",
                "select 'ends in a backslash\\'",
                "select E'\\'; still text'",
                "select $$a;b$$, $tag$ $$; $tag$",
                "select /* ; /* ; */ ; */ 1 -- ;\n + 2",
                "with t as (select 1) select * from t",
                "select 1 as `a;b`"
            })
    void takesOneQueryOutOfItsCommentsAndSemicolon(String query) {
        assertThat(SingleQuery.of(query)).isEqualTo(query);
        assertThat(SingleQuery.of("-- why\n/* how */ " + query + " ; ; -- done"))
                .isEqualTo(query);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "commit; delete from t",
                "select 1; select 2",
                "select 'a\\'; delete from t --'",
                "select date'a\\'; delete from t --'",
                "select 1 as a$$; delete from t --$$",
                "select 1 --\r; delete from t",
                "select E'\\\\'; delete from t"
            })
    void refusesASecondStatement(String text) {
        assertRefused(text, "a second statement");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "delete from t",
                "/* select */ DROP table t",
                "copy t to 'f'",
                "attach 'f' as f",
                "commit",
                "select 1 into outfile 'f'",
                "select 1 /*!50000INTO*/ /**/ dumpfile 'f'"
            })
    void refusesWhatIsNoQuery(String text) {
        assertRefused(text, "read-only");
    }

    @Test
    void refusesWhatOnlyTheEngineTakesForASecondStatement() {
        String text = "select 1 # '\n; delete from t -- '";
        assertThatThrownBy(() -> SingleQuery.of(text, new SqlLexer(SqlLexer.Rule.HASH_COMMENTS)))
                .hasMessageContaining("a second statement");
    }

    @Test
    void refusesNothingAndAnOpenComment() {
        assertRefused(" -- nothing\n;", "empty");
        assertRefused("select 1 /* /* */ where false", "never ends");
    }

    private static void assertRefused(String text, String phrase) {
        assertThatThrownBy(() -> SingleQuery.of(text))
                .hasMessageContaining(phrase)
                .isInstanceOfSatisfying(
                        LoadstarException.class,
                        failure -> assertThat(failure.fault()).isEqualTo(Fault.MODEL));
    }
}
