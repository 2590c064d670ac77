package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.model.Place;
import dev.loadstar.spi.backend.BackendOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds schema/loadstar.schema.json to what the model's reader accepts. */
class ModelSchemaTest {
    private static final Path ROOT = Path.of("..");
    private static final String TEXT = read(ROOT.resolve("schema/loadstar.schema.json"));
    private static final JsonNode TREE = JsonMapper.shared().readTree(TEXT);
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    private static final Schema SCHEMA = REGISTRY.getSchema(TEXT);

    /** For each mapping with fixed keys: where the schema has it, and a model with KEY in that place. */
    private static final Map<String, String> LEVELS = Map.ofEntries(
            Map.entry("", "KEY: x"),
            Map.entry("/definitions/target", "backends: {duckdb: {KEY: x}}"),
            Map.entry("/definitions/source", "sources: {s: {KEY: x}}"),
            Map.entry("/definitions/jdbc", "sources: {s: {jdbc: {KEY: x}}}"),
            Map.entry("/definitions/mongodb", "sources: {s: {mongodb: {KEY: x}}}"),
            Map.entry("/definitions/elasticsearch", "sources: {s: {elasticsearch: {KEY: x}}}"),
            Map.entry("/definitions/watermark", "sources: {s: {incremental: {KEY: x}}}"),
            Map.entry("/definitions/sourceColumn", "sources: {s: {columns: {c: {KEY: x}}}}"),
            Map.entry("/definitions/unpivot", "sources: {s: {unpivot: {KEY: x}}}"),
            Map.entry("/definitions/retail", "dimensions: {d: {calendar: {retail: {KEY: x}}}}"),
            Map.entry("/definitions/parent", "dimensions: {d: {parent: {KEY: x}}}"),
            Map.entry("/definitions/bridge", "bridges: {b: {KEY: x}}"),
            Map.entry("/definitions/transform", "transforms: {t: {KEY: x}}"),
            Map.entry("/definitions/dimension", "dimensions: {d: {KEY: x}}"),
            Map.entry("/definitions/calendar", "dimensions: {d: {calendar: {KEY: x}}}"),
            Map.entry("/definitions/fact", "facts: {f: {KEY: x}}"),
            Map.entry("/definitions/joined", "facts: {f: {join: {j: {KEY: x}}}}"),
            Map.entry("/definitions/role", "facts: {f: {dimensions: {r: {KEY: x}}}}"),
            Map.entry("/definitions/column", "facts: {f: {columns: {c: {KEY: x}}}}"),
            Map.entry("/definitions/definition", "facts: {f: {rules: {r: {KEY: x}}}}"),
            Map.entry("/definitions/schedule", "schedule: {KEY: x}"),
            Map.entry("/definitions/notify", "schedule: {notify: {KEY: x}}"),
            Map.entry("/definitions/metric", "metrics: {m: {KEY: x}}"),
            Map.entry("/definitions/query", "queries: {q: {KEY: x}}"),
            Map.entry("/definitions/top", "queries: {q: {top: {KEY: x}}}"),
            Map.entry("/definitions/check", "facts: {f: {checks: {c: {KEY: x}}}}"));

