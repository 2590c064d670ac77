package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.value.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** The aggregates that SQLite lacks. None is a window function: the driver aborts the process on such a one's empty frame. */
final class SqliteAggregates {
    private SqliteAggregates() {}

    static void register(Connection connection) throws SQLException {
        Function.create(connection, "loadstar_sum", new ExactSum(), 1, Function.FLAG_DETERMINISTIC);
        Function.create(connection, "loadstar_stddev", new Deviation(), 1, Function.FLAG_DETERMINISTIC);
    }

    /** The sum of decimals that are not NULL, as text. The driver clones an aggregate for each group. */
    private static final class ExactSum extends Function.Aggregate {
        private @Nullable BigDecimal sum;

        @Override
        protected void xStep() throws SQLException {
            BigDecimal value = Doubles.written(value_double(0));
            sum = sum == null ? value : sum.add(value);
        }

        @Override
        protected void xFinal() throws SQLException {
            if (sum == null) {
                result();
            } else {
                result(sum.toString());
            }
        }
    }

    /** The standard deviation of a sample, from exact sums. */
    private static final class Deviation extends Function.Aggregate {
        private long count;
        private BigDecimal sum = BigDecimal.ZERO;
        private BigDecimal squares = BigDecimal.ZERO;

        @Override
        protected void xStep() throws SQLException {
            if (value_type(0) != Codes.SQLITE_NULL) {
                BigDecimal value = Doubles.written(value_double(0));
                count++;
                sum = sum.add(value);
                squares = squares.add(value.pow(2));
            }
        }

        @Override
        protected void xFinal() throws SQLException {
            if (count < 2) {
                result();
                return;
            }
            BigDecimal rows = BigDecimal.valueOf(count);
            BigDecimal variance = squares.multiply(rows)
                    .subtract(sum.pow(2))
                    .divide(rows.pow(2).subtract(rows), MathContext.DECIMAL128);
            result(Doubles.nearest(variance.sqrt(MathContext.DECIMAL128)));
        }
    }
}
