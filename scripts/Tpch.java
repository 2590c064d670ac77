import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.query.QueryResult;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times TPC-H's queries as `select`s, and on DuckDB and PostgreSQL also as the engine's own SQL over the same tables. The data
 * and the queries come from io.trino.tpch:tpch. scripts/bench-tpch runs it.
 */
public class Tpch {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 30));
    private static final Duration TRIAL = Duration.ofSeconds(Long.getLong("trial", 3));

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        String backend = arguments[1];
        double scale = Double.parseDouble(arguments[2]);
        List<Integer> numbers = arguments.length > 3
                ? Stream.of(arguments).skip(3).map(Integer::valueOf).toList()
                : IntStream.rangeClosed(1, 22).boxed().toList();
        writeProject(folder, scale);
        boolean embedded = backend.equals("sqlite") || backend.equals("duckdb");
        Loadstar project = Loadstar.project(folder).backend(backend);
        Loadstar warehouse = embedded ? project : project.schema("tpch_" + arguments[2].replace('.', '_'));
        warehouse.build();

        boolean compares = backend.equals("duckdb") || backend.equals("postgres");
        System.out.println("query  select ms" + (compares ? "  own SQL ms  ratio" : ""));
        try (Answers answers = warehouse.answers()) {
            for (int number : numbers) {
                Timing ours = new Timing(answers.to("q" + number));
                Timing own = new Timing(answers.to("own" + number));
                // They take turns, so that a busy moment slows both.
                long end = System.nanoTime() + TRIAL.toNanos();
                for (int round = 0; round < (compares ? 3 : 1) || (compares && System.nanoTime() < end); round++) {
                    ours.run();
                    if (compares) {
                        own.run();
                    }
                }
                System.out.printf("%5d  %9s%s%n", number, ours, compares ? ours.against(own) : "");
            }
        }
    }

    /** The best time of one query. */
    private static final class Timing {
        private final Answer answer;
        private double millis = Double.POSITIVE_INFINITY;
        private String failure = "";
        private List<List<Object>> rows = List.of();

        Timing(Answer answer) {
            this.answer = answer;
        }

        void run() {
            if (!failure.isEmpty()) {
                return;
            }
            QueryResult result = QueryResult.empty();
            long start = System.nanoTime();
            try {
                answer.stream(result.filler(), Long.MAX_VALUE, Optional.of(PATIENCE));
                millis = Math.min(millis, (System.nanoTime() - start) / 1e6);
                rows = result.rows();
            } catch (LoadstarException e) {
                failure = System.nanoTime() - start < PATIENCE.toNanos() ? e.getMessage() : "> " + PATIENCE.toMillis();
            }
        }

        String against(Timing own) {
            if (!failure.isEmpty() || !own.failure.isEmpty()) {
                return "  %10s".formatted(own);
            }
            if (rows.size() != own.rows.size()
                    || !IntStream.range(0, rows.size()).allMatch(i -> agree(rows.get(i), own.rows.get(i)))) {
                throw new IllegalStateException("the two answers differ:\n" + answer.sql());
            }
            return "  %10s  %5.2f".formatted(own, millis / own.millis);
        }

        @Override
        public String toString() {
            return failure.isEmpty() ? "%.1f".formatted(millis) : failure;
        }
    }

    /** An engine's own quotients have other types and other last digits. */
    private static boolean agree(List<Object> ours, List<Object> own) {
        return IntStream.range(0, ours.size())
                .allMatch(i -> ours.get(i) instanceof Number one && own.get(i) instanceof Number other
                        ? Math.abs(one.doubleValue() - other.doubleValue()) <= 1e-9 * Math.abs(one.doubleValue())
                        : String.valueOf(ours.get(i)).equals(String.valueOf(own.get(i))));
    }

    private static void writeProject(Path folder, double scale) throws IOException {
        StringBuilder model = new StringBuilder("name: tpch\nsources:\n");
        for (TpchTable<?> table : TpchTable.getTables()) {
            Path file = folder.resolve(table.getTableName() + "-" + scale + ".tbl");
            if (!Files.exists(file)) {
                try (Writer out = Files.newBufferedWriter(file)) {
                    for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                        out.write(row.toLine() + "\n");
                    }
                }
            }
            model.append("  %s: {path: %s, format: csv, delimiter: '|', header: false, columns: {%s}}\n"
                    .formatted(
                            table.getTableName(),
                            file.getFileName(),
                            table.getColumns().stream().map(Tpch::declared).collect(Collectors.joining(", "))));
        }
        model.append("queries:\n");
        String tables = TpchTable.getTables().stream().map(TpchTable::getTableName).collect(Collectors.joining("|"));
        for (int number = 1; number <= 22; number++) {
            String query = query(number);
            model.append("  q" + number + ":\n    select: |\n" + query.indent(6));
            String own = query.replaceAll("\\b(" + tables + ")\\b", "stg_$1");
            model.append("  own" + number + ":\n    sql: |\n" + own.indent(6));
        }
        Files.writeString(folder.resolve("loadstar.yaml"), model);
    }

    private static String declared(TpchColumn<?> column) {
        return column.getColumnName() + ": "
                + switch (column.getType().getBase()) {
                    case IDENTIFIER, INTEGER -> "integer";
                    case DATE -> "date";
                    case DOUBLE -> "'decimal(12,2)'";
                    case VARCHAR -> "text";
                };
    }

    /** As it is published, but that the one view is a `with`. */
    private static String query(int number) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)^--.*\n", "")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replace(";", "")
                    .strip();
        }
    }
}
