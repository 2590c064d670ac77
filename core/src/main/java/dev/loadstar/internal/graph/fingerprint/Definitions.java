package dev.loadstar.internal.graph.fingerprint;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.TableName;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.spi.source.layout.RowOptions;
import dev.loadstar.type.Column;
import java.nio.charset.Charset;
import java.time.DayOfWeek;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes what the model defines as the text whose fingerprint a warehouse stores. Descriptions, layout and places in
 * the model are left out.
 *
 * <p>The text is a stored format. If it changed for a model that has not, users' tables would be loaded again or ask for
 * {@code --allow-loss}. So nothing here relies on a Java name, and a new option is written only where a model gives it.
 */
public final class Definitions {
    /** Raise this when a release gives other rows for the same definition, so that built tables are loaded again. */
    private static final int MEANING = 1;

    private Definitions() {}

    /** The stored fingerprint of a table's definition. */
    public static String fingerprint(String definition) {
        return Fingerprint.of(MEANING + definition);
    }

    public static String expression(Expression node) {
        if (node instanceof Expression.Reference column) {
            return "Reference[relation=" + column.relation() + ", column=" + column.column() + typed(node);
        }
        if (node instanceof Expression.Literal literal) {
            Object value = literal.value();
            return node.type()
                    + (value == null ? " null" : " '" + Values.format(value).replace("'", "''") + "'");
        }
        if (node instanceof Expression.Call call
                && (call.operator() == Operator.INSTANT || call.operator() == Operator.INSTANT_KEY)) {
            // The model wrote only the timestamp.
            return expression(call.arguments().get(0));
        }
        if (node instanceof Expression.Call call) {
            return "Call[operator=" + StoredNames.of(call.operator()) + ", arguments=" + expressions(call.arguments())
                    + typed(node);
        }
        if (node instanceof Expression.Cast cast) {
            return "Cast[operand=" + expression(cast.operand()) + ", type=" + cast.type() + ", mode="
                    + StoredNames.of(cast.mode()) + "]";
        }
        if (node instanceof Expression.Dated dated) {
            return "Dated[action=" + StoredNames.of(dated.action()) + ", part=" + dated.part() + ", arguments="
                    + expressions(dated.arguments()) + typed(node);
        }
        Expression.Aggregate aggregate = (Expression.Aggregate) node;
        return "Aggregate[kind=" + StoredNames.of(aggregate.kind()) + ", argument="
                + optional(aggregate.argument().map(Definitions::expression))
                + (aggregate.arguments().size() > 1 ? ", arguments=" + expressions(aggregate.arguments()) : "")
                + typed(node);
    }

    private static String typed(Expression node) {
        return ", type=" + node.type() + "]";
    }

    private static String expressions(List<? extends Expression> nodes) {
        return list(nodes.stream().map(Definitions::expression));
    }

    private static String formula(Formula formula) {
        return formula.name() + "=" + expression(formula.value());
    }

    private static String formulas(List<Formula> formulas) {
        return list(formulas.stream().map(Definitions::formula));
    }

    /** What decides a fact's rows. */
    public static String fact(Fact fact) {
        return pipeline(fact.pipeline())
                + fact.grouping().map(groups -> formulas(groups.values())).orElse("")
                + formulas(fact.columns())
                + lookups(fact.lookups());
    }

    /** What decides a dimension's rows, given the columns whose history it keeps. */
    public static String dimension(Dimension dimension, Set<String> tracked) {
        if (dimension instanceof Dimension.Minted minted) {
            return pipeline(minted.pipeline())
                    + formulas(minted.columns())
                    + lookups(minted.lookups())
                    + minted.refusesDisagreement()
                    + columns(minted.tracking().columns())
                    + list(tracked.stream());
        }
        if (dimension instanceof Dimension.Calendar calendar) {
            Optional<String> holidays = calendar.holidays()
                    .map(days -> "Holidays[country=" + days.country() + ", region=" + optional(days.region()) + "]");
            return key(dimension) + optional(calendar.days().fiscalYearStarts().map(String::valueOf)) + " "
                    + optional(holidays) + addedTo(calendar);
        }
        return key(dimension);
    }

    private static String addedTo(Dimension.Calendar calendar) {
        DimensionModel.Days days = calendar.days();
        return (days.weekStarts() == DayOfWeek.MONDAY
                        ? ""
                        : " weekStarts=" + days.weekStarts().getValue())
                + days.retail()
                        .map(retail -> " retail=" + list(retail.weeks().stream().map(String::valueOf)) + retail.month())
                        .orElse("")
                + calendar.own().entrySet().stream()
                        .map(column -> " " + column.getKey() + "=" + expression(column.getValue()))
                        .collect(Collectors.joining());
    }

    /** What decides a hierarchy's rows, beside its dimension's members. */
    public static String hierarchy(Hierarchy hierarchy) {
        return hierarchy.dimension().tableName() + " " + StoredNames.of(hierarchy.missing());
    }

