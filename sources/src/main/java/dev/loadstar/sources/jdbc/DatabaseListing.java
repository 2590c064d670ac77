package dev.loadstar.sources.jdbc;

import dev.loadstar.sources.file.FromPaths;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.Origin;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables of a database's current schema, with the keys that it declares. Views are left out. */
public final class DatabaseListing {
    private static final Pattern EMBEDDED = Pattern.compile("(?s)jdbc:(sqlite|duckdb):(?:file:)?([^?;]+).*");

    private DatabaseListing() {}

    public static List<ListedTable> atUrl(String url, Path project) {
        Matcher embedded = EMBEDDED.matcher(url);
        return embedded.matches()
                ? inFile(embedded.group(1), FromPaths.locate(embedded.group(2), project), project)
                : at(url, Urls.holdsSecret(url), project);
    }

    /** The tables of those files that are SQLite or DuckDB databases. */
    public static List<ListedTable> inFiles(List<Path> files, Path project) {
        List<ListedTable> tables = new ArrayList<>();
        for (Path file : files) {
            String name = file.toString().toLowerCase(Locale.ROOT);
            if (name.matches("(?s).*\\.(?:sqlite3?|db|duckdb)")) {
                tables.addAll(inFile(name.endsWith(".duckdb") ? "duckdb" : "sqlite", file, project));
            }
        }
        return tables;
    }

    private static List<ListedTable> inFile(String engine, Path file, Path project) {
        return at("jdbc:" + engine + ":" + FromPaths.modelPath(file, project), false, project);
    }

    private static List<ListedTable> at(String url, boolean secret, Path project) {
        return new Connector("--from", origin(url, "names"), project).withConnection(connection -> {
            DatabaseMetaData database = connection.getMetaData();
            String catalog = connection.getCatalog();
            String schema = database.supportsSchemasInDataManipulation() ? connection.getSchema() : null;
            Set<String> names = new TreeSet<>();
            try (ResultSet tables = database.getTables(catalog, schema, "%", null)) {
                while (tables.next()) {
                    // The schema is taken as a pattern, in which an underscore matches any character.
                    if ((schema == null || schema.equals(tables.getString("TABLE_SCHEM")))
                            && String.valueOf(tables.getString("TABLE_TYPE")).matches("(?:BASE |PARTITIONED )?TABLE")) {
                        names.add(tables.getString("TABLE_NAME"));
                    }
                }
            }
            List<ListedTable> listed = new ArrayList<>();
            for (String name : names) {
                listed.add(new ListedTable(
                        name,
                        origin(url, name),
                        Optional.empty(),
                        Optional.empty(),
                        secret,
                        key(database, catalog, schema, name),
                        references(database, catalog, schema, name),
                        ListedTable.DetectedOptions.USUAL));
            }
            return listed;
        });
    }

    private static List<String> key(
            DatabaseMetaData database, @Nullable String catalog, @Nullable String schema, String table) {
        Map<Integer, String> parts = new TreeMap<>();
        try (ResultSet key = database.getPrimaryKeys(catalog, schema, table)) {
            while (key.next()) {
                parts.put(key.getInt("KEY_SEQ"), key.getString("COLUMN_NAME"));
            }
        } catch (SQLException unsupported) {
            // init only takes declared keys as hints, so it can do without them.
            return List.of();
        }
        return List.copyOf(parts.values());
    }

    private static List<ListedTable.ForeignKey> references(
            DatabaseMetaData database, @Nullable String catalog, @Nullable String schema, String table) {
        List<ListedTable.ForeignKey> references = new ArrayList<>();

        try (ResultSet keys = database.getImportedKeys(catalog, schema, table)) {
            while (keys.next()) {
                references.add(new ListedTable.ForeignKey(
                        keys.getString("FKCOLUMN_NAME"),
                        keys.getString("PKTABLE_NAME"),
                        Objects.toString(keys.getString("PKCOLUMN_NAME"), ""),
                        keys.getInt("KEY_SEQ")));
            }
        } catch (SQLException unsupported) {
            return List.of();
        }
        return references;
    }

    private static Origin.Database origin(String url, String table) {
        return new Origin.Database(url, table, false, Optional.empty(), Optional.empty());
    }
}
