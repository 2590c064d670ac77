package dev.loadstar.internal.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One dialect's spelling of each {@link Template}. */
public final class Templates {
    public static final Templates USUAL = new Templates(Map.of());

    private final Map<Template, String> own;

    private Templates(Map<Template, String> own) {
        this.own = own;
    }

    public Templates with(Template template, String spelling) {
        Map<Template, String> more = new HashMap<>(own);
        more.put(template, spelling);
        return new Templates(more);
    }

    /** Fills the holes in order, and ignores any arguments beyond those. */
    public Sql fill(Template template, List<Sql> arguments) {
        String spelling = own.getOrDefault(template, template.usual());
        Sql filled = Sql.of(spelling);
        List<String> holes = template.holes();
        for (int i = 0; i < holes.size(); i++) {
            if (spelling.contains("{" + holes.get(i) + "}")) {
                filled = filled.with(holes.get(i), arguments.get(i));
            }
        }
        return filled;
    }
}