    @Test
    void isAJsonSchema() {
        Schema draft = REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()));
        assertThat(draft.validate(TEXT, InputFormat.JSON)).isEmpty();
    }

    /** Any key that the reader knows is a string in its code, so each such string is tried at each level. */
    @Test
    void hasTheReadersKeysAtEachLevel() throws IOException {
        Set<String> words = new TreeSet<>();
        try (Stream<Path> files = Files.walk(ROOT.resolve("core/src/main/java/dev/loadstar/internal/model"))) {
            Pattern word = Pattern.compile("\"([a-z_]+)\"");
            files.filter(Files::isRegularFile)
                    .flatMap(file -> word.matcher(read(file)).results())
                    .forEach(match -> words.add(match.group(1)));
        }
        words.add("memory_limit");
        assertThat(TREE.findValues("properties")).as("the schema's levels").hasSize(LEVELS.size());
        LEVELS.forEach((pointer, model) -> {
            JsonNode level = TREE.at(pointer);
            assertThat(level.path("additionalProperties").toString())
                    .as(pointer)
                    .isEqualTo("false");
            assertThat(level.path("properties").propertyNames())
                    .as("the keys of %s", model)
                    .containsExactlyInAnyOrderElementsOf(words.stream()
                            .filter(key -> !mistakes(model.replace("KEY", key)).contains("unknown key '" + key + "'"))
                            .toList());
        });
    }

    @Test
    void describesEveryKey() {
        for (JsonNode level : TREE.findValues("properties")) {
            for (Map.Entry<String, JsonNode> key : level.properties()) {
                JsonNode value = key.getValue();
                JsonNode meant =
                        value.has("$ref") ? TREE.at(value.get("$ref").asString().substring(1)) : value;
                assertThat(meant.has("description")).as(key.getKey()).isTrue();
            }
        }
    }

    @Test
    void acceptsTheExamplesWhichPointToIt() throws IOException {
        try (Stream<Path> examples = Files.list(ROOT.resolve("examples"))) {
            assertThat(examples.map(folder -> read(folder.resolve(Place.FILE_NAME))))
                    .isNotEmpty()
                    .allSatisfy(model -> {
                        assertThat(model)
                                .startsWith("# yaml-language-server: $schema=../../schema/loadstar.schema.json\n");
                        assertThat(violations(model)).isEmpty();
                    });
        }
    }

    @Test
    void acceptsEveryModelOfTheCasesThatTheReaderAccepts() {
        List<String> models = new ArrayList<>();
        for (Case story : Case.find("")) {
            String model = "";
            for (Case.Block block : story.blocks()) {
                if (block.argument().equals(Place.FILE_NAME)) {
                    model = block.verb().equals("edit") ? edited(model, block) : String.join("\n", block.body());
                    models.add(model);
                }
            }
        }
        assertThat(models.stream().filter(model -> mistakes(model).isEmpty()))
                .hasSizeGreaterThan(30)
                .allSatisfy(model -> assertThat(violations(model)).as(model).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "vars: {n: 2, t: date, b: true, m: reject}\nsources: {s: {path: a, skip: '${n}', may_shrink: '${b}',"
                        + " bad_values: '${m}', columns: {c: '${t}'}}}",
                "sources: {s: {path: 2024, key: id, nulls: [NULL, -1], columns: {a: INTEGER, b: 'Decimal(9, 2)', c: }}}",
                "sources: {s: &s {path: a, format: }, t: {<<: *s, key: [a, b]}}",
                "dimensions: {d: {calendar: }, e: {key: a, columns: a, rows: [1, 2]}}",
                "facts: {f: {grain: g, from: s, dimensions: [a, b], rules: {r: true}, columns: {one: 1}}}"
            })
    void acceptsVariablesAndShortForms(String rest) {
        String model = "name: m\n" + rest;
        assertThat(mistakes(model)).isEmpty();
        assertThat(violations(model)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fact: {}",
                "sources: [a.csv]",
                "sources: {Orders: {path: a}}",
                "sources: {s: {key: id}}",
                "sources: {s: {path: [a, b]}}",
                "sources: {s: {path: a, columns: {c: int}}}",
                "sources: {s: {path: a, columns: {c: decimal(10,2)}}}",
                "sources: {s: {path: a, bad_values: skip}}",
                "sources: {s: {path: a, may_shrink: yes}}",
                "sources: {s: {path: a, skip: -1}}",
                "sources: {s: {jdbc: {url: 'jdbc:sqlite:a'}}}",
                "dimensions: {d: {key: a, columns: [a]}}",
                "transforms: {t: {key: id}}",
                "transforms: {t: select 1 as one}",
                "queries: {q: {select: {sqlite: select 1}}}",
                "dimensions: {d: {clock: second}}",
                "dimensions: {d: {calendar: {fiscal_year_starts: 13}}}",
                "facts: {f: {from: s}}",
                "facts: {f: {grain: g, from: s, checks: {c: {max_dropped: 0.05}}}}",
                "facts: {f: {grain: g, from: s, rules: [a > 0]}}",
                "facts: {f: {grain: g, from: s, dimensions: {d: {by: a, missing: keep}}}}",
                "facts: {f: {grain: g, from: s, join: {j: {by: a = j.a, missing: unknown}}}}",
                "facts: {f: {grain: g, from: s, checks: {c: {warn: true}}}}"
            })
    void refusesTypicalMistakesAsTheReaderDoes(String rest) {
        String model = "name: m\n" + rest;
        assertThat(mistakes(model)).isNotEmpty();
        assertThat(violations(model)).isNotEmpty();
    }

    private static String edited(String model, Case.Block edit) {
        String text = model;
        for (String change : edit.lines()) {
            String[] sides = change.split(" =>", 2);
            text = text.replace(sides[0].strip(), sides[1].strip());
        }
        return text;
    }

    /** The reader's report, or "" if it accepts the model. */
    private static String mistakes(String model) {
        try {
            new ModelReader(Map.of(), Map.of(), List.of("sqlite", "duckdb", "postgres"))
                    // The backends are not on this module's class path.
                    .allowing(backend -> List.of(new BackendOption("memory_limit", value -> true, "a size")))
                    .parse(model)
                    .mistakes()
                    .failIfAny();
            return "";
        } catch (LoadstarException e) {
            return e.getMessage();
        }
    }

    private static List<String> violations(String model) {
        Object yaml =
                new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(model);
        return SCHEMA.validate(JsonMapper.shared().writeValueAsString(yaml), InputFormat.JSON).stream()
                .map(Object::toString)
                .toList();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