    /** What decides which natural keys a dimension has members for. */
    public static String key(Dimension dimension) {
        if (dimension instanceof Dimension.Minted minted) {
            return list(
                    minted.key().stream().map(part -> expression(part.value())).sorted());
        }
        return dimension instanceof Dimension.Calendar calendar
                ? optional(calendar.from().map(Values::format)) + " "
                        + optional(calendar.to().map(Values::format))
                : columns(dimension.naturalKey());
    }

    public static String lookups(List<Lookup> lookups) {
        return lookups.stream()
                .map(lookup -> lookup.role()
                        + lookup.dimension().tableName()
                        + columns(lookup.dimension().naturalKey())
                        + key(lookup.dimension())
                        + formulas(lookup.formulas())
                        + StoredNames.of(lookup.missing())
                        + lookup.dimension().tracking().infers()
                        // A calendar's columns change only with its definition. Other dimensions record their changes.
                        + (lookup.dimension() instanceof Dimension.Calendar
                                        && !lookup.lent().isEmpty()
                                ? dimension(lookup.dimension(), Set.of())
                                : ""))
                .collect(Collectors.joining(";"));
    }

    private static String pipeline(Pipeline pipeline) {
        return input(pipeline.input())
                + list(pipeline.joins().stream().map(Definitions::join))
                + formulas(pipeline.key())
                + formulas(pipeline.latest().stream().toList())
                + formulas(pipeline.rules());
    }

    private static String input(Input input) {
        if (input instanceof Staging source) {
            return source.name() + StoredNames.of(source.mode());
        }
        return Json.write(((Input.Listed) input)
                .rows().stream()
                        .map(row -> Lists.map(row, value -> value == null ? null : Values.format(value)))
                        .toList());
    }

    private static String join(Join join) {
        return join.name() + " " + join.source().name() + expressions(join.probes()) + expressions(join.keyValues())
                + StoredNames.of(join.missing());
    }

    /** A source's key and checks. */
    public static String claims(Staging source) {
        return expressions(source.key()) + checks(source.checks());
    }

    /** The checks that rows need to pass only once: not those that warn, or whose verdict changes with time. */
    public static String checks(List<Check> checks) {
        return list(checks.stream()
                .filter(check -> !check.warns() && !check.expires())
                .map(Definitions::check));
    }

    /** The other checks, which every build repeats. */
    static String repeatedChecks(List<Check> checks, String backend) {
        return list(checks.stream()
                .filter(check -> check.warns() || check.expires())
                .map(check -> check.warns() + " "
                        + (check.form() instanceof Check.Query query
                                ? check.name() + "=" + optional(query.text().on(backend))
                                : check(check))));
    }

    private static String check(Check check) {
        Check.Form form = check.form();
        if (form instanceof Check.Fresh fresh) {
            return check.name() + "=Fresh[" + expression(fresh.value()) + ", seconds="
                    + fresh.within().toSeconds() + "]";
        }
        if (form instanceof Check.Condition condition) {
            return formula(condition.formula());
        }
        if (form instanceof Check.MaxDropped limit) {
            return check.name() + "=MaxDropped[percent=" + limit.percent() + "]";
        }
        if (form instanceof Check.MaxUnknown limit) {
            return check.name() + "=MaxUnknown[percent=" + limit.percent() + ", roles=" + list(limit.roles().stream())
                    + "]";
        }
        return check.name() + "=NoGaps[role=" + ((Check.NoGaps) form).role() + "]";
    }

    /** Where a source's rows are, without credentials. */
    public static String origin(Origin origin) {
        if (origin instanceof Origin.Local local) {
            return "Local[pattern=" + local.pattern() + "]";
        }
        if (origin instanceof Origin.Remote remote) {
            return "Remote[urls=" + list(remote.urls().stream()) + "]";
        }
        if (origin instanceof Origin.Database database) {
            return origin.shown() + " " + database.relation();
        }
        if (origin instanceof Origin.Documents documents) {
            return documents.selection();
        }
        if (origin instanceof Origin.Transform) {
            return "Transform[]";
        }
        return origin instanceof Origin.Query ? "Query[]" : "InWarehouse[]";
    }

    public static String table(TableName name) {
        return name.parts().stream()
                .map(part -> part.quoted() ? Sql.quote(part.text()) : part.text())
                .collect(Collectors.joining("."));
    }

    /** The options that decide a cell's value. */
    static String options(ReadOptions options) {
        return options(options, options.skip());
    }

    /** The same, with another {@code skip}. */
    public static String options(ReadOptions options, Optional<Integer> skip) {
        return "ReadOptions[format=" + optional(options.format().map(StoredNames::of))
                + ", delimiter=" + optional(options.delimiter())
                + ", encoding=" + optional(options.encoding().map(Charset::name))
                + ", skip=" + optional(skip.map(String::valueOf))
                + ", nulls=" + list(options.nulls().stream())
                + ", decimalMark=" + optional(options.decimalMark().map(String::valueOf))
                + ", sheet=" + optional(options.sheet())
                + ", unnest=" + optional(options.unnest())
                + (options.layout().hasHeader() ? "" : ", header=false")
                + cells(options.layout())
                + "]";
    }

