package dev.loadstar.internal.run;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.plan.step.Evidence;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.sql.Table;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Steps as SQL to read. A step is taken apart by its components, so that a new kind of step needs nothing here. */
final class StepText {
    private StepText() {}

    static List<String> of(Object part) {
        if (part instanceof Sql || part instanceof SqlStatement) {
            return List.of(part.toString().strip() + ";");
        }
        if (part instanceof Optional<?> optional) {
            return optional.map(StepText::of).orElse(List.of());
        }
        if (part instanceof List<?> list) {
            return list.stream().flatMap(item -> of(item).stream()).toList();
        }
        if (part instanceof Step.Measure measure) {
            return of(measure.ofAdded().orElse(measure.query()));
        }
        if (part instanceof Step.Delete delete) {
            return of(SqlStatement.delete(delete.table().name(), delete.condition()));
        }
        if (part instanceof Step.Forget forget) {
            return of(SqlStatement.delete(forget.table(), Optional.of(forget.condition())));
        }
        if (part instanceof Step.Append append) {
            return insert(append.table(), append.select());
        }
        if (part instanceof Step.Generate generate) {
            return insert(generate.dimension(), generate.select());
        }
        if (part instanceof Step.UntilNoneInferred rounds) {
            List<String> lines = new ArrayList<>(List.of(comment("until no member is inferred:")));
            rounds.tasks().forEach(task -> lines.addAll(of(task.steps())));
            lines.add(comment("end"));
            return lines;
        }
        if (part instanceof Step.Migrate migrate) {
            return of(List.of(
                    migrate.renames(),
                    migrate.derived().stream().map(Replacement::drop).toList(),
                    migrate.statements(),
                    migrate.derived().stream().map(Replacement::create).toList()));
        }
        if (part instanceof Step.Refresh refresh) {
            return refresh(refresh);
        }
        if (part instanceof Step.Shape shape) {
            return List.of(comment("makes the table " + shape.refresh().mart() + " here, for the project's scripts"));
        }
        if (part instanceof Step.Scripts scripts) {
            return scripts.pending().stream()
                    .map(script -> comment(ProjectScripts.FOLDER + "/" + script.name()) + "\n"
                            + script.text().strip())
                    .toList();
        }
        if (part instanceof Evidence.Offenders offenders) {
            return of(Sql.raw(offenders.query()));
        }
        boolean runs = (part instanceof Step || part instanceof Evidence) && !(part instanceof Step.IfProfiling);
        return runs ? components(part) : List.of();
    }

    static String comment(String text) {
        return "-- " + text.replaceAll("\\R", " ");
    }

    private static List<String> refresh(Step.Refresh step) {
        Sql mart = Sql.table(step.mart());
        SqlStatement create =
                step.create().orElse(SqlStatement.createTable(step.mart(), Sql.of("{} limit 0", step.select())));
        List<String> lines = new ArrayList<>();
        if (step.before().isEmpty()) {
            lines.addAll(of(create));
        } else if (step.surely() || step.create().isEmpty()) {
            lines.add(comment("if its columns have changed:"));
            lines.addAll(of(List.of(Sql.of("drop table {}", mart), create)));
            lines.add(comment("end"));
        }
        lines.addAll(of(List.of(Sql.of("delete from {}", mart), Sql.of("insert into {}\n{}", mart, step.select()))));
        if (!step.surely() && !step.always()) {
            lines.add(0, comment("if a table that it reads has changed:"));
            lines.add(comment("end"));
        }
        return lines;
    }

    private static List<String> insert(Table table, Sql select) {
        return of(SqlStatement.insert(table, select));
    }

    private static List<String> components(Object step) {
        String name = Names.snakeCase(step.getClass().getSimpleName()).replace('_', ' ');
        boolean branches = name.startsWith("if ");
        List<String> lines = new ArrayList<>();
        for (RecordComponent component : step.getClass().getRecordComponents()) {
            List<String> inner;
            try {
                inner = of(component.getAccessor().invoke(step));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            if (branches && !inner.isEmpty()) {
                lines.add(comment(
                        component.getName().equals("otherwise")
                                ? "unless " + name.substring("if ".length()) + ":"
                                : name + ":"));
                lines.addAll(inner);
                lines.add(comment("end"));
            } else {
                lines.addAll(inner);
            }
        }
        return lines;
    }
}
