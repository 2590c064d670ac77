package dev.loadstar.tools.init;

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

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
