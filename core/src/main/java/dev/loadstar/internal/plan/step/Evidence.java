package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** What a check is judged on, where counting the rows that break a condition will not do. */
public sealed interface Evidence {
    /** The query that gives it. */
    Optional<Sql> sql();

    /** The counts of the load that gave the table its rows, which may be an earlier build's. */
    record Dropped(BigDecimal percent) implements Evidence {
        @Override
        public Optional<Sql> sql() {
            return Optional.empty();
        }
    }

    /** The query gives the table's rows, then each role's rows on the unknown member. */
    record Unknown(Sql counts, List<String> roles, BigDecimal percent) implements Evidence {
        @Override
        public Optional<Sql> sql() {
            return Optional.of(counts);
        }
    }

    /** The query gives a calendar role's keys, each once and in order. */
    record Days(Sql keys, String role) implements Evidence {
        @Override
        public Optional<Sql> sql() {
            return Optional.of(keys);
        }
    }

    /** The query gives the newest date, timestamp or calendar key. */
    record Newest(Sql query, Type type, String subject, Duration within, LocalDateTime now) implements Evidence {
        @Override
        public Optional<Sql> sql() {
            return Optional.of(query);
        }
    }

    /** A query of the user's, which must give no rows. */
    record UsersQuery(String query) implements Evidence {
        @Override
        public Optional<Sql> sql() {
            return Optional.of(Sql.raw(query));
        }
    }
}
