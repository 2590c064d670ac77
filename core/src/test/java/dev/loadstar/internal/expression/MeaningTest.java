package dev.loadstar.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.expression.RandomExpressions.Trial;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The parser, the typer and the reference evaluator, with no engine. {@link ExpressionContract} holds each engine to the same. */
class MeaningTest {
    private static final List<Trial> TRIALS = RandomExpressions.ofAllKinds(1500).trials(true);

    @Test
    void eachLineOfTheTableHolds() throws IOException {
        Meanings.assertEveryLineHolds(Meanings::reference);
    }

    /** The planner looks for the row at fault only in expressions that can fail. */
    @Test
    void whatFailsOnSomeRowIsKnownToBeAbleTo() {
        assertThat(TRIALS)
                .filteredOn(trial -> !trial.failing().isEmpty())
                .hasSizeGreaterThan(100)
                .filteredOn(trial -> !Expressions.canFailWithin(trial.expression()))
                .extracting(Trial::text)
                .isEmpty();
    }

    @Test
    void everyValueIsOfTheTypeThatTheTyperGave() {
        for (Trial trial : TRIALS) {
            Class<?> expected = switch (trial.expression().type().kind()) {
                case TEXT -> String.class;
                case INTEGER -> Long.class;
                case DECIMAL -> BigDecimal.class;
                case DOUBLE -> Double.class;
                case BOOLEAN -> Boolean.class;
                case DATE -> LocalDate.class;
                case TIME -> LocalTime.class;
                case TIMESTAMP -> LocalDateTime.class;
            };
            assertThat(trial.expected().values())
                    .as(trial.text())
                    .allMatch(value -> value == null || expected.isInstance(value));
        }
    }
}
