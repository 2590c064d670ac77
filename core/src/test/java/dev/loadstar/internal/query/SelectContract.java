package dev.loadstar.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.query.random.RandomSelects;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What queries mean, which is the same on every engine. Each backend's module has a subclass. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SelectContract {
    private ExpressionEngine warehouse;
    private SelectEngine engine;

    protected abstract ExpressionEngine open(Path folder) throws SQLException;

    /** How many random queries are tried. The exhaustive profile takes ten times as many, and {@code -Dselects} any number. */
    protected abstract int randomCount();

    /** Whether the engine plans a large query in the time that an ordinary run has. */
    protected boolean isQuick() {
        return true;
    }

    @BeforeAll
    void connect(@TempDir Path folder) throws SQLException {
        warehouse = open(folder);
        engine = new SelectEngine(warehouse);
    }

    @AfterAll
    void close() throws SQLException {
        if (warehouse != null) {
            warehouse.close();
        }
    }

    @Test
    void randomSelectsMatchTheReference() throws SQLException {
        int count = Integer.getInteger("selects", randomCount() * (Boolean.getBoolean("exhaustive") ? 10 : 1));
        assertThat(new RandomSelects(count).differences(engine)).isEmpty();
    }

    /** Each is as large as real use gets, or just under a limit that {@link QueryLimitsTest} shows. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            derived tables; 60; 62
            chained with; 40; 42
            chained groups; 48; 50
            chained windows; 48; 98
            doubling with; 6; 128
            doubling columns; 40; 2199023255552
            shared with; 60; 62
            joins; 99; 3
            left joins; 99; 3
            full joins; 6; 3
            unions; 120; 14880
            values; 5000; 12502500
            subqueries; 70; 2625
            tests; 70; 3
            correlated in; 8; 3
            windows; 100; 300
            """)
    void largeSelectsRun(String shape, int size, long expected) throws SQLException {
        assumeTrue(isQuick() || Boolean.getBoolean("exhaustive"), "only in the exhaustive profile");
        engine.create("t", LargeSelects.COLUMNS, List.of(List.of(1L, 1L), List.of(2L, 2L)));
        assertThat(engine.stored(LargeSelects.of(shape, size))).containsExactly(List.of(expected));
    }

    /** Every column is a key of the sort, and only the last one tells the rows apart. */
    @Test
    void aHundredTextsBreakTies() throws SQLException {
        engine.create(
                "wide",
                Lists.generate(100, i -> new Column("s" + (i + 1), Type.TEXT)),
                Lists.map(
                        List.of("b", "c", "a"),
                        last -> Lists.<Object>concat(Collections.nCopies(99, "same"), List.of(last))));
        assertThat(
                        engine
                                .stored(
                                        "select lag(s100, 1, '-') over (order by s1) as before, * from wide order by s2")
                                .stream()
                                .map(row -> row.get(0) + " " + row.get(100)))
                .containsExactly("- a", "a b", "b c");
        assertThat(engine.rows("select distinct * from wide limit 2").stream().map(row -> row.get(99)))
                .containsExactly("a", "b");
    }
}
