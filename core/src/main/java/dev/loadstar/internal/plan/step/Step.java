package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One piece of a build's work. None of them commits. */
public sealed interface Step permits Step.Run, Write, Count, Assert, Step.When, Step.Repeat, Step.Later, Migrate {
    /** The step as {@code loadstar plan} shows it: its statements, and comments on when they run. */
    List<String> text();

    static Step run(SqlStatement statement) {
        return new Run(statement);
    }

    static Step when(Condition condition, List<Step> steps) {
        return new When(condition, steps, List.of());
    }

    /** Steps that run only if a query's count is not 0. */
    static Step ifAny(Sql count, List<Step> steps) {
        return when(new Condition.Any(count), steps);
    }

    /** A statement whose effect is not counted. */
    record Run(SqlStatement statement) implements Step {
        @Override
        public List<String> text() {
            return StepText.of(statement);
        }
    }

    /** Steps that depend on what the build has found so far. */
    record When(Condition condition, List<Step> then, List<Step> otherwise) implements Step {
        @Override
        public List<String> text() {
            return condition == Condition.Flag.PROFILING
                    ? StepText.of(otherwise)
                    : Lists.concat(
                            condition instanceof Condition.Any any ? StepText.of(any.count()) : List.of(),
                            StepText.block("if " + condition.text(), StepText.of(then)),
                            StepText.block("unless " + condition.text(), StepText.of(otherwise)));
        }
    }

    /** Words for {@code loadstar plan}, which do nothing. */
    static Step note(String words) {
        return new Later(List.of(words), List::of, loading -> {});
    }

    /** Work that is worked out only when its turn has come, and that {@code loadstar plan} does not show. */
    static Step later(Consumer<Loading> work) {
        return new Later(List.of(), List::of, work);
    }

    /**
     * Work that is worked out only when its turn has come, since it depends on the rows that earlier steps have changed.
     *
     * @param preview steps with the same effect, for {@code loadstar plan} to show after the words
     */
    record Later(List<String> words, Supplier<List<Step>> preview, Consumer<Loading> work) implements Step {
        @Override
        public List<String> text() {
            return Lists.concat(Lists.map(words, StepText::comment), StepText.of(preview.get()));
        }
    }

    /** Runs tasks over and over, until a round of them infers no member. */
    record Repeat(List<Plan.Task> tasks) implements Step {
        @Override
        public List<String> text() {
            return StepText.block(
                    "until no member is inferred",
                    tasks.stream()
                            .flatMap(task -> StepText.of(task.steps()).stream())
                            .toList());
        }
    }
}
