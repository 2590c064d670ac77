package dev.loadstar.internal.model.yaml;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.yaml.YamlNode.Pair;
import dev.loadstar.internal.model.yaml.YamlNode.Pairs;
import dev.loadstar.internal.model.yaml.YamlNode.Scalar;
import dev.loadstar.internal.model.yaml.YamlNode.Sequence;
import dev.loadstar.model.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the model's tree from the parser's events, so that its depth and its size with aliases can be limited. */
final class YamlTree {
    static final int LONGEST_TEXT = 4 << 20;
    private static final int DEEPEST = 50;
    private static final long LARGEST_EXPANSION = 2L * LONGEST_TEXT;
    private static final Place START = new Place(1, 1);

    private record Anchored(YamlNode node, long size) {}

    private final Mistakes mistakes;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;

    private YamlTree(String text, Mistakes mistakes) {
        this.mistakes = mistakes;
        // A buffer that holds the whole text keeps a long scalar from being copied over and over.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(LONGEST_TEXT)
                .setBufferSize(text.length() + 2)
                .build();
        events = new Parse(settings).parseString(text).iterator();
    }

    /** The document's root. Text that is not YAML fails at once, since nothing after the fault can be trusted. */
    static YamlNode parse(String text, Mistakes mistakes) {
        try {
            return new YamlTree(text, mistakes).document();
        } catch (MarkedYamlEngineException e) {
            Place place = place(e.getProblemMark().or(e::getContextMark));
            String line = text.lines().skip(place.line() - 1L).findFirst().orElse("");
            mistakes.add(place, "this is not YAML: " + e.getProblem() + "." + advice(line));
        } catch (ReaderException e) {
            int before = Math.max(0, text.indexOf(e.getCodePoint()));
            int line = (int) (text.substring(0, before) + " ").lines().count();
            mistakes.add(
                    new Place(line, 1),
                    "YAML does not allow the character " + Values.show(Character.toString(e.getCodePoint())) + ".");
        } catch (YamlEngineException | IllegalArgumentException e) {
            mistakes.add(START, "this is not YAML: " + e.getMessage());
        }
        throw mistakes.failure();
    }

    private static String advice(String line) {
        if (line.contains("\t")) {
            return " Indent with spaces, not tabs.";
        }
        if (line.contains("${")) {
            return " Inside { } or [ ], a value with a ${variable} needs quotes around it.";
        }
        return " Check the indentation, and put quotes around a value that starts with a quote or holds ': '.";
    }

    private YamlNode document() {
        YamlNode root = new Pairs(List.of(), START);
        boolean seen = false;
        while (events.hasNext()) {
            if (events.next() instanceof DocumentStartEvent) {
                YamlNode node = node(events.next(), 0);
                if (!seen) {
                    root = node;
                } else if (!(node instanceof Scalar scalar && scalar.isNull())) {
                    mistakes.add(node.place(), "a model is one YAML document. Remove the '---' above this line.");
                }
                seen = true;
            }
        }
        return root;
    }

