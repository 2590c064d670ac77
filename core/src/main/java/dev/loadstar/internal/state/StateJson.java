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
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The stored form of the state. Warehouses hold it, so a name here never changes its meaning. */
public final class StateJson {
    private StateJson() {}

    public static String write(Table table) {
        return Json.write(Json.object(
                "kind", table.kind().name(),
                "columns",
                        Lists.map(
                                table.columns(),
                                column -> Json.object(
                                        "name",
                                        column.name(),
                                        "type",
                                        column.type().toString())),
                "primary_key", table.primaryKey(),
                "natural_key", table.naturalKey(),
                "references",
                        Lists.map(
                                table.references(),
                                key -> Json.object("column", key.column(), "table", key.table(), "key", key.key()))));
    }

    public static Table table(String name, String json) {
        Tree table = Tree.of(json);
        return new Table(
                name,
                Table.Kind.valueOf(table.get("kind").text()),
                table.get("columns")
                        .list(column -> new Column(
                                column.get("name").text(), column.get("type").type())),
                table.get("primary_key").list(Tree::text),
                table.get("natural_key").list(Tree::text),
                table.get("references")
                        .list(key -> new Table.ForeignKey(
                                key.get("column").text(),
                                key.get("table").text(),
                                key.get("key").text())));
    }

