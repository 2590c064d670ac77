package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.property.RandomFeeds.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * However the input is cut into files, in whatever order they come, and whatever fails in between, the star holds what
 * one build over all of it would, and a published key stays with its member.
 */
public final class DeliveryProperty {
    private static final int ROUNDS = 6;
    private static final String MODEL = "loadstar.yaml";

    private final Callable<Target> projects;
    private final Target target;
    private final Random random;
    private final RandomFeeds feeds;

    /** Every file in its last form, archived ones included. */
    private final Map<String, String> delivered = new TreeMap<>();

    private final Set<String> names = new HashSet<>();
    private final Map<String, String> owners = new HashMap<>();
    private final List<String> forget = new ArrayList<>();
    private final Story story;
    private Optional<StarContents> published = Optional.empty();

    public DeliveryProperty(Callable<Target> projects, long seed) throws Exception {
        this.projects = projects;
        this.target = projects.call();
        this.story = new Story(target);
        this.random = Story.random(seed);
        this.feeds = new RandomFeeds(random);
    }

    public void check() throws Exception {
        try {
            deliver(MODEL, feeds.model());
            for (int round = 0; round < ROUNDS; round++) {
                deliverSome(round == 0);
                if (random.nextInt(5) < 2) {
                    failAndMend();
                }
                publish();
            }
        } catch (AssertionError | RuntimeException e) {
            throw story.explain(e);
        }
    }

    private void deliverSome(boolean first) throws IOException {
        for (Feed feed : Feed.values()) {
            List<String> present = delivered.keySet().stream()
                    .filter(name -> name.startsWith(feed.source() + "/"))
                    .filter(name -> Files.exists(target.project().resolve(name)))
                    .toList();
            if (!first && random.nextInt(3) == 0) {
                String old = present.get(random.nextInt(present.size()));
                if (feeds.mayBeRewritten(feed) && random.nextInt(3) > 0) {
                    deliver(old, feeds.file(feed));
                } else if (present.size() > 1) {
                    story.remove(old);
                }
            }
            // New members can make a fact load whole, which would hide a fault in loading a part of it.
            boolean members = feed == Feed.CUSTOMERS || feed == Feed.PRODUCTS;
            if (first || random.nextInt(5) < (members ? 2 : 3)) {
                for (int left = 1 + random.nextInt(2); left > 0; left--) {
                    deliver(newName(feed), feeds.file(feed));
                }
            }
        }
        if (first || random.nextBoolean()) {
            deliver("orders.csv", feeds.orders());
        }
    }

    private void failAndMend() throws IOException {
        switch (random.nextInt(3)) {
            case 0 -> {
                // The check fails after everything is staged, including a file that is then replaced.
                Feed feed = List.of(Feed.values()).get(random.nextInt(Feed.values().length));
                String name = newName(feed);
                story.write(name, feeds.file(feed));
                story.write(MODEL, feeds.model().replace("amount < 1000", "count(*) < 0"));
                fail("sane");
                story.write(MODEL, feeds.model());
                deliver(name, feeds.file(feed));
            }
            case 1 -> {
                // With NULL keys, no policy for orphans can remove the row before the check sees it.
                String name = newName(Feed.VISITS);
                story.write(name, feeds.file(Feed.VISITS, ",,,5000"));
                fail("sane");
                if (!correctOrRemove(Feed.VISITS, name)) {
                    forget.add("visits:" + name);
                }
            }
            default -> {
                Feed feed = random.nextBoolean() ? Feed.CUSTOMERS : Feed.SALES;
                String name = newName(feed);
                story.write(name, feeds.file(feed, feed == Feed.CUSTOMERS ? "c1,tin,a,soon" : "1,9,c1,p1,soon,1"));
                fail("soon");
                correctOrRemove(feed, name);
            }
        }
    }

    /** Returns whether the file is still there. */
    private boolean correctOrRemove(Feed feed, String name) throws IOException {
        if (random.nextBoolean()) {
            deliver(name, feeds.file(feed));
            return true;
        }
        story.remove(name);
        return false;
    }

    private void fail(String cause) {
        story.assertBuildFails(cause);
        published.ifPresent(before -> assertThat(StarContents.of(target.loadstar()))
                .as("the star after a failed build")
                .isEqualTo(before));
    }

    private void publish() throws Exception {
        story.note("build" + forget.stream().map(file -> " --forget " + file).collect(Collectors.joining()));
        target.loadstar().build(BuildOptions.DEFAULT.withForget(forget));
        forget.clear();

        StarContents actual = StarContents.of(target.loadstar());
        inOneBuild()
                .rows()
                .forEach((table, expected) -> assertThat(actual.rows().get(table))
                        .as("%s, against one build over everything", table)
                        .containsExactlyInAnyOrderElementsOf(expected));
        actual.members()
                .forEach((key, member) -> assertThat(member)
                        .as("the member with %s", key)
                        .isEqualTo(owners.computeIfAbsent(key, unused -> member)));
        // A correction may undo a customer's version, but a product has one key for good, even if it was removed
        // meanwhile.
        List<String> products = Lists.filter(owners.keySet(), key -> key.startsWith("product"));
        assertThat(products.stream().map(owners::get)).doesNotHaveDuplicates();
        if (!feeds.filtersProducts()) {
            assertThat(actual.members().keySet()).containsAll(products);
        }
        published = Optional.of(actual);
    }

    private StarContents inOneBuild() throws Exception {
        Target fresh = projects.call();
        for (Map.Entry<String, String> file : delivered.entrySet()) {
            Files.writeString(fresh.file(file.getKey()), file.getValue());
        }
        fresh.loadstar().build();
        return StarContents.of(fresh.loadstar());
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
