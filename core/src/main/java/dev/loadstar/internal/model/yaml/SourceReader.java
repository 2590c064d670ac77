package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.QueryModel;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.SourceModel.Declared;
import dev.loadstar.internal.model.TableModel;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.CountedTime;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an entry of {@code sources}. */
final class SourceReader {
    private enum BadValues {
        FAIL,
        REJECT
    }

    private static final List<String> COLUMN_KEYS =
            List.of("type", "format", "years_from", "locale", "timezone", "per_file", "optional");
    private static final int LAST_FIRST_YEAR = 9900;

    private SourceReader() {}

    static SourceModel read(Item entry) {
        Options source = entry.options(Lists.concat(
                OriginReader.KEYS,
                IncrementalReader.KEYS,
                ReadOptionsReader.FILE_KEYS,
                List.of("nulls", "columns", "exclude", "key", "bad_values", "may_shrink", "checks")));
        if (source.has("jdbc")) {
            source.refuse("`jdbc`", ReadOptionsReader.FILE_KEYS);
        }
        for (String kind : Lists.filter(DocumentsReader.KEYS, source::has)) {
            source.refuse(
                    "`" + kind + "`",
                    Lists.filter(
                            ReadOptionsReader.FILE_KEYS, key -> !key.equals("unnest") && !key.equals("decimal_mark")));
        }
        Optional<QueryModel> query = source.get("sql").map(ByBackend::query);
        if (query.isPresent()) {
            checkQuery(source);
        }
        Optional<TableModel> table = source.get("table").map(ByBackend::table);
        if (table.isPresent()) {
            checkTable(source);
        }
        ReadOptions options = ReadOptionsReader.read(source);
        List<Declared> columns =
                source.get("columns").map(SourceReader::columns).orElse(List.of());
        List<String> declared = Lists.map(columns, column -> column.name().text());
        List<Word> excluded = source.words("exclude");
        boolean rejects = source.is("bad_values", BadValues.REJECT);
        if (rejects && table.isPresent()) {
            source.mistake(
                    "bad_values",
                    "`bad_values: reject` does not go with `table`, whose rows never leave the warehouse."
                            + " Declare the column as text and use `try_cast` and `where`, or read a view that leaves such rows out.");
        }
        return new SourceModel(
                entry.key(),
                OriginReader.read(source)
                        .filter(origin -> (query.isEmpty() && options.layout().hasHeader()) || !columns.isEmpty())
                        .map(origin -> new SourceSpec(
                                entry.key().text(), origin, options, declared, !excluded.isEmpty(), rejects)),
                query,
                Optional.empty(),
                table,
                columns,
                excluded,
                source.words("key"),
                // A query shrinks with its inputs, which have guards of their own.
                source.get("may_shrink").map(Item::flag).orElse(query.isPresent()),
                IncrementalReader.read(source),
                CheckReader.read(source));
    }

    /** An entry of {@code transforms}. */
    static SourceModel transform(Item entry, SelectReader selects) {
        Options transform = entry.options("select", "file", "key", "may_shrink", "checks");
        if (transform.get("file").isEmpty()) {
            transform.require("select", "its query (or give the `file` that holds it)");
        }
        Optional<SelectText> select = selects.read(transform);
        return new SourceModel(
                entry.key(),
                select.map(any -> new SourceSpec(
                        entry.key().text(),
                        new Origin.Transform(),
                        ReadOptionsReader.read(transform),
                        List.of(),
                        false,
                        false)),
                Optional.empty(),
                select,
                Optional.empty(),
                List.of(),
                List.of(),
                transform.words("key"),
                transform.get("may_shrink").map(Item::flag).orElse(true),
                Incremental.NONE,
                CheckReader.read(transform));
    }

    private static void checkQuery(Options source) {
        source.refuse("`sql`", ReadOptionsReader.FILE_KEYS);
        source.refuse("`sql`", "nulls", "exclude", "bad_values");
        source.require("columns", "the names and types of the query's result, as in {id: integer}")
                .ifPresent(columns -> {
                    List<Item> declared = columns.children();
                    if (declared.isEmpty()) {
                        columns.mistake("`columns` needs at least one column of the query's result.");
                    }
                    declared.stream()
                            .filter(Item::isMapping)
                            .forEach(column -> column.options(COLUMN_KEYS)
                                    .refuse("`sql`", "format", "locale", "timezone", "per_file", "optional"));
                });
    }

