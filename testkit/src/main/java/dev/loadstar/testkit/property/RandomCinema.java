package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.testkit.property.RandomShops.NamedRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sales of films that have actors, by sellers who have bosses, over the turn of two years. It is delivered twice, and between
 * the deliveries films, casts and bosses change.
 */
final class RandomCinema {
    static final LocalDate FIRST_DAY = LocalDate.of(2023, 1, 1);
    static final LocalDate LAST_DAY = LocalDate.of(2025, 12, 31);
    static final String UNKNOWN = "(unknown)";

    private static final int FILMS = 5;
    private static final int SELLERS = 7;
    /** Two actors share a name, so a film can reach one group twice. */
    private static final List<String> ACTORS = List.of("Ann", "Bo", "Ann", "Cy");

    private static final List<LocalDate> BUSY_DAYS = Stream.of(
                    "2023-12-31", "2024-01-30", "2024-02-29", "2024-03-31", "2025-01-01", "2025-02-27")
            .map(LocalDate::parse)
            .toList();

    /** The genre is the film's when it was sold. A film or a seller 0 is unknown. */
    record Sale(
            int id,
            @Nullable LocalDate day,
            int film,
            String genre,
            int seller,
            @Nullable String kind,
            @Nullable BigDecimal amount) {}

    final List<Sale> sales = new ArrayList<>();
    final Map<Integer, String> genres = new TreeMap<>();

    private final Random random;
    private final boolean hasOwnCalendar;
    /** By film and then by actor, the weight. */
    private final Map<Integer, Map<Integer, Integer>> casts = new TreeMap<>();

    private final Map<Integer, Integer> bosses = new TreeMap<>();
    private final List<String> filmRows = new ArrayList<>();

    RandomCinema(Random random, boolean hasOwnCalendar) {
        this.random = random;
        this.hasOwnCalendar = hasOwnCalendar;
    }

    /** Changes some of everything, adds sales, and writes the files. */
    void deliver(Path project) throws IOException {
        boolean isFirst = sales.isEmpty();
        String since = isFirst ? "2020-01-01" : "2024-06-01";
        for (int film = 1; film <= FILMS; film++) {
            if (isFirst || random.nextBoolean()) {
                genres.put(film, pick(List.of("drama", "farce", "western")));
                filmRows.add(film + "," + genres.get(film) + "," + film * 10 + "," + since);
            }
            if (isFirst || random.nextInt(3) == 0) {
                casts.put(film, cast());
            }
        }
        for (int seller = 1; seller <= (isFirst ? SELLERS - 2 : SELLERS); seller++) {
            if (!bosses.containsKey(seller) || random.nextInt(3) == 0) {
                bosses.put(seller, Math.max(0, seller - 1 - random.nextInt(3)));
            }
        }
        int before = sales.size();
        for (int i = 0; i < 14; i++) {
            sales.add(sale(isFirst));
        }
        write(project, "films", "id,genre,seats,since", filmRows.stream());
        write(
                project,
                "actors",
                "id,name",
                IntStream.range(0, ACTORS.size()).mapToObj(id -> id + "," + ACTORS.get(id)));
        write(
                project,
                "casts",
                "film,actor,part",
                casts.entrySet().stream()
                        .flatMap(film -> film.getValue().entrySet().stream()
                                .map(actor -> film.getKey() + "," + actor.getKey() + "," + actor.getValue())));
        write(
                project,
                "staff",
                "id,name,boss",
                bosses.entrySet().stream()
                        .map(seller -> seller.getKey() + ",s" + seller.getKey() + "," + orBlank(seller.getValue())));
        // Days that come later get later keys, which are then not in the order of the days.
        write(
                project,
                "days",
                "date",
                (isFirst ? FIRST_DAY.plusMonths(6) : FIRST_DAY)
                        .datesUntil(LAST_DAY.plusDays(1))
                        .map(LocalDate::toString));
        write(
                project,
                "sales" + before,
                "id,day,at,film,seller,kind,amount",
                sales.stream()
                        .skip(before)
                        .map(sale -> String.join(
                                ",",
                                String.valueOf(sale.id()),
                                Objects.toString(sale.day(), ""),
                                since,
                                orBlank(sale.film()),
                                orBlank(sale.seller()),
                                Objects.toString(sale.kind(), ""),
                                Objects.toString(sale.amount(), ""))));
    }

    private Map<Integer, Integer> cast() {
        Map<Integer, Integer> cast = new TreeMap<>();
        random.ints(random.nextInt(4), 0, ACTORS.size()).forEach(actor -> cast.put(actor, random.nextInt(4)));
        return cast;
    }

