package dev.loadstar.internal.state;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.spi.source.Field;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stored form of the state. Warehouses hold it, so a name here never changes its meaning. */
public final class StateJson {
    private StateJson() {}

    public static String write(Table table) {
        Function<Column, Object> columnObject = column ->
                Json.object("name", column.name(), "type", column.type().toString());
        Function<Table.ForeignKey, Object> keyObject =
                key -> Json.object("column", key.column(), "table", key.table(), "key", key.key());
        return Json.write(Json.object(
                "kind",
                table.kind().name(),
                "columns",
                Lists.map(table.columns(), columnObject),
                "primary_key",
                table.primaryKey(),
                "natural_key",
                table.naturalKey(),
                "references",
                Lists.map(table.references(), keyObject)));
    }

    public static Table table(String name, String json) {
        Tree table = Tree.of(json);
        return new Table(
                name,
                Table.Kind.valueOf(table.text("kind")),
                table.list("columns", column -> new Column(column.text("name"), type(column.text("type")))),
                table.texts("primary_key"),
                table.texts("natural_key"),
                table.list(
                        "references",
                        key -> new Table.ForeignKey(key.text("column"), key.text("table"), key.text("key"))));
    }

    public static String write(Published table) {
        Published.Basis basis = table.basis();
        Published.LoadCounts intake = table.intake();
        Map<String, Object> seen = table.seen().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> stampObject(entry.getValue())));
        return Json.write(Json.object(
                "definition",
                basis.definition(),
                "key",
                basis.key(),
                "checks",
                basis.checks(),
                "batches",
                sorted(basis.batches()),
                "joined",
                sorted(basis.joined()),
                "units",
                basis.units(),
                "tracked",
                basis.tracked(),
                "formulas",
                basis.formulas(),
                "as_of",
                basis.asOf().map(LocalDateTime::toString).orElse(null),
                "terms",
                basis.terms().map(StateJson::termsObject).orElse(null),
                "seen",
                seen,
                "rows",
                table.rows(),
                "stamp",
                stampObject(table.stamp()),
                "orphans",
                table.orphans(),
                "unknown",
                table.unknown(),
                "intake",
                Json.object("read", intake.read(), "filtered", intake.filtered(), "rejected", intake.rejected()),
                "tallies",
                table.tallies().isEmpty() ? null : table.tallies()));
    }

    public static Published published(String json) {
        Tree table = Tree.of(json);
        Published.Basis basis = new Published.Basis(
                table.text("definition"),
                table.text("key"),
                table.text("checks"),
                new HashSet<>(table.list("batches", Tree::asNumber)),
                new HashSet<>(table.list("joined", Tree::asNumber)),
                table.get("units").map(Tree::asText),
                table.get("tracked").map(Tree::asText),
                table.find("formulas")
                        .map(formulas -> formulas.map(Tree::asText))
                        .orElse(Map.of()),
                table.find("as_of").map(Tree::asText).map(LocalDateTime::parse),
                table.find("terms").map(StateJson::terms));
        return new Published(
                basis,
                table.number("rows"),
                stamp(table.get("stamp")),
                table.number("orphans"),
                table.get("unknown").map(Tree::asNumber),
                table.get("seen").map(StateJson::stamp),
                table.find("intake").map(StateJson::intake).orElse(Published.LoadCounts.NONE),
                table.find("tallies")
                        .map(tallies -> tallies.map(Tree::asNumber))
                        .orElse(Map.of()));
    }

    private static Object termsObject(Published.HistoryRules terms) {
        return Json.object(
                "rules",
                terms.rules(),
                "latest",
                terms.latest().orElse(null),
                "follows_joins",
                terms.followsJoins(),
                "upstream",
                terms.upstream()
                        .map(upstream -> Json.object(
                                "wordings",
                                List.copyOf(new TreeSet<>(upstream.wordings())),
                                "batches",
                                List.copyOf(new TreeSet<>(upstream.batches()))))
                        .orElse(null));
    }

    private static Published.HistoryRules terms(Tree terms) {
        return new Published.HistoryRules(
                terms.texts("rules"),
                terms.find("latest").map(Tree::asText),
                terms.flag("follows_joins"),
                terms.find("upstream")
                        .map(upstream -> new Published.Upstream(
                                Set.copyOf(upstream.texts("wordings")),
                                Set.copyOf(upstream.list("batches", Tree::asNumber)))));
    }

    private static Published.LoadCounts intake(Tree intake) {
        return new Published.LoadCounts(
                intake.number("read"), intake.get("filtered").map(Tree::asNumber), intake.number("rejected"));
    }

    private static Object stampObject(Published.LookupState stamp) {
        return stamp.revisions().isEmpty()
                ? Json.object("highest_key", stamp.highestKey(), "shifts", stamp.shifts())
                : Json.object(
                        "highest_key", stamp.highestKey(), "shifts", stamp.shifts(), "revisions", stamp.revisions());
    }

    private static Published.LookupState stamp(Tree stamp) {
        return new Published.LookupState(
                stamp.number("highest_key"),
                stamp.number("shifts"),
                stamp.find("revisions").map(runs -> runs.map(Tree::asNumber)).orElse(Map.of()));
    }

    public static String write(Provenance source) {
        Object replaced =
                object(source.replaced(), size -> Json.object("rows", size.rows(), "missing", size.missing()));
        return Json.write(Json.object(
                "place",
                source.place(),
                "folder",
                source.folder(),
                "deliveries",
                source.deliveries(),
                "gone",
                sorted(source.gone()),
                "absorbed",
                source.absorbed(),
                "publication",
                source.publication(),
                "replaced",
                replaced));
    }

    public static Provenance provenance(String json) {
        Tree source = Tree.of(json);
        return new Provenance(
                source.texts("place"),
                source.text("folder"),
                source.flag("deliveries"),
                new HashSet<>(source.texts("gone")),
                source.get("absorbed").map(Tree::asText),
                source.text("publication"),
                source.get("replaced").map(size -> new Provenance.Size(size.number("rows"), size.number("missing"))));
    }

    public static String writeFieldsByUnit(Map<String, List<Field>> units) {
        return Json.write(object(units, StateJson::fieldsObject));
    }

    public static Map<String, List<Field>> fieldsByUnit(String json) {
        return Tree.of(json).map(unit -> unit.list("fields", StateJson::field));
    }

    public static String writeFields(List<Field> fields) {
        return Json.write(fieldsObject(fields));
    }

    public static List<Field> fields(String json) {
        return Tree.of(json).list("fields", StateJson::field);
    }

    private static Object fieldsObject(List<Field> fields) {
        return Json.object("fields", Lists.map(fields, StateJson::fieldObject));
    }

    private static Object fieldObject(Field field) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>(Json.object(
                "name",
                field.name(),
                "type",
                field.type().map(Type::toString).orElse(null),
                "obstacle",
                field.obstacle().orElse(null),
                "parents",
                field.parents(),
                "holds_arrays",
                field.holdsArrays()));
        if (!field.absentFrom().isEmpty()) {
            object.put("absent_from", field.absentFrom());
        }
        return object;
    }

    private static Field field(Tree field) {
        return new Field(
                field.text("name"),
                field.find("type").map(type -> type(type.asText())),
                field.find("obstacle").map(Tree::asText),
                field.texts("parents"),
                field.flag("holds_arrays"),
                field.find("absent_from").isPresent() ? field.texts("absent_from") : List.of());
    }

    public static String write(Verdicts verdicts) {
        return Json.write(object(
                verdicts.tables(),
                table -> Json.object("run", table.run(), "terms", table.terms(), "failing", table.failing())));
    }

    public static Verdicts verdicts(String json) {
        return new Verdicts(Tree.of(json)
                .map(table -> new Verdicts.Verdict(table.number("run"), table.text("terms"), table.texts("failing"))));
    }

    /** Any list of text is stored in this form, whether or not it holds statements. */
    public static String writeStatements(List<String> statements) {
        return Json.write(Json.object("statements", statements));
    }

    public static List<String> statements(String json) {
        return Tree.of(json).texts("statements");
    }

    private static Type type(String text) {
        return Type.parse(text).orElseThrow();
    }

    private static List<?> sorted(Set<?> items) {
        return List.copyOf(new TreeSet<>(items));
    }

    private static <T> Map<String, Object> object(Map<String, T> values, Function<T, Object> written) {
        Map<String, Object> object = new LinkedHashMap<>();
        values.forEach((name, value) -> object.put(name, written.apply(value)));
        return object;
    }

    /** Parsed JSON. A flag that an earlier release did not write is false, and such a list of text is empty. */
    private record Tree(Object value) {
        static Tree of(String json) {
            return new Tree(Json.readObject(json));
        }

        Optional<Tree> find(String name) {
            return Optional.ofNullable(((Map<?, ?>) value).get(name)).map(Tree::new);
        }

        Tree get(String name) {
            return find(name).orElseThrow();
        }

        String asText() {
            return (String) value;
        }

        String text(String name) {
            return get(name).asText();
        }

        long asNumber() {
            return ((Number) value).longValue();
        }

        long number(String name) {
            return get(name).asNumber();
        }

        boolean flag(String name) {
            return find(name).map(flag -> (Boolean) flag.value).orElse(false);
        }

        List<String> texts(String name) {
            return find(name).isPresent() ? list(name, Tree::asText) : List.of();
        }

        <T> List<T> list(String name, Function<Tree, T> item) {
            return ((List<?>) get(name).value).stream().map(Tree::new).map(item).toList();
        }

        <T> Map<String, T> map(Function<Tree, T> item) {
            Map<String, T> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((name, entry) -> map.put((String) name, item.apply(new Tree(entry))));
            return map;
        }
    }
}
