import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.bson.Document;

/** Plays the applicant tracker: writes one day's folder of data/ to the three servers. It runs on loadstar's jars. */
public class Seed {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 1) {
            System.err.println("usage: java -cp 'lib/*' Seed.java FOLDER");
            System.exit(2);
        }
        Path day = Path.of(arguments[0]);
        mysql(day);
        mongodb(day);
        elasticsearch(day);
    }

    private static void mysql(Path day) throws IOException, SQLException {
        String url = setting("LOADSTAR_MYSQL_URL").replace("jdbc:mysql:", "jdbc:mariadb:");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("""
                create table if not exists stores (
                  code varchar(8) primary key, name text, brand text, region text, updated_at datetime)""");
            statement.execute("""
                create table if not exists positions (
                  code varchar(8) primary key, title text, area text, updated_at datetime)""");
            replace(connection, "replace into stores values (?, ?, ?, ?, ?)", rows(day, "stores"));
            replace(connection, "replace into positions values (?, ?, ?, ?)", rows(day, "positions"));
        }
    }

    private static void replace(Connection connection, String sql, List<String[]> rows) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (String[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    statement.setString(i + 1, row[i]);
                }
                statement.execute();
            }
        }
    }

    private static void mongodb(Path day) throws IOException {
        try (MongoClient client = MongoClients.create(setting("LOADSTAR_MONGODB_URL"))) {
            MongoCollection<Document> applications = client.getDatabase("recruiting").getCollection("applications");
            for (String[] row : rows(day, "applications")) {
                int id = Integer.parseInt(row[0]);
                Document application = new Document("application_id", id)
                        .append("job", new Document("store", row[1]).append("position", row[2]))
                        .append("channel", row[3])
                        .append("updated_at", instant(row[4]));
                applications.replaceOne(
                        Filters.eq("application_id", id), application, new ReplaceOptions().upsert(true));
            }
        }
    }

    private static void elasticsearch(Path day) throws IOException, InterruptedException {
        StringBuilder lines = new StringBuilder();
        for (String[] row : rows(day, "events")) {
            Document event = new Document("event_id", Integer.parseInt(row[0]))
                    .append("application_id", Integer.parseInt(row[1]))
                    .append("event", row[2])
                    .append("happened_at", instant(row[3]).toString());
            lines.append(new Document("index", new Document("_id", row[0])).toJson() + "\n" + event.toJson() + "\n");
        }
        URI server = URI.create(setting("LOADSTAR_ELASTICSEARCH_URL"));
        HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve("/recruiting-events/_bulk?refresh=true"))
                .header("Content-Type", "application/x-ndjson")
                .POST(HttpRequest.BodyPublishers.ofString(lines.toString()));
        if (server.getUserInfo() != null) {
            byte[] login = server.getUserInfo().getBytes(StandardCharsets.UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        HttpResponse<String> answer =
                HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 200 || Document.parse(answer.body()).getBoolean("errors")) {
            throw new IOException("Elasticsearch refused the events: " + answer.body());
        }
    }

    private static List<String[]> rows(Path day, String table) throws IOException {
        return Files.readAllLines(day.resolve(table + ".csv")).stream()
                .skip(1)
                .map(line -> line.split(","))
                .toList();
    }

    private static Instant instant(String utc) {
        return Instant.parse(utc.replace(' ', 'T') + "Z");
    }

    private static String setting(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException(name + " is not set. Run this under scripts/with-servers.");
        }
        return value;
    }
}