    private Sale sale(boolean isFirst) {
        LocalDate day = pick(BUSY_DAYS).plusDays(random.nextBoolean() ? 0 : random.nextInt(20) - 10);
        int film = random.nextInt(FILMS + 1);
        return new Sale(
                sales.size(),
                random.nextInt(15) == 0 ? null : day,
                film,
                genres.getOrDefault(film, UNKNOWN),
                random.nextInt(isFirst ? SELLERS - 1 : SELLERS + 1),
                random.nextInt(8) == 0 ? null : pick(List.of("a", "b", "c")),
                random.nextInt(8) == 0 ? null : BigDecimal.valueOf(random.nextInt(900) - 100, 2));
    }

    /** The model, but for the metrics that are made of these. */
    String model() {
        String calendar = !hasOwnCalendar ? "{calendar: {from: " + FIRST_DAY + ", to: " + LAST_DAY + "}}" : """
                {from: days, key: date, columns: {date: date, year: extract(year from date), number: extract(isodow from date),
                      year_month: "substr(cast(date as text), 1, 7)",
                      weekday: {value: "split_part('Monday Tuesday Wednesday Thursday Friday Saturday Sunday', ' ', extract(isodow from date))", sort_by: number}}}""";
        return """
                name: cinema
                sources:
                  films: {path: films.csv, columns: {id: integer, seats: integer, since: date}}
                  actors: {path: actors.csv, columns: {id: integer}}
                  casts: {path: casts.csv, columns: {film: integer, actor: integer, part: integer}, may_shrink: true}
                  staff: {path: staff.csv, columns: {id: integer, boss: integer}}
                  days: {path: days.csv, columns: {date: date}}
                  sales: {path: sales*.csv, incremental: files, columns: {id: integer, day: date, at: date, film: integer, seller: integer, amount: "decimal(6,2)"}}
                dimensions:
                  day: %s
                  film: {from: films, key: id, latest: since, history: [genre], columns: [id, genre, seats]}
                  actor: {from: actors, key: id, columns: [id, name]}
                  seller: {from: staff, key: id, parent: boss, columns: [id, name]}
                facts:
                  sale: {grain: one row per sale, from: sales, at: at, dimensions: {day: day, film: film, seller: seller}, columns: [kind, amount]}
                bridges:
                  cast: {from: casts, dimensions: {film: film, actor: actor}, weight: part}
                """.formatted(calendar);
    }

    /** A sale's columns, once for each of its actors and each of its seller's ancestors. {@code share} is the actor's part. */
    List<NamedRow> reach(Sale sale) {
        List<NamedRow> rows = new ArrayList<>();
        for (NamedRow actor : actors(sale.film())) {
            List<Integer> above = Stream.iterate(
                            sale.seller(), seller -> seller != 0, seller -> Maps.get(bosses, seller))
                    .toList();
            for (int ancestor : above.isEmpty() ? List.of(0) : above) {
                NamedRow row = ofDay(sale.day());
                row.putAll(actor);
                row.put("kind", sale.kind());
                row.put("film.genre", sale.genre());
                row.put("seller.ancestor.name", name(ancestor));
                row.put("seller.parent.name", name(bosses.getOrDefault(sale.seller(), 0)));
                row.put("seller.depth", above.isEmpty() ? null : (Long) (above.size() - 1L));
                rows.add(row);
            }
        }
        return rows;
    }

    List<NamedRow> actors(int film) {
        Map<Integer, Integer> cast = casts.getOrDefault(film, Map.of());
        double total = cast.values().stream().mapToInt(Integer::intValue).sum();
        return cast.isEmpty()
                ? List.of(actor(-1, UNKNOWN, 1))
                : Lists.map(
                        cast.entrySet(),
                        part -> actor(
                                part.getKey(),
                                ACTORS.get(part.getKey()),
                                total == 0 ? 1.0 / cast.size() : part.getValue() / total));
    }

    private static NamedRow actor(int id, String name, double share) {
        NamedRow row = new NamedRow();
        row.put("actor", id);
        row.put("film.actor.name", name);
        row.put("share", share);
        return row;
    }

    /** The values that a column has among the members of its role, in their order. */
    List<Object> members(String column) {
        return List.copyOf(new TreeSet<>(column.equals("film.genre") ? genres.values() : ACTORS));
    }

    static NamedRow ofDay(@Nullable LocalDate day) {
        NamedRow row = new NamedRow();
        row.put("day.date", day);
        row.put("day.year", day == null ? null : (Long) (long) day.getYear());
        row.put("day.year_month", day == null ? UNKNOWN : day.toString().substring(0, 7));
        row.put(
                "day.weekday",
                day == null ? UNKNOWN : day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH));
        return row;
    }

    private static String name(int seller) {
        return seller == 0 ? UNKNOWN : "s" + seller;
    }

    private static String orBlank(int id) {
        return id == 0 ? "" : String.valueOf(id);
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private static void write(Path project, String name, String header, Stream<String> rows) throws IOException {
        Files.write(
                project.resolve(name + ".csv"),
                Stream.concat(Stream.of(header), rows).toList());
    }
}
