package dev.loadstar.sources.elasticsearch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.InputStream;

/** An answer whose status is not 200. */
final class ErrorResponse extends Exception {
    private static final int LONGEST_ANSWER = 1 << 22;

    private final int status;
    private final String type;

    private ErrorResponse(int status, String type, String reason) {
        super(reason);
        this.status = status;
        this.type = type;
    }

    static ErrorResponse of(int status, InputStream answer, String retried) throws IOException {
        JsonTree error = JsonTree.NONE;
        try {
            error = new JsonTree(JSON.std.anyFrom(answer.readNBytes(LONGEST_ANSWER))).get("error");
        } catch (JsonProcessingException notJson) {
            // A proxy's page may repeat the request, credentials and all.
        }
        JsonTree cause = error.get("root_cause").children().findFirst().orElse(error);
        String detail = cause.get("type").exists() ? ", " + describe(cause) : "";
        String reason = switch (status) {
            case 301, 302, 303, 307, 308 -> "it redirects, which is not followed: give the final address as `url`";
            case 401 -> "it refused the login: check `user` and `password`, or `api_key`";
            default -> "it answered with HTTP status " + status + detail + retried;
        };
        return new ErrorResponse(status, error.get("type").text(), reason);
    }

    /** One of the server's exceptions. */
    static String describe(JsonTree cause) {
        return cause.get("type").text() + ": " + cause.get("reason").text();
    }

    boolean isMissingIndex() {
        return type.equals("index_not_found_exception");
    }

    /** Whether the request was refused before any shard ran it, so that no retry will help. */
    boolean isBadQuery() {
        return status == 400
                && type.matches("(parsing|x_content_parse|named_object_not_found|illegal_argument)_exception");
    }
}
