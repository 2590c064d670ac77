package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.sqlite.core.CoreStatement;

/** The types of a user's columns. SQLite takes any words for one, and holds no value to it. */
final class SqliteDeclarations {
    private SqliteDeclarations() {}

    static DeclaredColumn column(ResultSet none, int index, Sql value) throws SQLException {
        // The driver's metadata says NUMERIC for a column that declares nothing, so SQLite itself is asked.
        String declared = none.getStatement()
                .unwrap(CoreStatement.class)
                .pointer
                .safeRun((database, statement) -> database.column_decltype(statement, index - 1));
        String word = Objects.toString(declared, "")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(?:un)?signed\\s+(?:big\\s+)?", "")
                .split("\\W", 2)[0];
        if (word.matches("blob|(?:var)?binary|bytea")) {
            return DeclaredColumn.binary(value);
        }
        if (word.matches("(?:tiny|small|medium|big)?int(?:eger|2|4|8|64)?")) {
            // Such a column makes a number of any text that is one, and other text sorts after all numbers.
            return new DeclaredColumn(value, Types.OTHER, Optional.of(Type.INTEGER), DeclaredColumn.Nature.ORDERED);
        }
        Type type = switch (word) {
            case "serial", "bigserial" -> Type.INTEGER;
            case "numeric", "decimal", "number", "dec", "money" -> decimal(none.getMetaData(), index, value);
            case "real", "double", "float", "float4", "float8" -> Type.DOUBLE;
            case "boolean", "bool", "bit" -> Type.BOOLEAN;
            case "date" -> Type.DATE;
            case "time" -> Type.TIME;
            case "datetime", "datetime2", "timestamp", "timestamptz" -> Type.TIMESTAMP;
            default -> Type.TEXT;
        };
        return DeclaredColumn.loose(value, Types.OTHER, type);
    }

    private static Type decimal(ResultSetMetaData columns, int index, Sql value) throws SQLException {
        return DeclaredColumn.decimal(value, Types.OTHER, columns.getPrecision(index), columns.getScale(index))
                .type()
                .orElseThrow();
    }
}
