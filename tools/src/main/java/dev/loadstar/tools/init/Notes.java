package dev.loadstar.tools.init;

import dev.loadstar.internal.base.text.Counts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the user must read: each is a warning now, and a comment at its place in the model. */
final class Notes {
    private final Set<String> warnings = new LinkedHashSet<>();

    void warn(List<String> comments, String finding) {
        warnings.add(finding);
        comments.add("Check: " + finding);
    }

    /** Warns of rows that find no match, if there are any, and returns the comments for their place. */
    List<String> broken(String table, long rows, String what, String remedy) {
        List<String> comments = new ArrayList<>();
        if (rows > 0) {
            warn(comments, table + " has " + Counts.of(rows, "row") + " whose " + what + ". " + remedy + ".");
        }
        return comments;
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
