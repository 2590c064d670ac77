package dev.loadstar.testkit;

import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.platform.commons.io.Resource;
import org.junit.platform.commons.io.ResourceFilter;
import org.junit.platform.commons.support.ResourceSupport;

/**
 * A short story of files, builds and the rows that must result. Any resource {@code cases/FOLDER/NAME.case} is one.
 *
 * @param name such as {@code star/orphans}
 */
record Case(String name, List<Block> blocks) {
    private static final String ROOT = "cases";
    private static final String SUFFIX = ".case";
    private static final Set<String> RUNS = Set.of("build", "stage", "plan");

    /** A line {@code == verb argument}, and the lines up to the next such. */
    record Block(int line, String verb, String argument, List<String> body) {
        /** The body without its blank lines. */
        List<String> lines() {
            return Lists.filter(body, text -> !text.isBlank());
        }
    }

    /** The cases of a name, a folder or both, as in {@code orphans}, {@code star} or {@code star/orphans}; "" for all. */
    static List<Case> find(String wanted) {
        return ResourceSupport.findAllResourcesInPackage(
                        ROOT, ResourceFilter.of(resource -> resource.getName().endsWith(SUFFIX)))
                .stream()
                .map(Case::read)
                .filter(found -> wanted.isEmpty() || ("/" + found.name() + "/").contains("/" + wanted + "/"))
                .sorted(Comparator.comparing(Case::name))
                .toList();
    }

    /**
     * Whether it is a story of many runs, which tries what core decides more than how an engine spells it. A case in
     * {@code backend}, or one that names backends, is about the engines.
     */
    boolean isLongStory() {
        List<String> verbs = Lists.map(blocks, Block::verb);
        return verbs.stream().filter(RUNS::contains).count() > 2
                && !name.startsWith("backend/")
                && !verbs.contains("only")
                && !verbs.contains("skip");
    }

    private static Case read(Resource resource) {
        List<Block> blocks = new ArrayList<>();
        try (InputStream bytes = resource.getInputStream()) {
            List<String> lines = new String(bytes.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
            for (int i = 0; i < lines.size(); i++) {
                String line = lines.get(i);
                if (line.startsWith("== ")) {
                    String[] words = line.substring(3).split(" ", 2);
                    blocks.add(
                            new Block(i + 1, words[0], words.length == 2 ? words[1].strip() : "", new ArrayList<>()));
                } else if (!blocks.isEmpty()) {
                    blocks.get(blocks.size() - 1).body().add(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String path = resource.getName();
        return new Case(path.substring(ROOT.length() + 1, path.length() - SUFFIX.length()), blocks);
    }
}
