package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.sql.Table;
import dev.loadstar.testkit.LargeTables;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.property.RandomFeeds.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.assertj.core.api.ListAssert;

/**
 * However the input is cut into files, in whatever order they come, and whatever is edited or fails in between, the star
 * holds what one build over all of it would, and a published key stays with its member.
 */
public final class DeliveryProperty {
    private static final int ROUNDS = 4;
    private static final String MODEL = "loadstar.yaml";
    private static final String STOCK = "stock.csv";
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 10);

    private final Callable<Target> projects;
    private final Target target;
    private final Random random;
    private final RandomModel model;
    private final RandomFeeds feeds;
    private final Story story;

    /** Every file in its last form, archived ones included. */
    private final Map<String, String> delivered = new TreeMap<>();

    /** Each day's last snapshot. */
    private final TreeMap<LocalDate, String> snapshots = new TreeMap<>();

    private final Set<String> names = new HashSet<>();
    private final Map<String, String> owners = new HashMap<>();
    private LocalDate day = FIRST_DAY;

    public DeliveryProperty(Callable<Target> projects, long seed) throws Exception {
        this.projects = projects;
        target = projects.call();
        story = new Story(target);
        random = Story.random(seed);
        model = new RandomModel(random);
        feeds = new RandomFeeds(random);
    }

    /** Half of the stories take the ways of large tables: indexes, counts that are kept, and sorted lookups. */
    public void check() throws Exception {
        if (random.nextBoolean()) {
            story.note("as large");
            LargeTables.pretend(this::tell);
        } else {
            tell();
        }
    }

    private void tell() throws Exception {
        try {
            List<Table> tables = List.of();
            for (int round = 0; round < ROUNDS; round++) {
                boolean isLast = round == ROUNDS - 1;
                if (round == 0 || (!isLast && random.nextInt(6) == 0)) {
                    if (round > 0) {
                        model.edit();
                    }
                    deliver(MODEL, model.text());
                    deliverSome();
                    tables = tables();
                } else {
                    deliverSome();
                    if (random.nextInt(5) == 0) {
                        interrupt(tables);
                    }
                }
                Ledger ledger = build(target, BuildOptions.DEFAULT);
                StarContents actual = StarContents.of(target, tables);
                checkKeys(actual);
                if (isLast) {
                    compare(actual, ledger, tables);
                }
            }
        } catch (AssertionError | RuntimeException e) {
            throw story.explain(e);
        }
    }

    /** All but the sources, of which a watermarked one keeps what it has read. */
    private List<Table> tables() {
        List<String> sources = Lists.map(model.names("sources"), TableNames::staging);
        List<Table> tables = Lists.filter(
                target.loadstar().validate(),
                table -> !sources.contains(table.name()) && table.kind() != Table.Kind.MART);
        return Lists.concat(
                tables, Lists.map(model.names("queries"), query -> Table.mart(TableNames.mart(query), List.of())));
    }

    private void deliverSome() throws IOException {
        deliverSome(true);
    }

    /** Takes whether all files have been staged, so that one may be archived. */
    private void deliverSome(boolean archives) throws IOException {
        for (Feed feed : present()) {
            List<String> files = Lists.filter(
                    delivered.keySet(),
                    name -> name.startsWith(feed.source() + "/")
                            && Files.exists(target.project().resolve(name)));
            if (!files.isEmpty() && random.nextInt(3) == 0) {
                String old = files.get(random.nextInt(files.size()));
                if (!feed.givesMembers()
                        && !(feed == Feed.VISITS && model.infersForOthers())
                        && random.nextInt(3) > 0) {
                    deliver(old, feeds.file(feed));
                } else if (archives && files.size() > 1) {
                    story.remove(old);
                }
            }
            for (int left = files.isEmpty() ? 2 : random.nextInt(5) < 3 ? 1 : 0; left > 0; left--) {
                deliver(newName(feed), feeds.file(feed));
            }
        }
        if (model.has("orders") && (names.add("orders") || random.nextInt(3) > 0)) {
            for (Map.Entry<String, String> file : feeds.orders(model.orders()).entrySet()) {
                deliver(file.getKey(), file.getValue());
            }
        }
        if (model.has("stock")) {
            // Mostly the next day, but also the same one again, or one that was left out.
            day = snapshots.isEmpty()
                    ? day
                    : random.nextInt(6) == 0
                            ? snapshots.firstKey().minusDays(1)
                            : snapshots.lastKey().plusDays(Math.min(1, random.nextInt(4)));
            snapshots.put(
                    day,
                    snapshots.containsKey(day) && random.nextBoolean()
                            ? snapshots.get(day)
                            : feeds.stock(snapshots.getOrDefault(day, "")));
            story.write(STOCK, Maps.get(snapshots, day));
        }
    }

    private List<Feed> present() {
        return Lists.filter(List.of(Feed.values()), feed -> model.has(feed.source()));
    }

    /** A build that stages what is there and does not publish all of it, and then more input. */
    private void interrupt(List<Table> tables) throws Exception {
        List<String> facts = model.names("facts");
        int kind = random.nextInt(3);
        if (kind == 0 && !model.infersForOthers()) {
            build(
                    target,
                    BuildOptions.DEFAULT.withSelect(List.of(TableNames.fact(facts.get(random.nextInt(facts.size()))))));
        } else if (kind == 1 && model.has("customers")) {
            String name = newName(Feed.CUSTOMERS);
            story.write(name, feeds.file(Feed.CUSTOMERS, "c1,tin,a,soon"));
            fail("soon", tables);
            deliver(name, feeds.file(Feed.CUSTOMERS));
        } else {
            // A query is checked last, after every load. The visits have checks of their own.
            story.write(
                    MODEL,
                    model.text().replaceFirst("path: (?!visits)", "checks: {never: {sql: select 1 as n}}, path: "));
            fail("never", tables);
            story.write(MODEL, model.text());
        }
        if (!model.has("stock")) {
            deliverSome(false);
        }
    }

    private void fail(String cause, List<Table> tables) throws SQLException {
        List<Table> star = Lists.filter(tables, table -> table.kind() != Table.Kind.STAGING);
        StarContents before = StarContents.of(target, star);
        story.assertBuildFails(cause, options(BuildOptions.DEFAULT));
        assertThat(StarContents.of(target, star))
                .as("the star after a failed build")
                .isEqualTo(before);
    }

    private BuildOptions options(BuildOptions options) {
        return options.withAsOf(day.toString());
    }

    private Ledger build(Target where, BuildOptions options) {
        story.note("build --as-of " + day
                + options.select().stream().map(table -> " --select " + table).collect(Collectors.joining()));
        return where.loadstar().build(options(options));
    }

    private void checkKeys(StarContents actual) {
        actual.members()
                .forEach((key, member) -> assertThat(member)
                        .as("the member with %s", key)
                        .isEqualTo(owners.computeIfAbsent(key, unused -> member)));
        // A correction may undo a customer's version, but a product has one key for good, even if it was removed
        // meanwhile.
        List<String> products = Lists.filter(owners.keySet(), key -> key.startsWith("dim_product"));
        assertThat(products.stream().map(owners::get)).doesNotHaveDuplicates();
        if (!model.filtersProducts()) {
            assertThat(actual.members().keySet()).containsAll(products);
        }
    }

    private void compare(StarContents actual, Ledger ledger, List<Table> tables) throws Exception {
        Target fresh = projects.call();
        Ledger once = inOneBuild(fresh);
        StarContents.of(fresh, tables).rows().forEach((table, expected) -> {
            ListAssert<String> rows =
                    assertThat(Maps.get(actual.rows(), table)).as("%s, against one build over everything", table);
            // Its members stay when their rows go.
            if (table.equals("dim_kept")) {
                rows.containsAll(expected);
            } else {
                rows.containsExactlyInAnyOrderElementsOf(expected);
            }
            if (table.startsWith("fact_")) {
                assertThat(List.of("rows", "unknown"))
                        .allSatisfy(
                                count -> assertThat(ledger.table(table).counts().get(count))
                                        .as("%s of %s", count, table)
                                        .isEqualTo(once.table(table).counts().get(count)));
            }
        });
        assertThat(failedChecks(ledger)).isEqualTo(failedChecks(once));
    }

    private static List<String> failedChecks(Ledger ledger) {
        return ledger.warnings().stream()
                .map(warning -> warning.split("\n", 2)[0])
                .filter(line -> line.contains("the check"))
                .sorted()
                .toList();
    }

    private Ledger inOneBuild(Target fresh) throws IOException {
        for (Map.Entry<String, String> file : delivered.entrySet()) {
            Files.writeString(fresh.file(file.getKey()), file.getValue());
        }
        for (Map.Entry<LocalDate, String> snapshot : snapshots.entrySet()) {
            day = snapshot.getKey();
            Files.writeString(fresh.file(STOCK), snapshot.getValue());
            fresh.loadstar().stage(List.of("stock"), options(BuildOptions.DEFAULT));
        }
        return fresh.loadstar().build(options(BuildOptions.DEFAULT));
    }

    /** Names are random, so the order of delivery has nothing to do with the source's order. */
    private String newName(Feed feed) {
        String name;
        do {
            name = feed.source() + "/" + (100 + random.nextInt(900)) + ".csv";
        } while (!names.add(name));
        return name;
    }

    private void deliver(String name, String text) throws IOException {
        delivered.put(name, text);
        story.write(name, text);
    }
}
