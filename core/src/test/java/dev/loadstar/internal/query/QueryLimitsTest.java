package dev.loadstar.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.expression.ExpressionMistake;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A query that is too large is refused with what to do, and neither the stack nor the memory runs out on the way. */
class QueryLimitsTest {
    private static final PlainTables TABLES = new PlainTables(Map.of("t", LargeSelects.COLUMNS));

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            brackets; 100000; is nested more than 64 levels deep. Move a part
            bracketed queries; 100000; is nested more than 64 levels deep
            bracketed tables; 100000; is nested more than 64 levels deep
            derived tables; 5000; is nested more than 64 levels deep
            values of subqueries; 5000; is nested more than 64 levels deep
            values of subqueries; 31; more than 50 groups, windows and joined subqueries
            chained with; 5000; more than 200 queries under 'with'
            chained groups; 199; more than 50 groups, windows and joined subqueries
            chained windows; 199; more than 50 groups, windows and joined subqueries
            doubling with; 199; joins more than 100 tables and subqueries
            correlated doubling with; 199; more than 5000 steps
            shared with; 61; more than 60 parts that are each read several times
            joins; 5000; more than 500 tables
            joins; 100; joins more than 100 tables and subqueries
            full joins; 499; more than 900 tables and subqueries
            unions; 5000; more than 500 tables
            selects; 5000; more than 1000 selects
            alternating unions; 2000; more than 20 changes between
            values; 50000; is longer than 500000 characters
            computed values; 2000; more than 900 tables and subqueries
            computed values; 20000; more than 5000 steps
            subqueries; 200; joins more than 100 tables and subqueries
            correlated in; 30; more than 900 tables and subqueries
            correlated not in; 5; more than 900 tables and subqueries
            correlated not in; 30; more than 5000 steps
            doubling aliases; 60; more than 50000 parts
            columns; 10000; more than 1590 columns
            doubling stars; 199; more than 1590 columns
            named windows; 10000; or on too many others
            """)
    void isRefused(String shape, int size, String message) {
        String text = LargeSelects.of(shape, size);
        assertThatThrownBy(() -> TABLES.compile(text))
                .isInstanceOfSatisfying(
                        ExpressionMistake.class,
                        mistake -> assertThat(mistake.offset()).isBetween(0, text.length()))
                .hasMessageContaining(message);
    }
}
