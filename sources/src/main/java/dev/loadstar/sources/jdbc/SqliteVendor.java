package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.typing.CarefulRead;
import dev.loadstar.type.Type;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;

/** SQLite, which lets a column hold values of any type, whatever it declares. */
record SqliteVendor(Path project) implements Vendor {
    private static final int BUSY_MILLISECONDS = 10_000;
    private static final int REPLACEMENT = 0xFFFD;
    private static final Pattern DECIMAL = Pattern.compile(
            "(?:numeric|decimal|number|dec|money)\\s*(?:\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\))?(?: unsigned)?");

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        String name = url.replaceFirst("^jdbc:sqlite:?", "").split("\\?", 2)[0];
        if (name.startsWith("file:")) {
            String path = name.replaceFirst("^file:(?://(?:localhost)?(?=/))?", "");
            name = URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        // The driver lets one thread at a time use a connection, so SQLite need not lock it for each cell.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout(BUSY_MILLISECONDS);
        return config.createConnection("jdbc:sqlite:" + Urls.file(project, name).toUri());
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
    }

    @Override
    public SourceColumn column(ResultSet result, int index) throws SQLException {
        // The driver's metadata says NUMERIC for a column that declares nothing, so SQLite itself is asked.
        String declared = result.getStatement()
                .unwrap(CoreStatement.class)
                .pointer
                .safeRun((database, statement) -> database.column_decltype(statement, index - 1));
        String type = Objects.toString(declared, "").toLowerCase(Locale.ROOT);
        SourceColumn column =
                declared(result.getMetaData().getColumnLabel(index), type).readBy(SqliteVendor::value);
        // These words make SQLite store numbers as text too.
        return type.matches(".*(?:char|clob|text).*") ? column : column.loosely();
    }

    /** SQLite stores any bytes as text, and the driver puts U+FFFD for those that are not UTF-8. */
    private static @Nullable Object value(ResultSet row, int index) throws SQLException {
        Object value = row.getObject(index);
        if (value instanceof String text && text.indexOf(REPLACEMENT) >= 0) {
            byte[] stored = row.getBytes(index);
            if (!Arrays.equals(stored, text.getBytes(StandardCharsets.UTF_8))) {
                return CarefulRead.NOT_TEXT + RowCopier.literal(stored);
            }
        }
        return value;
    }

    private static SourceColumn declared(String name, String type) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            return SourceColumn.decimal(name, size(decimal.group(1)), size(decimal.group(2)));
        }
        return switch (type.replaceFirst("^(?:un)?signed\\s+(?:big\\s+)?", "").split("\\W", 2)[0]) {
            case "int",
                    "integer",
                    "tinyint",
                    "smallint",
                    "mediumint",
                    "bigint",
                    "int2",
                    "int4",
                    "int8",
                    "int64",
                    "serial",
                    "bigserial" -> SourceColumn.of(name, Type.INTEGER);
            case "real", "double", "float", "float4", "float8" -> SourceColumn.of(name, Type.DOUBLE);
            case "boolean", "bool", "bit" -> SourceColumn.of(name, Type.BOOLEAN);
            case "date" -> SourceColumn.of(name, Type.DATE);
            case "time" -> SourceColumn.of(name, Type.TIME);
            case "datetime", "datetime2", "timestamp", "timestamptz" -> SourceColumn.of(name, Type.TIMESTAMP);
            case "blob", "binary", "varbinary", "bytea" -> SourceColumn.binary(name);
            default -> SourceColumn.of(name, Type.TEXT);
        };
    }

    /** As text, ISO spellings do not sort by time. What SQLite cannot read as one is left for staging to judge. */
    @Override
    public Optional<String> atOrAfter(String column, Type type, LocalDateTime time) {
        return Optional.of(column + " not glob '[0-9][0-9][0-9][0-9]-*' or coalesce(julianday(" + column
                + ") >= julianday('" + Values.format(time) + "'), 1)");
    }

    @Override
    public Optional<String> atLeast(String column, Type type, long number) {
        return Optional.of("typeof(" + column + ") <> 'integer' or " + column + " >= " + number);
    }

    private static int size(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    @Override
    public Fault classify(SQLException failure) {
        int code = failure.getErrorCode();
        return code == SQLiteErrorCode.SQLITE_ERROR.code ? Fault.MODEL : Fault.ENVIRONMENT;
    }
}