    private YamlNode node(Event event, int depth) {
        Place place = place(event.getStartMark());
        if (event instanceof AliasEvent alias) {
            Anchored target = anchors.get(alias.getAlias().getValue());
            if (target == null) {
                throw stop(
                        place,
                        "no anchor &" + alias.getAlias().getValue()
                                + " ends before this alias. If this is a glob, put quotes around it.");
            }
            grow(target.size(), place);
            return target.node();
        }
        long before = size;
        YamlNode node = event instanceof ScalarEvent scalar
                ? scalar(scalar, place)
                : collection((CollectionStartEvent) event, place, depth);
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, size - before)));
        return node;
    }

    private Scalar scalar(ScalarEvent event, Place place) {
        String text = event.getValue();
        grow(text.length() + 1L, place);
        boolean quoted = event.getScalarStyle() != ScalarStyle.PLAIN;
        Place end = place(event.getEndMark());
        boolean verbatim =
                end.line() == place.line() && end.column() - place.column() == text.length() + (quoted ? 2 : 0);
        Place start = verbatim && quoted ? new Place(place.line(), place.column() + 1) : place;
        return new Scalar(
                text,
                start,
                !quoted && event.getTag().filter(tag -> tag.endsWith(":str")).isEmpty(),
                verbatim);
    }

    private YamlNode collection(CollectionStartEvent start, Place place, int depth) {
        if (depth >= DEEPEST) {
            throw stop(place, "the model nests more than " + DEEPEST + " levels deep.");
        }
        grow(1, place);
        List<YamlNode> items = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            items.add(node(event, depth + 1));
        }
        if (!(start instanceof MappingStartEvent)) {
            return new Sequence(items, place);
        }
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < items.size(); i += 2) {
            if (items.get(i) instanceof Scalar key) {
                pairs.add(new Pair(key, items.get(i + 1)));
            } else {
                mistakes.add(items.get(i).place(), "a key must be a name.");
            }
        }
        return new Pairs(merged(start.isFlow() ? rejoined(pairs) : pairs), place);
    }

    /** Inside braces, YAML cuts {@code decimal(10,2)} at its comma. Mending it keeps one mistake from causing more. */
    private List<Pair> rejoined(List<Pair> pairs) {
        List<Pair> whole = new ArrayList<>();
        int next = 0;
        while (next < pairs.size()) {
            Pair pair = pairs.get(next++);
            if (pair.value() instanceof Scalar value && value.plain()) {
                StringBuilder text = new StringBuilder(value.text());
                int open = openBrackets(value.text());
                while (open > 0
                        && next < pairs.size()
                        && pairs.get(next).value() instanceof Scalar rest
                        && rest.text().isEmpty()) {
                    String piece = pairs.get(next++).key().text();
                    text.append(',').append(piece);
                    open += openBrackets(piece);
                }
                if (text.length() > value.text().length()) {
                    mistakes.add(
                            value.place(),
                            "inside { }, YAML cuts a value at its comma. Put quotes around it: \"" + text + "\".");
                    pair = new Pair(pair.key(), new Scalar(text.toString(), value.place(), false, false));
                }
            }
            whole.add(pair);
        }
        return whole;
    }

    private static int openBrackets(String text) {
        return text.chars()
                .map(character -> character == '(' ? 1 : character == ')' ? -1 : 0)
                .sum();
    }

    /** Follows {@code <<: *anchor}, whose keys give way to the mapping's own. */
    private List<Pair> merged(List<Pair> pairs) {
        Set<String> taken = new HashSet<>();
        pairs.forEach(pair -> taken.add(pair.key().text()));
        List<Pair> all = new ArrayList<>();
        for (Pair pair : pairs) {
            if (!pair.key().plain() || !pair.key().text().equals("<<")) {
                all.add(pair);
                continue;
            }
            for (YamlNode source : pair.value() instanceof Sequence several ? several.items() : List.of(pair.value())) {
                if (source instanceof Pairs inherited) {
                    inherited.pairs().stream()
                            .filter(one -> taken.add(one.key().text()))
                            .forEach(all::add);
                } else {
                    mistakes.add(source.place(), "'<<' takes an alias of a mapping.");
                }
            }
        }
        return all;
    }

    private void grow(long characters, Place place) {
        size += characters;
        if (size > LARGEST_EXPANSION) {
            throw stop(place, "with its aliases written out, the model passes " + (LARGEST_EXPANSION >> 20) + " MB.");
        }
    }

    private LoadstarException stop(Place place, String message) {
        mistakes.add(place, message);
        return mistakes.failure();
    }

    private static Place place(Optional<Mark> mark) {
        return mark.map(at -> new Place(at.getLine() + 1, at.getColumn() + 1)).orElse(START);
    }
}
