package dev.loadstar.tools.init.dashboard;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.metric.role.Roles;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A way to split a fact's rows that a person can read: by the members of a role, or by a label that sorts them into kinds.
 *
 * @param subject what a group is
 * @param topic the same for two that would tell the same story, as the country of a customer and of an invoice do
 * @param groups how many of them the fact's rows fall into
 * @param interest the greater, the sooner an owner asks for it
 */
record Breakdown(String subject, String topic, String by, long groups, int interest) {
    private static final Pattern MAIN = Pattern.compile(
            "product|item|customer|client|user|film|track|store|seller|vendor|supplier|merchant|carrier|airline|account");
    private static final Pattern PERSON = Pattern.compile("customer|client|user|employee|staff|person|member|patient");
    private static final Pattern MAIN_KIND = Pattern.compile("category|genre|sector|department|country|borough");
    private static final Pattern KIND =
            Pattern.compile("type|segment|status|region|state|channel|brand|method|mode|group|class|currency");
    private static final Pattern UNREADABLE = Pattern.compile(
            "(?:id|key|flag|url|email|phone|fax|zip|postal_?code|prefix|suffix|description|comments?|notes?|address\\d?"
                    + "|(?:first|middle|last)_?name|date|time)$");

    private static final int MOST_KINDS = 30;
    private static final int MOST_LABELS = 200;
    private static final int LONGEST_READABLE_KEY = 20;

    /** A text column, counted over the fact's rows. */
    private record Label(String name, long groups, long rows) {}

    /** The most interesting first. */
    static List<Breakdown> of(BuiltFact fact) {
        List<Breakdown> found = new ArrayList<>();
        Roles roles =
                new Roles(fact.warehouse().model(), fact.warehouse().state().shapes());

        for (Table.ForeignKey key : fact.table().references()) {
            if (roles.dayOf(key.table()).isEmpty()) {
                Table dimension = Maps.get(roles.tables(), key.table());

                found.addAll(ofRole(fact, key, dimension));
            }
        }
        Sql rows = Sql.of("{} d", Sql.table(fact.table().name()));
        labels(fact, fact.ownColumns(), rows)
                .forEach(label -> kind(fact, "", label).ifPresent(found::add));
        found.sort(Comparator.comparingInt(Breakdown::interest)
                .reversed()
                .thenComparing(one -> !one.subject.startsWith("customer")));
        return found;
    }

    /** Its members, and its most interesting kinds. */
    private static List<Breakdown> ofRole(BuiltFact fact, Table.ForeignKey key, Table dimension) {
        String role = key.column().replaceFirst("_key$", "");
        Sql rows = fact.membersOf(key);
        Label members = count(fact, key.key(), rows);
        if (members.groups < 2 || members.rows * 2 < fact.rows()) {
            return List.of();
        }
        Optional<Breakdown> each = members(fact, role, dimension, members.groups);
        Stream<Breakdown> kinds = labels(fact, dimension.columns(), rows).stream()
                .filter(label -> label.groups < members.groups || each.isEmpty() || isCurrency(label.name))
                .flatMap(label -> kind(fact, role, label).stream())
                .sorted(Comparator.comparingInt(Breakdown::interest).reversed())
                .limit(2);
        return Stream.concat(each.stream(), kinds).toList();
    }

    private static Optional<Breakdown> members(BuiltFact fact, String role, Table dimension, long groups) {
        if (dimension.naturalKey().size() != 1) {
            return Optional.empty();
        }
        Column key = dimension.column(dimension.naturalKey().get(0));
        String subject = TableNames.inModel(dimension);
        int interest = MAIN.matcher(role + " " + subject).find()
                ? 6
                : KIND.matcher(role).find() || MAIN_KIND.matcher(role).find() ? 4 : 3;
        List<String> name = nameOf(dimension, subject);
        String path = role + ".";
        if (name.isEmpty() || name.equals(List.of(key.name()))) {
            boolean readable = !UNREADABLE.matcher(key.name()).find();
            boolean brief = key.type().equals(Type.TEXT)
                    && (readable || count(fact, dimension, "max(length({}))", key.name()) <= LONGEST_READABLE_KEY);
            boolean telling = groups * 2 <= fact.rows() + 2
                    && (groups <= MOST_LABELS || MAIN.matcher(role).find());
            return brief && telling
                    ? Optional.of(new Breakdown(role, subject, path + key.name(), groups, readable ? interest : 1))
                    : Optional.empty();
        }
        // Two people may have one name tomorrow, even if none do today.
        boolean distinct = name.size() == 1
                && !PERSON.matcher(subject).find()
                && count(fact, dimension, "count(*) - count(distinct {})", name.get(0)) == 0;
        String words = name.stream().map(part -> path + part).collect(Collectors.joining(", ' ', "));
        String by = distinct ? words : role + "=concat(" + words + ", ' (', " + path + key.name() + ", ')')";
        return Optional.of(new Breakdown(role, subject, by, groups, interest));
    }

