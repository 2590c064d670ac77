package dev.loadstar.internal.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Durations;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.query.QueryResult;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gathers one check's evidence, and says what is wrong. */
record CheckJudge(Session session, Table table, Check check) {
    private static final int MOST_ROWS = 5;
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** What was found, what would settle it, and the rules or roles behind it. */
    private record Finding(String text, String remedy, List<Breach.Part> causes) {
        Finding(String text, String remedy) {
            this(text, remedy, List.of());
        }
    }

    /** Fails the build or warns, unless the check holds. */
    void judge(Assert.ModelCheck step, Published counts, Journal journal) {
        find(step, counts).ifPresent(finding -> {
            String message = check.subject(table.name()) + " fails: " + finding.text();
            if (!check.warns()) {
                throw new Breach(
                        Fault.DATA,
                        message + "\n" + finding.remedy() + ", or make the check at " + check.place()
                                + " a warning with `warn: true`.",
                        Lists.concat(List.of(new Breach.Part(Breach.Kind.CHECK, check.name())), finding.causes()));
            }
            journal.warnOfCheck(table.name(), check.name(), message);
        });
    }

    private Optional<Finding> find(Assert.ModelCheck step, Published counts) {
        if (check.form() instanceof Check.MaxDropped limit) {
            return dropped(counts.intake(), limit.percent());
        }
        if (check.form() instanceof Check.MaxUnknown limit) {
            return unknown(counts, limit);
        }
        Sql query = step.query().orElseThrow();
        if (check.form() instanceof Check.NoGaps days) {
            Gaps gaps = new Gaps();
            if (days.isOfOwnCalendar()) {
                session.stream(
                        query,
                        List.of(Type.DATE, Type.INTEGER),
                        row -> gaps.addListed(
                                (LocalDate) Objects.requireNonNull(row.values().get(0)), row.number(1) > 0));
            } else {
                session.stream(query, List.of(Type.INTEGER), row -> gaps.add(day(row.number(0))));
            }
            String remedy = "`no_gaps` asks for every day. Load those that are missing";
            return gaps.describe().map(text -> new Finding("the role '" + days.role() + "' has " + text + ".", remedy));
        }
        return check.form() instanceof Check.Fresh fresh
                ? stale(query, fresh, step.now())
                : offenders(query.toString());
    }

    private static Optional<Finding> dropped(Published.LoadCounts intake, BigDecimal percent) {
        Map<String, Long> causes = new LinkedHashMap<>();
        intake.filtered().forEach((rule, rows) -> causes.put("filtered by '" + rule + "'", rows));
        causes.put("rejected", intake.rejected());
        long dropped = causes.values().stream().mapToLong(Long::longValue).sum();
        if (!exceeds(dropped, intake.read(), percent)) {
            return Optional.empty();
        }
        String byCause = causes.entrySet().stream()
                .filter(cause -> cause.getValue() > 0)
                .map(cause -> "\n    " + Counts.of(cause.getValue(), "row") + " " + cause.getKey())
                .collect(Collectors.joining());
        return Optional.of(new Finding(
                "it drops " + share(dropped, intake.read()) + ", and `max_dropped` allows " + percent.toPlainString()
                        + "%." + byCause,
                "Mend the data, raise `max_dropped`",
                intake.filtered().entrySet().stream()
                        .filter(rule -> rule.getValue() > 0)
                        .map(rule -> new Breach.Part(Breach.Kind.RULE, rule.getKey()))
                        .toList()));
    }

    private static Optional<Finding> unknown(Published counts, Check.MaxUnknown limit) {
        List<String> shares = new ArrayList<>();
        List<Breach.Part> failing = new ArrayList<>();
        for (String role : limit.roles()) {
            long unknown = counts.unknown().getOrDefault(role, 0L);
            if (exceeds(unknown, counts.rows(), limit.percent())) {
                shares.add("'" + role + "' in " + share(unknown, counts.rows()));
                failing.add(new Breach.Part(Breach.Kind.ROLE, role));
            }
        }
        String text = "the member is unknown for " + String.join(", for ", shares) + ", and `max_unknown` allows "
                + limit.percent().toPlainString() + "%.";
        String remedy =
                "Such a row has a NULL key, or one that is parked in loadstar_rejects. Mend the data, raise `max_unknown`";
        return failing.isEmpty() ? Optional.empty() : Optional.of(new Finding(text, remedy, failing));
    }

    /** The query gives the newest date, timestamp or calendar key. */
    private Optional<Finding> stale(Sql query, Check.Fresh fresh, LocalDateTime now) {
        Object newest = session.query(query, List.of(fresh.value().type()))
                .get(0)
                .values()
                .get(0);
        if (newest == null || newest.equals(Dimension.UNKNOWN)) {
            return Optional.of(new Finding(
                    "no row has a value for '" + fresh.subject() + "', so it is not fresh.", "Load newer data"));
        }
        Object value = newest instanceof Long key ? day(key) : newest;
        LocalDateTime until = value instanceof LocalDate day ? day.plusDays(1).atStartOfDay() : (LocalDateTime) value;
        Duration age = Duration.between(until, now);
        return age.compareTo(fresh.within()) <= 0
                ? Optional.empty()
                : Optional.of(new Finding(
                        "the newest '" + fresh.subject() + "' is " + Values.format(value) + ", which is "
                                + Durations.format(age) + " old at " + Values.format(now)
                                + ". To be fresh it must be within " + Durations.format(fresh.within()) + ".",
                        "Load newer data, raise `within`"));
    }

    private Optional<Finding> offenders(String query) {
        // The build's connection can write, so the query runs as a subquery, which no engine lets change a table.
        try {
            String rows = "from (\n" + session.redirect(query) + "\n) offenders";
            QueryResult count = fetch("select count(*) " + rows);
            long found = ((Number) Objects.requireNonNull(count.rows().get(0).get(0))).longValue();
            if (found == 0) {
                return Optional.empty();
            }
            QueryResult first = fetch("select * " + rows + " limit " + MOST_ROWS);
            return Optional.of(new Finding(
                    "its query must be empty, and gives " + Counts.of(found, "row") + "."
                            + Values.table(first.columns(), first.rows()),
                    "Mend the data or the check's `sql`"));
        } catch (StatementFailure e) {
            throw new LoadstarException(
                    e.kind() == SqlFailure.ENVIRONMENT ? Fault.ENVIRONMENT : Fault.MODEL,
                    table.name() + ": the query of the check '" + check.name() + "' at " + check.place()
                            + " cannot run. " + e.getMessage()
                            + "\nA check's `sql` is one read-only query in the backend's own dialect; it may be a map of one for each backend.",
                    e);
        }
    }

    private QueryResult fetch(String query) {
        return session.call(connection -> ReadOnlyQuery.fetch(session.backend(), connection, query));
    }

    private static boolean exceeds(long part, long whole, BigDecimal percent) {
        return BigDecimal.valueOf(part).multiply(HUNDRED).compareTo(percent.multiply(BigDecimal.valueOf(whole))) > 0;
    }

    /** Rounded up, so that a share just past a limit does not look equal to it. */
    private static String share(long part, long whole) {
        BigDecimal percent =
                BigDecimal.valueOf(part).multiply(HUNDRED).divide(BigDecimal.valueOf(whole), 2, RoundingMode.UP);
        return String.format(
                Locale.ROOT,
                "%,d of %s (%s%%)",
                part,
                Counts.of(whole, "row"),
                percent.stripTrailingZeros().toPlainString());
    }

    private static LocalDate day(long key) {
        return LocalDate.of((int) (key / 10_000), (int) (key / 100 % 100), (int) (key % 100));
    }
}
