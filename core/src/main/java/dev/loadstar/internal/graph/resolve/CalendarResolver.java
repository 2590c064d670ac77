package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.Holidays;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Resolves a generated calendar, with the columns that the model adds to it. */
record CalendarResolver(DimensionModel model, NameRules names, ZoneId timezone, Mistakes mistakes) {
    /** Empty if one of those has a mistake. */
    Optional<Dimension> resolve(DimensionModel.Days days, Column key) {
        Optional<Holidays> holidays = days.holidays().flatMap(code -> Holidays.of(code, mistakes));
        List<Column> columns = new ArrayList<>();
        CalendarColumns.of(key.name(), days, Input.reference(CalendarColumns.DAY))
                .forEach((name, value) -> columns.add(new Column(name, value.type())));
        List<String> known = new ArrayList<>(Lists.map(columns, Column::name));
        Map<String, Expression> own = new LinkedHashMap<>();
        for (Definition column : model.columns()) {
            if (known.contains(column.name().text())) {
                mistakes.add(
                        column.name(),
                        "the calendar has a column " + Values.show(column.name().text())
                                + " already. Give yours another name.");
                continue;
            }
            names.claim(column.name().text(), column.name());
            Formulas formulas = new Formulas(new TableScope(names.table(), known, columns, timezone), mistakes);
            formulas.column(column).filter(formulas::isOfRow).ifPresent(formula -> {
                own.put(
                        formula.name(),
                        Expressions.replaceColumns(formula.value(), used -> own.getOrDefault(used.column(), used)));
                columns.add(formula.column());
            });
            known.add(column.name().text());
        }
        Table table = new Table(
                names.table(),
                Table.Kind.DIMENSION,
                columns,
                List.of(key.name()),
                List.of(CalendarColumns.DAY.name()),
                List.of());
        Dimension.Calendar calendar = new Dimension.Calendar(
                table, days, holidays, own, names.checks(columns, false, List.of(), List.of(), model.checks()));
        checkBounds(calendar);
        return own.size() == model.columns().size() ? Optional.of(calendar) : Optional.empty();
    }

    private void checkBounds(Dimension.Calendar calendar) {
        if (calendar.grows() && calendar.last().isBefore(calendar.first())) {
            mistakes.add(model.name(), "a calendar grows only between 1900 and 2100. Give both `from` and `to`.");
        }
        if (calendar.first().isBefore(Dimension.Calendar.EARLIEST)
                || calendar.last().isAfter(Dimension.Calendar.LATEST)) {
            calendar.days()
                    .holidays()
                    .ifPresent(code -> mistakes.add(
                            code, "holidays are known only between 1900 and 2100. Narrow `from` and `to`."));
        }
    }
}
