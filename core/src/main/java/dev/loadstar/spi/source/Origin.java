package dev.loadstar.spi.source;

import dev.loadstar.failure.Secrets;
import java.util.List;

/** Where a source's rows are. */
public sealed interface Origin {
    /** Where it is, for a person, with no secret in it. */
    String shown();

    /** A file or a glob, relative to the project folder unless it is absolute. */
    record Local(String pattern) implements Origin {
        @Override
        public String shown() {
            return pattern;
        }
    }

    /** HTTP or HTTPS addresses, each of one file. */
    record Remote(List<String> urls) implements Origin {
        @Override
        public String shown() {
            return Secrets.mask(String.join(" ", urls));
        }
    }
}