    /** The columns that name a member. */
    private static List<String> nameOf(Table dimension, String subject) {
        Function<String, Optional<String>> find = pattern -> dimension.columns().stream()
                .filter(column -> column.type().equals(Type.TEXT))
                .map(Column::name)
                .filter(name -> name.matches("(?:" + subject + "_?|person_)?(?:" + pattern + ")"))
                .findFirst();
        List<String> person = Stream.of("first_?name", "last_?name|surname")
                .flatMap(part -> find.apply(part).stream())
                .toList();
        return find.apply("(?:full_?|display_?|company_?)?name")
                .map(List::of)
                .or(() -> Optional.of(person).filter(parts -> !parts.isEmpty()))
                .or(() -> find.apply("title|label|zone|" + subject).map(List::of))
                .orElse(List.of());
    }

    private static Optional<Breakdown> kind(BuiltFact fact, String role, Label label) {
        int interest = MAIN_KIND.matcher(label.name).find()
                ? 5
                : KIND.matcher(label.name).find() ? 3 : 2;
        // A product's or a person's name is no kind: two of them may share it.
        boolean named = interest == 2 && label.name.matches(".*(?:name|title)");
        boolean few = label.groups <= MOST_KINDS || interest > 2;
        if (label.groups < 2 || label.rows * 4 < fact.rows() * 3 || named || !few) {
            return Optional.empty();
        }
        // A town's name recurs in other states, and is then several towns.
        if (label.name.matches(".*(?:city|town|county)(?:_name)?")) {
            return Optional.empty();
        }
        String words = label.name.replaceFirst("(?<=.)_name$", "").replaceAll("(?<![a-z])([a-z]+)_\\1(?![a-z])", "$1");
        String last = words.substring(words.lastIndexOf('_') + 1);
        String topic = last.contains("country")
                ? "country"
                : KIND.matcher(last).find() || MAIN_KIND.matcher(last).find() ? last : words;
        String subject = role.isEmpty() || words.startsWith(role.split("_", -1)[0])
                ? words
                : role + "_" + (MAIN_KIND.matcher(last).find() ? last : words);
        String by = role.isEmpty() ? label.name : role + "." + label.name;
        return Optional.of(new Breakdown(subject, topic, by, label.groups, interest));
    }

    static boolean isCurrency(String name) {
        return name.matches("(?:.*[._])?(?:currency|ccy)(?:_?(?:code|id|key))?");
    }

    private static List<Label> labels(BuiltFact fact, List<Column> columns, Sql rows) {
        return columns.stream()
                .filter(column -> column.type().equals(Type.TEXT)
                        && !UNREADABLE.matcher(column.name()).find())
                .map(column -> count(fact, column.name(), rows))
                .toList();
    }

    private static Label count(BuiltFact fact, String column, Sql rows) {
        Sql query = Sql.of("select count(distinct {value}), count({value}) from {rows}")
                .with("value", Sql.column("d", column))
                .with("rows", rows);
        Row row = fact.warehouse()
                .session()
                .query(query, List.of(Type.INTEGER, Type.INTEGER))
                .get(0);
        return new Label(column, row.number(0), row.number(1));
    }

    private static long count(BuiltFact fact, Table dimension, String aggregate, String column) {
        return fact.warehouse()
                .session()
                .number(Sql.of("select {aggregate} from {dimension} d where {key} > 0")
                        .with("aggregate", Sql.of(aggregate, Sql.column("d", column)))
                        .with("dimension", dimension)
                        .with("key", Sql.column("d", dimension.primaryKey().get(0))));
    }
}
