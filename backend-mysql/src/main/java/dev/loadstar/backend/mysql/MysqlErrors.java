package dev.loadstar.backend.mysql;

import dev.loadstar.spi.backend.SqlFailure;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The server's errors, by their numbers where the SQLSTATE is too general or misleads. */
final class MysqlErrors {
    static final int UNKNOWN_DATABASE = 1049;

    private static final int DATABASE_DENIED = 1044;
    private static final int OUT_OF_SORT_MEMORY = 1038;

    private static final int TRIGGER_UNDER_BINARY_LOG = 1419;

    static final String RIGHTS_FOR_TRIGGERS = "To make a trigger, the build's user needs TRIGGER on the database. With "
            + "the binary log on, the server needs `log_bin_trust_function_creators = ON`, or the user SUPER. For a "
            + "trigger that another user defined, it also needs SET_ANY_DEFINER (SET_USER_ID before MySQL 8.2, SET USER "
            + "on MariaDB), and SYSTEM_USER if that one has it.";

    /** Too many columns, and too long a row. */
    private static final Set<Integer> TOO_WIDE = Set.of(1117, 1118);

    /** MySQL's two numbers for a refused LOAD DATA LOCAL, and MariaDB's. */
    private static final Set<Integer> NO_LOCAL_INFILE = Set.of(1148, 3948, 4166);

    /** Missing privileges and spent quotas, whose SQLSTATE is that of a syntax error. */
    private static final Set<Integer> DENIED =
            Set.of(1044, 1142, 1143, 1203, 1226, 1227, 1370, TRIGGER_UNDER_BINARY_LOG);

    /** A subquery of many rows, cut data, a text too long to build, a wrong value, and MySQL's failed CHECK. */
    private static final Set<Integer> BAD_VALUES = Set.of(1242, 1260, 1265, 1300, 1301, 1364, 1366, 1411, 3819);

    /** An ambiguous name, a misused aggregate, window, function, view or collation, and a statement past a limit. */
    private static final Set<Integer> BAD_STATEMENTS = Set.of(
            1052, 1093, 1096, 1111, 1116, 1191, 1193, 1210, 1221, 1267, 1270, 1271, 1273, 1288, 1347, 1349, 1353, 1356,
            1436, 1473, 3593, 3636, 4015, 4016, 4161);

    private MysqlErrors() {}

    static SqlFailure classify(SQLException failure) {
        int number = failure.getErrorCode();
        if (DENIED.contains(number) || NO_LOCAL_INFILE.contains(number)) {
            return SqlFailure.ENVIRONMENT;
        }
        if (BAD_VALUES.contains(number) || gaveUpOnPattern(failure)) {
            return SqlFailure.VALUE;
        }
        if (BAD_STATEMENTS.contains(number) || isTooWide(failure)) {
            return SqlFailure.STATEMENT;
        }
        return switch (Objects.requireNonNullElse(failure.getSQLState(), "HY").substring(0, 2)) {
            case "22", "23", "44", "45" -> SqlFailure.VALUE;
            case "07", "0A", "21", "25", "3D", "42" -> SqlFailure.STATEMENT;
            default -> SqlFailure.ENVIRONMENT;
        };
    }

    static boolean isDenied(SQLException failure) {
        return DENIED.contains(failure.getErrorCode());
    }

    /** MySQL's limits on a search's stack and time. MariaDB has one number for its limits and for a wrong pattern. */
    private static boolean gaveUpOnPattern(SQLException failure) {
        int number = failure.getErrorCode();
        return number == 3698
                || number == 3699
                || (number == 1139 && String.valueOf(failure.getMessage()).contains("limit exceeded"));
    }

    /** MariaDB reports too many columns as a table that it cannot create, with InnoDB's number for that. */
    private static boolean isTooWide(SQLException failure) {
        return TOO_WIDE.contains(failure.getErrorCode())
                || (failure.getErrorCode() == 1005
                        && String.valueOf(failure.getMessage()).contains("errno: 185 "));
    }

    /** The server advises TEXT columns, which these are already. */
    static Optional<String> cause(SQLException failure) {
        return isTooWide(failure)
                ? Optional.of("The table has too many columns for MySQL and MariaDB. Their limit on a row is about "
                        + "8,000 bytes, of which a text takes up to 41 and a number 8: so 195 text columns, or 950 of "
                        + "numbers and dates.")
                : Optional.empty();
    }

    static Optional<String> advice(SQLException failure) {
        if (isTooWide(failure)) {
            return Optional.of(
                    "Name the columns that the model does not use under the source's `exclude`. To keep "
                            + "them all, read the data as several sources that each exclude some, and build a table from each.");
        }
        if (gaveUpOnPattern(failure)) {
            return Optional.of(
                    "The server gave up on a pattern. Let each repeat stop by itself, as [^,]*, does and .*, does not."
                            + " On MySQL, an administrator can also raise `regexp_time_limit` and `regexp_stack_limit`.");
        }
        if (failure.getErrorCode() == TRIGGER_UNDER_BINARY_LOG) {
            return Optional.of(RIGHTS_FOR_TRIGGERS);
        }
        if (NO_LOCAL_INFILE.contains(failure.getErrorCode())) {
            return Optional.of("loadstar sends rows with LOAD DATA LOCAL, which this server has turned off. Have an "
                    + "administrator run `SET GLOBAL local_infile = ON`, and put `local_infile = ON` under [mysqld] "
                    + "in the server's configuration.");
        }
        if (failure.getErrorCode() == DATABASE_DENIED) {
            return Optional.of("Have an administrator grant the user SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, "
                    + "ALTER, INDEX, CREATE VIEW, SHOW VIEW and TRIGGER on that database; SELECT is enough to read a star. "
                    + "For scratch warehouses, grant them on `loadstar\\_scratch\\_%`.*.");
        }
        return failure.getErrorCode() == OUT_OF_SORT_MEMORY
                ? Optional.of("One sort can have about 60 text columns as its keys.")
                : Optional.empty();
    }
}