    private static void checkTable(Options source) {
        source.refuse("`table`", ReadOptionsReader.FILE_KEYS);
        source.refuse("`table`", "nulls");
        source.get("columns").filter(Item::isMapping).stream()
                .flatMap(columns -> columns.entries().stream())
                .filter(Item::isMapping)
                .forEach(column ->
                        column.options(COLUMN_KEYS).refuse("`table`", "format", "locale", "timezone", "per_file"));
    }

    private static List<Declared> columns(Item columns) {
        if (!columns.isMapping()) {
            return Lists.map(columns.words(), name -> new Declared(name, Optional.empty(), CellFormat.NONE, false));
        }
        return Lists.map(columns.entries(), SourceReader::column);
    }

    private static Declared column(Item entry) {
        if (!entry.isMapping()) {
            return new Declared(entry.key(), entry.isNull() ? Optional.empty() : type(entry), CellFormat.NONE, false);
        }
        Options column = entry.options(COLUMN_KEYS);
        Optional<Type> type = column.get("type").flatMap(SourceReader::type);
        Optional<Item> format = column.get("format");
        boolean temporal = type.map(declared -> declared.hasDate() || declared.equals(Type.TIME))
                .orElse(column.has("type"));
        if (format.isPresent() && !temporal) {
            format.get().mistake("`format` is for a column whose `type` is date, time or timestamp.");
        }
        CellFormat cells = CellFormat.of(
                        format.flatMap(SourceReader::pattern),
                        column.get("years_from").flatMap(SourceReader::firstYear),
                        column.flag("per_file"))
                .in(
                        column.get("locale").flatMap(SourceReader::locale),
                        column.get("timezone").flatMap(ModelReader::timezone));
        if (!temporal) {
            column.mistake(
                    "locale",
                    "`locale` is for the month names of a date or a timestamp. For numbers, give the source a `decimal_mark`.");
        }
        if (!type.map(Type.TIMESTAMP::equals).orElse(column.has("type"))) {
            column.mistake("timezone", "`timezone` is for a column whose `type` is timestamp.");
        }
        if (cells.utc()) {
            column.mistake("timezone", "this `format` says that the times are in UTC, so remove `timezone`.");
        }
        if (type.equals(Optional.of(Type.TIME))
                && cells.counted().filter(count -> count != CountedTime.EXCEL).isPresent()) {
            column.mistake("format", "an epoch is an instant, so give the column `type: timestamp`.");
        }
        if (!cells.hasShortYear()) {
            column.mistake(
                    "years_from",
                    "`years_from` is for a column whose `format` has a year of two digits, as dd/MM/yy does.");
        }
        return new Declared(entry.key(), type, cells, column.flag("optional"));
    }

    private static Optional<Locale> locale(Item item) {
        return item.parsedOr(
                text -> Optional.of(Locale.forLanguageTag(text.replace('_', '-')))
                        .filter(locale -> !locale.getLanguage().isEmpty()
                                && Stream.of(Locale.getAvailableLocales())
                                        .anyMatch(known -> known.getLanguage().equals(locale.getLanguage()))),
                "`locale` is the tag of a language, such as de, fr or pt-BR.");
    }

    private static Optional<Integer> firstYear(Item item) {
        return item.parsedOr(
                text -> Item.matching("[1-9]\\d{0,3}")
                        .apply(text)
                        .map(Integer::valueOf)
                        .filter(year -> year <= LAST_FIRST_YEAR),
                "`years_from` is the first of the hundred years that `yy` can mean, such as 1930.");
    }

    private static Optional<Type> type(Item item) {
        return item.word().flatMap(word -> {
            Optional<Type> type = Type.parse(word.text());
            String name = word.text().toLowerCase(Locale.ROOT);
            if (type.isEmpty() && (name.startsWith("decimal") || name.startsWith("numeric"))) {
                item.mistake("a decimal is written decimal(p,s), with p digits in all (1 to " + Type.MAX_PRECISION
                        + ") and s of them after the point, as in \"decimal(12,2)\".");
            } else if (type.isEmpty()) {
                item.mistakes().addUnknown("type", word, Type.NAMES);
            }
            return type;
        });
    }

    private static Optional<String> pattern(Item item) {
        return item.text().filter(pattern -> {
            try {
                return CountedTime.named(pattern).isPresent()
                        || DateTimeFormatter.ofPattern(pattern, Locale.ROOT) != null;
            } catch (IllegalArgumentException e) {
                item.mistake(
                        "this is not a java.time pattern such as dd/MM/yyyy HH:mm (" + e.getMessage() + "), nor one of "
                                + String.join(", ", Lists.map(List.of(CountedTime.values()), CountedTime::word)) + ".");
                return false;
            }
        });
    }
}