    /** The options of a layout that change cells or their names. */
    private static String cells(LayoutOptions layout) {
        LineOptions lines = layout.lines();
        RowOptions rows = layout.rows();
        return (layout.headerHeight() == 1 ? "" : ", headerRows=" + layout.headerHeight())
                + lines.escapeMark().map(mark -> ", escape=" + mark).orElse("")
                + lines.commentMark().map(mark -> ", comment=" + mark).orElse("")
                + (lines.widths().isEmpty()
                        ? ""
                        : ", widths=" + list(lines.widths().stream().map(String::valueOf)))
                + (rows.trims() ? "" : ", trim=false")
                + (rows.fillDown().isEmpty() ? "" : ", fillDown=" + list(rows.fillDown().stream()))
                + rows.unpivot()
                        .map(unpivot -> ", unpivot="
                                + list(
                                        list(unpivot.keep().stream()),
                                        unpivot.name(),
                                        unpivot.value(),
                                        list(unpivot.excluded().stream())))
                        .orElse("");
    }

    /** All but a source's name and origin: while this stays the same, a unit that is unchanged reads the same. */
    public static String reading(SourceSpec spec) {
        return options(spec.options()) + " " + list(new TreeSet<>(spec.declared()).stream()) + " " + spec.hidesColumns()
                + " " + spec.rejectsBadValues() + framing(spec);
    }

    /** What only says which lines are rows, so that rows which were staged without it stand. */
    private static String framing(SourceSpec spec) {
        LayoutOptions framing = spec.options().layout();
        return framing.header().map(header -> " header=" + header).orElse("")
                + framing.skipFooter().map(rows -> " skipFooter=" + rows).orElse("")
                + framing.quote().map(mark -> " quote=" + framing.quoteName()).orElse("")
                + framing.headerRows().map(rows -> " headerRows=" + rows).orElse("")
                + framing.lines().escape().map(mark -> " escape=" + (int) mark).orElse("")
                + framing.lines()
                        .comment()
                        .map(mark -> " comment=" + (int) mark)
                        .orElse("")
                + (framing.lines().padsShortRows() ? " shortRows=pad" : "");
    }

    /** Without a header, the order of the declared names decides which cell a column has. */
    public static String cellNames(SourceSpec spec) {
        return spec.options().layout().hasHeader() ? "" : list(spec.declared().stream());
    }

    /** All that the model says about how to stage a source, given its table on this backend and its reader's fingerprints. */
    public static String source(SourceModel model, Optional<TableName> table, String reader) {
        Incremental incremental = model.incremental();
        return list(
                model.table().isPresent()
                        ? optional(table.map(Definitions::table))
                        : origin(model.spec().orElseThrow().origin()),
                reader,
                list(model.columns().stream().map(Definitions::declared)),
                list(model.excluded().stream().map(Word::text)),
                list(model.key().stream().map(Word::text)),
                StoredNames.of(incremental.kind()),
                String.valueOf(incremental.repeats()),
                optional(incremental
                        .mark()
                        .map(mark -> list(
                                mark.column().text(),
                                optional(mark.lookback().map(Word::text)),
                                String.valueOf(mark.followsDeletes())))));
    }

    private static String declared(SourceModel.Declared column) {
        return list(
                column.name().text(),
                optional(column.type().map(String::valueOf)),
                optional(column.format()) + cellOptions(column.cells()),
                String.valueOf(column.optional()));
    }

    public static String cellOptions(CellFormat cells) {
        return cells.yearsFrom().map(year -> " years_from=" + year).orElse("")
                + cells.locale()
                        .map(locale -> " locale=" + locale.toLanguageTag())
                        .orElse("")
                + cells.timezone().map(zone -> " timezone=" + zone.getId()).orElse("");
    }

    /** All that a source's last mark is valid for. */
    public static String watermark(Staging source, String reader, Collection<Mapping> mappings) {
        return source.origin()
                + column(source.watermark().orElseThrow().column())
                + reader
                + list(mappings.stream()
                        .map(mapping -> column(mapping.column()) + " " + optional(mapping.format())
                                + cellOptions(mapping.cells())
                                + (mapping.cells().isRevised() ? " revised" : ""))
                        .distinct()
                        .sorted());
    }

    /** A staged table that a query reads, if it is there. */
    public static String staged(Optional<List<Column>> columns) {
        return optional(columns.map(Definitions::columns));
    }

    public static String columns(List<Column> columns) {
        return list(columns.stream().map(Definitions::column));
    }

    private static String column(Column column) {
        return "Column[name=" + column.name() + ", type=" + column.type() + "]";
    }

    public static String list(String... items) {
        return list(Stream.of(items));
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "[", "]"));
    }

    private static String optional(Optional<String> value) {
        return value.map(text -> "Optional[" + text + "]").orElse("Optional.empty");
    }
}
