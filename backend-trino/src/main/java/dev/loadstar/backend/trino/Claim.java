package dev.loadstar.backend.trino;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A build's claim to a schema. All of it is in the name of a view, so one listing shows every claim, and a rename
 * extends one only if nobody has removed it.
 *
 * @param until when it lapses, in seconds of the coordinator's clock
 */
record Claim(String token, long until) {
    static final String PREFIX = "loadstar_lock_";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\p{XDigit}{16})_(\\d{1,18})");

    private static final String NOW = "cast(cast(to_unixtime(current_timestamp) as bigint) as varchar)";

    static Optional<Claim> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(new Claim(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    /** The coordinator's clock. */
    static long now(Connection connection) throws SQLException {
        return Statements.number(connection, "select " + NOW);
    }

    String view() {
        return PREFIX + token + "_" + until;
    }

    /** What is claimed in a schema at one moment. */
    record Listing(boolean schemaExists, long now, List<Claim> claims) {
        static Listing of(Connection connection, String schema) throws SQLException {
            List<List<String>> rows = Statements.rows(connection, """
                    select 'now', %s
                    union all select 'schema', schema_name from information_schema.schemata where schema_name = ?
                    union all select 'table', table_name from information_schema.tables where table_schema = ?""".formatted(NOW), schema, schema);
            Map<String, List<String>> found = rows.stream()
                    .collect(Collectors.groupingBy(
                            row -> row.get(0), Collectors.mapping(row -> row.get(1), Collectors.toList())));
            return new Listing(
                    found.containsKey("schema"),
                    Long.parseLong(Objects.requireNonNull(found.get("now")).get(0)),
                    found.getOrDefault("table", List.of()).stream()
                            .flatMap(name -> parse(name).stream())
                            .toList());
        }

        /** Those whose builds may be running. */
        List<Claim> standing() {
            return Lists.filter(claims, claim -> claim.until() >= now && !ProcessLock.isKnownDead(claim.token()));
        }
    }
}
