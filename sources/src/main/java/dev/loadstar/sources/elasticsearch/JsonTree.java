package dev.loadstar.sources.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small part of an answer, in which anything may be missing. */
record JsonTree(@Nullable Object value) {
    static final JsonTree NONE = new JsonTree(null);

    /** The value that the parser is at. */
    static JsonTree read(JsonParser parser) throws IOException {
        return new JsonTree(JSON.std.anyFrom(parser));
    }

    JsonTree get(String key) {
        return value instanceof Map<?, ?> members ? new JsonTree(members.get(key)) : NONE;
    }

    /** An object's values, or an array's elements. */
    Stream<JsonTree> children() {
        if (value instanceof Map<?, ?> members) {
            return members.values().stream().map(JsonTree::new);
        }
        return value instanceof List<?> elements ? elements.stream().map(JsonTree::new) : Stream.empty();
    }

    Stream<String> keys() {
        return value instanceof Map<?, ?> members ? members.keySet().stream().map(String::valueOf) : Stream.empty();
    }

    boolean exists() {
        return value != null;
    }

    String text() {
        return Objects.toString(value, "");
    }

    long number(long otherwise) {
        return value instanceof Number number ? number.longValue() : otherwise;
    }
}