    public static String write(Published table) {
        Published.Basis basis = table.basis();
        return Json.write(Json.object(
                "definition",
                basis.definition(),
                "key",
                basis.key(),
                "checks",
                basis.checks(),
                "batches",
                List.copyOf(new TreeSet<>(basis.batches())),
                "joined",
                List.copyOf(new TreeSet<>(basis.joined())),
                "units",
                basis.units(),
                "tracked",
                basis.tracked(),
                "formulas",
                basis.formulas(),
                "as_of",
                basis.asOf().map(LocalDateTime::toString).orElse(null),
                "terms",
                basis.terms()
                        .map(terms -> Json.object(
                                "rules",
                                terms.rules(),
                                "latest",
                                terms.latest().orElse(null),
                                "follows_joins",
                                terms.followsJoins()))
                        .orElse(null),
                "seen",
                table.seen().entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, seen -> stamp(seen.getValue()))),
                "rows",
                table.rows(),
                "stamp",
                stamp(table.stamp()),
                "orphans",
                table.orphans(),
                "unknown",
                table.unknown(),
                "intake",
                Json.object(
                        "read",
                        table.intake().read(),
                        "filtered",
                        table.intake().filtered(),
                        "rejected",
                        table.intake().rejected())));
    }

    public static Published published(String json) {
        Tree table = Tree.of(json);
        Published.Basis basis = new Published.Basis(
                table.get("definition").text(),
                table.get("key").text(),
                table.get("checks").text(),
                new HashSet<>(table.get("batches").list(Tree::number)),
                new HashSet<>(table.get("joined").list(Tree::number)),
                table.get("units").map(Tree::text),
                table.get("tracked").map(Tree::text),
                table.find("formulas").map(formulas -> formulas.map(Tree::text)).orElse(Map.of()),
                table.find("as_of").map(moment -> LocalDateTime.parse(moment.text())),
                table.find("terms")
                        .map(terms -> new Published.Terms(
                                terms.get("rules").list(Tree::text),
                                terms.find("latest").map(Tree::text),
                                terms.get("follows_joins").flag())));
        return new Published(
                basis,
                table.get("rows").number(),
                stamp(table.get("stamp")),
                table.get("orphans").number(),
                table.get("unknown").map(Tree::number),
                table.get("seen").map(StateJson::stamp),
                table.find("intake")
                        .map(intake -> new Published.Intake(
                                intake.get("read").number(),
                                intake.get("filtered").map(Tree::number),
                                intake.get("rejected").number()))
                        .orElse(Published.Intake.NONE));
    }

    private static Object stamp(Published.Stamp stamp) {
        return Json.object("highest_key", stamp.highestKey(), "shifts", stamp.shifts());
    }

    private static Published.Stamp stamp(Tree stamp) {
        return new Published.Stamp(
                stamp.get("highest_key").number(), stamp.get("shifts").number());
    }

    public static String write(Provenance source) {

        return Json.write(Json.object(
                "place", source.place(),
                "folder", source.folder(),
                "deliveries", source.deliveries(),
                "gone", List.copyOf(new TreeSet<>(source.gone())),
                "absorbed", source.absorbed(),
                "publication", source.publication(),
                "replaced",
                        object(
                                source.replaced(),
                                size -> Json.object("rows", size.rows(), "missing", size.missing()))));
    }

    public static Provenance provenance(String json) {
        Tree source = Tree.of(json);
        return new Provenance(
                source.get("place").list(Tree::text),
                source.get("folder").text(),
                source.get("deliveries").flag(),
                new HashSet<>(source.get("gone").list(Tree::text)),
                source.get("absorbed").map(Tree::text),
                source.get("publication").text(),
                source.get("replaced")
                        .map(size -> new Provenance.Size(
                                size.get("rows").number(), size.get("missing").number())));
    }

    public static String writeFieldsByUnit(Map<String, List<Field>> units) {
        return Json.write(object(units, StateJson::fieldsObject));
    }

    public static Map<String, List<Field>> fieldsByUnit(String json) {
        return Tree.of(json).map(StateJson::fieldsIn);
    }

    public static String writeFields(List<Field> fields) {
        return Json.write(fieldsObject(fields));
    }

    private static Map<String, Object> fieldsObject(List<Field> fields) {
        return Json.object(
                "fields",
                Lists.map(
                        fields,
                        field -> Json.object(
                                "name",
                                field.name(),
                                "type",
                                field.type().map(Type::toString).orElse(null),
                                "obstacle",
                                field.obstacle().orElse(null),
                                "parents",
                                field.parents(),
                                "holds_arrays",
                                field.holdsArrays())));
    }

    public static List<Field> fields(String json) {
        return fieldsIn(Tree.of(json));
    }

    private static List<Field> fieldsIn(Tree object) {
        return object.get("fields")
                .list(field -> new Field(
                        field.get("name").text(),
                        field.find("type").map(Tree::type),
                        field.find("obstacle").map(Tree::text),
                        field.find("parents")
                                .map(names -> names.list(Tree::text))
                                .orElse(List.of()),
                        field.find("holds_arrays").map(Tree::flag).orElse(false)));
    }

    public static String write(Verdicts verdicts) {
        return Json.write(object(
                verdicts.tables(),
                verdict -> Json.object("run", verdict.run(), "terms", verdict.terms(), "failing", verdict.failing())));
    }

    public static Verdicts verdicts(String json) {
        return new Verdicts(Tree.of(json)
                .map(verdict -> new Verdicts.Verdict(
                        verdict.get("run").number(),
                        verdict.get("terms").text(),
                        verdict.get("failing").list(Tree::text))));
    }

    /** Any list of text is stored in this form, whether or not it holds statements. */
    public static String writeStatements(List<String> statements) {
        return Json.write(Json.object("statements", statements));
    }

    public static List<String> statements(String json) {
        return Tree.of(json).get("statements").list(Tree::text);
    }

    private static <T> Map<String, Object> object(Map<String, T> values, Function<T, Object> written) {
        Map<String, Object> object = new LinkedHashMap<>();
        values.forEach((name, value) -> object.put(name, written.apply(value)));
        return object;
    }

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

        String text() {
            return (String) value;
        }

        boolean flag() {
            return (Boolean) value;
        }

        long number() {
            return ((Number) value).longValue();
        }

        Type type() {
            return Type.parse(text()).orElseThrow();
        }

        <T> List<T> list(Function<Tree, T> item) {
            return ((List<?>) value).stream().map(Tree::new).map(item).toList();
        }

        <T> Map<String, T> map(Function<Tree, T> item) {
            Map<String, T> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((name, entry) -> map.put((String) name, item.apply(new Tree(entry))));
            return map;
        }
    }
}
