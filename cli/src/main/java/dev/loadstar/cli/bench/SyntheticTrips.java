package dev.loadstar.cli.bench;

import dev.loadstar.failure.Cancellation;
import java.io.IOException;
import java.io.Writer;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Made-up taxi trips as CSV. {@link Random}'s algorithm is specified, so every JVM writes the same bytes. */
final class SyntheticTrips {
    private static final String HEADER = "VendorID,tpep_pickup_datetime,tpep_dropoff_datetime,passenger_count,"
            + "trip_distance,RatecodeID,store_and_fwd_flag,PULocationID,DOLocationID,payment_type,fare_amount,extra,"
            + "mta_tax,tip_amount,tolls_amount,improvement_surcharge,total_amount,congestion_surcharge,Airport_fee\n";
    private static final int ZONES = 265;
    private static final int DAY = 86_400;
    private static final int MONTH = 31 * DAY;
    private static final int BLOCK = 1 << 16;

    /** January, and a day on either side. */
    private static final List<String> DAYS = IntStream.rangeClosed(-1, 31)
            .mapToObj(day -> LocalDate.of(2024, 1, 1).plusDays(day) + " ")
            .toList();

    private final Random random = new Random(2024);
    private final StringBuilder text = new StringBuilder(HEADER);

    static String zones() {
        StringBuilder zones = new StringBuilder("LocationID,Borough,Zone\n");
        for (int zone = 1; zone <= ZONES; zone++) {
            zones.append(zone + ",Borough " + (char) ('A' + zone % 6) + ",Zone " + zone + "\n");
        }
        return zones.toString();
    }

    void write(long rows, Writer out, LongConsumer progress) throws IOException {
        for (long row = 0; row < rows; row++) {
            trip((int) (row * MONTH / rows));
            if (text.length() >= BLOCK) {
                Cancellation.check();
                out.append(text);
                text.setLength(0);
                progress.accept(row + 1);
            }
        }
        out.append(text);
    }

    /** As in the real files, the trips are roughly in the order of time, and a flex fare lacks five values. */
    private void trip(int around) {
        int start = oneIn(1000) ? -1 - random.nextInt(3600) : (around + random.nextInt(3600)) % MONTH;
        int distance = 20 + skewed(1500);
        int seconds = oneIn(500) ? -60 : 60 + distance * 2 + random.nextInt(600);
        boolean flex = oneIn(20);
        int payment = flex ? 0 : oneIn(5) ? 2 + skewed(3) : 1;
        int sign = oneIn(80) ? -1 : 1;
        int fare = 300 + 70 * (distance / 20 + random.nextInt(8));
        int extra = 50 * random.nextInt(6);
        int tip = payment == 1 ? fare * random.nextInt(31) / 100 : 0;
        int tolls = oneIn(14) ? 694 : 0;
        int congestion = flex || oneIn(10) ? 0 : 250;
        int airport = !flex && oneIn(12) ? 175 : 0;

        cell(oneIn(4) ? 1 : 2);
        moment(start);
        moment(start + seconds);
        cell(flex ? "" : 1 + skewed(6));
        hundredths(distance);
        cell(flex ? "" : airport > 0 ? 2 : 1);
        cell(flex ? "" : oneIn(250) ? "Y" : "N");
        cell(1 + skewed(ZONES));
        cell(1 + skewed(ZONES));
        cell(payment);
        for (int cents : new int[] {
            fare, extra, 50, tip, tolls, 100, fare + extra + 50 + tip + tolls + 100 + congestion + airport
        }) {
            hundredths(sign * cents);
        }
        if (flex) {
            text.append(",,");
        } else {
            hundredths(sign * congestion);
            hundredths(sign * airport);
        }
        text.setCharAt(text.length() - 1, '\n');
    }

    private boolean oneIn(int many) {
        return random.nextInt(many) == 0;
    }

    /** Below the bound, and more often small than large. */
    private int skewed(int bound) {
        return random.nextInt(1 + random.nextInt(bound));
    }

    private void cell(Object value) {
        text.append(value).append(',');
    }

    private void hundredths(int value) {
        text.append(value < 0 ? "-" : "").append(Math.abs(value) / 100).append('.');
        twoDigits(Math.abs(value) % 100, ',');
    }

    private void moment(int sinceNewYear) {
        int second = Math.floorMod(sinceNewYear, DAY);
        text.append(DAYS.get(Math.floorDiv(sinceNewYear, DAY) + 1));
        twoDigits(second / 3600, ':');
        twoDigits(second / 60 % 60, ':');
        twoDigits(second % 60, ',');
    }

    private void twoDigits(int value, char after) {
        text.append(value / 10).append(value % 10).append(after);
    }
}
