package dev.loadstar.cli;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.testkit.server.MariaDbServer;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A new database on a real engine, and a project that stages from it. */
record SourceDatabase(Project project, String url, String ownUrl) {
    static SourceDatabase create(String engine, Path folder) throws SQLException {
        Project project = new Project(folder, List.of("--backend", "duckdb"));
        if (engine.equals("sqlite") || engine.equals("duckdb")) {
            String prefix = "jdbc:" + engine + ":";
            return new SourceDatabase(project, prefix + "app.db", prefix + folder.resolve("app.db"));
        }
        String server = engine.equals("postgres") ? PostgresServer.url() : MariaDbServer.url();
        String name = "app_" + UUID.randomUUID().toString().replace("-", "");
        new SourceDatabase(project, server, server).execute("create database " + name);
        String url = server.replaceFirst("/\\w+\\?", "/" + name + "?");
        return new SourceDatabase(project, url.replace("jdbc:mariadb:", "jdbc:mysql:"), url);
    }

    SourceDatabase at(String otherUrl) {
        return new SourceDatabase(project, otherUrl, ownUrl);
    }

    SourceDatabase execute(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(ownUrl);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return this;
    }

    /** The first column of a query's rows. */
    List<String> ask(String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(ownUrl);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getString(1));
            }
            return values;
        }
    }

    /** Builds a model of one source, with these keys under {@code jdbc} and these lines beside it. */
    Outcome build(String keys, String... options) throws IOException {
        Files.writeString(
                project.folder().resolve("loadstar.yaml"),
                "name: app\ntimezone: Europe/Berlin\nsources:\n  app:\n    jdbc: {url: \"" + url + "\", " + keys
                        + "}\n    " + String.join("\n    ", options) + "\n");
        return project.run("build", "--allow-loss");
    }

    Outcome query(String query, String... options) throws IOException {
        return build("query: " + Json.write(query), options);
    }

    List<String> staged() {
        return project.rows("select columns('^[^_]') from stg_app order by _row");
    }

    String types() {
        return String.join(
                " ",
                project.rows(
                        "select lower(replace(data_type, ',', '.')) from information_schema.columns where table_name"
                                + " = 'stg_app' and not starts_with(column_name, '_') order by ordinal_position"));
    }
}
