package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a source selects from. A query is only ever run as a subquery, where no statement but a query can stand.
 *
 * @param from what follows FROM
 * @param references how a SELECT names each of the columns
 */
record SourceSelect(String from, List<SourceColumn> columns, List<String> references) {
    private static final String ALIAS = "loadstar_source";

    /** Asks the database for the columns, and for no row. */
    static SourceSelect of(Connection connection, Vendor vendor, Origin.Database origin) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString().strip();
        if (origin.isQuery()) {
            return describe(connection, vendor, "(" + SingleQuery.of(origin.relation(), "`query`") + "\n)", mark);
        }
        TableName given = TableName.parse(origin.relation());
        try {
            return describe(connection, vendor, given.quoted(mark), mark);
        } catch (SQLException e) {
            if (vendor.classify(e) == Fault.ENVIRONMENT) {
                throw e;
            }
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            vendor.prepare(connection);
            return describe(connection, vendor, given.find(connection).quoted(mark), mark);
        }
    }

    private static SourceSelect describe(Connection connection, Vendor vendor, String relation, String mark)
            throws SQLException {
        String from = relation + " " + ALIAS;
        List<SourceColumn> columns = new ArrayList<>();
        try (Statement statement = Cancellation.statement(connection);
                ResultSet result = statement.executeQuery("select * from " + from + " " + vendor.noRows())) {
            for (int index = 1; index <= result.getMetaData().getColumnCount(); index++) {
                columns.add(vendor.column(result, index));
            }
        }
        List<String> names =
                Lists.map(columns, column -> TableName.quote(column.field().name(), mark));
        if (Set.copyOf(names).size() < names.size()) {
            // An engine that lets a subquery repeat a name can reach such columns only by their places.
            names = Lists.generate(names.size(), index -> "c" + index);
            from += " (" + String.join(", ", names) + ")";
        }
        return new SourceSelect(from, columns, Lists.map(names, name -> ALIAS + "." + name));
    }

    /** Leaves out rows that are certainly before a watermark's bound, if the column's type allows a comparison. */
    SourceSelect since(WatermarkBound bound, Vendor vendor, ZoneId timezone) {
        int field = bound.mark().field().orElseThrow();
        String column = references.get(field);
        Type type = columns.get(field).field().type().orElse(Type.TEXT);
        Optional<String> condition = bound.value() instanceof Long number
                ? vendor.atLeast(column, type, number)
                : vendor.atOrAfter(
                        column, type, bound.earliestLocalOrUtc(timezone).truncatedTo(ChronoUnit.SECONDS));
        return condition
                .map(met ->
                        new SourceSelect(from + " where " + met + " or " + column + " is null", columns, references))
                .orElse(this);
    }

    /** The SELECT of the columns at these positions, from 0. */
    String select(List<Integer> wanted) {
        return wanted.stream()
                .map(index -> columns.get(index).select().replace("%s", references.get(index)))
                .collect(Collectors.joining(", ", "select ", " from " + from));
    }
}
