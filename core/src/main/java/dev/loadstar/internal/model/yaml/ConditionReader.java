package dev.loadstar.internal.model.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.model.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads a document server's filter, a YAML mapping or JSON text, as JSON. Variables are filled in after its structure is
 * known, so that each stays within one value.
 */
final class ConditionReader {
    private static final int DEEPEST = 50;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final Pattern STRING_OR_VARIABLE = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(\\$\\{[^{}]*})");

    /** Begins the string that stands for a variable which JSON text has outside quotes. */
    private static final String BARE = "\0";

    /** The ends of the paths whose text a server runs. */
    private static final Set<String> CODE = Set.of(
            "/$where",
            "/$code",
            "/$function/body",
            "/script/source",
            "/script/inline",
            "/script/script",
            "/script_score/script",
            "/minimum_should_match_script",
            "/minimum_should_match_script/source",
            "/minimum_should_match_script/inline");

    private boolean sound = true;

    private ConditionReader() {}

    static Optional<String> read(Item item) {
        Optional<YamlNode> tree =
                item.node() instanceof YamlNode.Scalar text ? parse(item, text) : Optional.of(item.node());
        if (tree.isPresent() && !(tree.get() instanceof YamlNode.Pairs)) {
            item.mistake("`" + item.key().text()
                    + "` must be a mapping, or an object in JSON. A variable can only be a value in it.");
            return Optional.empty();
        }
        ConditionReader reader = new ConditionReader();
        return tree.map(node -> reader.json(new Item(item.key(), node, item.variables(), item.mistakes()), ""))
                .filter(json -> reader.sound);
    }

    private static Optional<YamlNode> parse(Item item, YamlNode.Scalar text) {
        String quoted = STRING_OR_VARIABLE
                .matcher(text.text())
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? found.group() : Json.write(BARE + found.group())));
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
                .build();
        try (JsonParser parser = factory.createParser(quoted)) {
            YamlNode node = parser.nextToken() == null ? text : node(parser, text.place());
            if (parser.nextToken() == null) {
                return Optional.of(node);
            }
            item.mistake("`" + item.key().text() + "` has more JSON after its object.");
        } catch (JsonProcessingException e) {
            item.mistake("`" + item.key().text() + "` is neither a mapping nor JSON: "
                    + e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting).*", "") + ".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.empty();
    }

    private static YamlNode node(JsonParser parser, Place place) throws IOException {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            List<YamlNode.Pair> pairs = new ArrayList<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                pairs.add(new YamlNode.Pair(new YamlNode.Scalar(key, place, false, false), node(parser, place)));
            }
            return new YamlNode.Pairs(pairs, place);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<YamlNode> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(node(parser, place));
            }
            return new YamlNode.Sequence(items, place);
        }
        String text = parser.getText();
        boolean bare = text.startsWith(BARE + "${");
        return new YamlNode.Scalar(
                bare ? text.substring(BARE.length()) : text,
                place,
                bare || !parser.hasToken(JsonToken.VALUE_STRING),
                false);
    }

    private String json(Item item, String path) {
        if (item.isMapping()) {
            return item.entries().stream().map(entry -> member(entry, path)).collect(Collectors.joining(",", "{", "}"));
        }
        if (item.node() instanceof YamlNode.Sequence) {
            return item.items().stream().map(element -> json(element, path)).collect(Collectors.joining(",", "[", "]"));
        }
        return item.isNull() ? "null" : scalar(item, path);
    }

    private String member(Item entry, String path) {
        String key = entry.key().text();
        if (key.contains("${")) {
            refuse(entry, "a variable can be a value here, but not a key.");
        }
        return Json.write(key) + ":" + json(entry, path + "/" + key);
    }

    private String scalar(Item item, String path) {
        Optional<String> filled = item.text();
        sound &= filled.isPresent();
        String text = filled.orElse("");
        String written = ((YamlNode.Scalar) item.node()).text();
        if (filled.isPresent() && !text.equals(written.replace("$${", "${"))) {
            if (CODE.stream().anyMatch(path::endsWith)) {
                refuse(
                        item,
                        "a variable cannot stand in a script, where its value would be run. Pass it as a parameter.");
            } else if (path.contains("/$expr")
                    && !path.endsWith("/$literal")
                    && text.startsWith("$")
                    && written.startsWith("${")) {
                refuse(item, "under $expr, a value that starts with $ is taken for a field. Put it under $literal.");
            }
        }
        if (item.isPlain() && NUMBER.matcher(text).matches()) {
            return text;
        }
        return Item.truth(text)
                .filter(any -> item.isPlain())
                .map(String::valueOf)
                .orElseGet(() -> Json.write(text));
    }

    private void refuse(Item item, String why) {
        sound = false;
        item.mistake(why);
    }
}
