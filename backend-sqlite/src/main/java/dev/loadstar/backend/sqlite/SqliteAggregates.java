package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.value.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** The aggregates that SQLite lacks. Their sums are exact, so a window can take a row out again and leave no trace. */
final class SqliteAggregates {
    private SqliteAggregates() {}

    static void register(Connection connection) throws SQLException {
        Function.create(connection, "loadstar_sum", new ExactSum(), 1, Function.FLAG_DETERMINISTIC);
        Function.create(connection, "loadstar_stddev", new Deviation(), 1, Function.FLAG_DETERMINISTIC);
    }

    /** The driver clones this for each group or partition. */
    private abstract static class Sums extends Function.Window {
        long count;
        BigDecimal sum = BigDecimal.ZERO;

        @Override
        protected void xStep() throws SQLException {
            change(1);
        }

        @Override
        protected void xInverse() throws SQLException {
            change(-1);
        }

        @Override
        protected void xFinal() throws SQLException {
            xValue();
        }

        private void change(int sign) throws SQLException {
            if (value_type(0) != Codes.SQLITE_NULL) {
                add(Doubles.written(value_double(0)), sign);
            }
        }

        void add(BigDecimal value, int sign) {
            count += sign;
            sum = sign > 0 ? sum.add(value) : sum.subtract(value);
        }
    }

    /** The sum of decimals, as text. */
    private static final class ExactSum extends Sums {
        @Override
        protected void xValue() throws SQLException {
            if (count == 0) {
                result();
            } else {
                result(sum.toString());
            }
        }
    }

    /** The standard deviation of a sample. */
    private static final class Deviation extends Sums {
        private BigDecimal squares = BigDecimal.ZERO;

        @Override
        void add(BigDecimal value, int sign) {
            super.add(value, sign);
            squares = sign > 0 ? squares.add(value.pow(2)) : squares.subtract(value.pow(2));
        }

        @Override
        protected void xValue() throws SQLException {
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
