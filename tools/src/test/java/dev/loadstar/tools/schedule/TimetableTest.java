package dev.loadstar.tools.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.loadstar.internal.model.Cron;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableTest {
    /** Each row has a moment, and then the times that follow it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        30 4 1,15 * 5       | UTC | 2024-02-29T00:00Z 2024-03-01T04:30Z 2024-03-08T04:30Z 2024-03-15T04:30Z 2024-03-22T04:30Z 2024-03-29T04:30Z 2024-04-01T04:30Z
        0 0 */2 * MON       | UTC | 2024-03-01T00:00Z 2024-03-11T00:00Z 2024-03-25T00:00Z
        0 0 * * sat-sun     | UTC | 2024-03-01T00:00Z 2024-03-02T00:00Z 2024-03-03T00:00Z 2024-03-09T00:00Z
        0 0 * * 7           | UTC | 2024-03-01T00:00Z 2024-03-03T00:00Z 2024-03-10T00:00Z
        @weekly             | UTC | 2024-03-01T00:00Z 2024-03-03T00:00Z 2024-03-10T00:00Z
        10-50/20,55 9 * * * | UTC | 2024-03-01T09:09:59.999Z 2024-03-01T09:10Z 2024-03-01T09:30Z 2024-03-01T09:50Z 2024-03-01T09:55Z 2024-03-02T09:10Z
        0 0 29 feb *        | UTC | 2096-03-01T00:00Z 2104-02-29T00:00Z
        @daily              | Asia/Kathmandu | 2024-03-01T12:00Z 2024-03-02T00:00+05:45
        30 2 * * *          | Europe/Paris | 2024-03-30T02:30+01:00 2024-03-31T03:00+02:00 2024-04-01T02:30+02:00
        0,30 2,3 * * *      | Europe/Paris | 2024-03-31T01:59:59.999999999+01:00 2024-03-31T03:00+02:00 2024-03-31T03:30+02:00
        0 12 * * 0          | Europe/Paris | 2024-03-24T12:00+01:00 2024-03-31T12:00+02:00
        30 2 * * *          | Europe/Paris | 2024-10-26T02:30+02:00 2024-10-27T02:30+02:00 2024-10-28T02:30+01:00
        30 2 * * *          | Europe/Paris | 2024-10-27T02:10+01:00 2024-10-28T02:30+01:00
        0 2,3 * * *         | Europe/Paris | 2024-10-27T01:00+02:00 2024-10-27T02:00+02:00 2024-10-27T03:00+01:00
        30 * * * *          | Europe/Paris | 2024-03-31T01:30+01:00 2024-03-31T03:30+02:00
        @hourly             | Europe/Paris | 2024-10-27T01:00+02:00 2024-10-27T02:00+02:00 2024-10-27T02:00+01:00 2024-10-27T03:00+01:00
        */30 * * * *        | Europe/Paris | 2024-10-27T02:00+02:00 2024-10-27T02:30+02:00 2024-10-27T02:00+01:00 2024-10-27T02:30+01:00
        @daily              | America/Santiago | 2024-09-07T00:00-04:00 2024-09-08T01:00-03:00 2024-09-09T00:00-03:00
        15 2 * * *          | Australia/Lord_Howe | 2024-10-05T02:15+10:30 2024-10-06T02:30+11:00 2024-10-07T02:15+11:00
        0 9 * * *           | Pacific/Apia | 2011-12-29T09:00-10:00 2011-12-31T00:00+14:00 2011-12-31T09:00+14:00
        """)
    void givesTheTimes(String cron, String zone, String times) {
        Timetable timetable = new Timetable(Cron.parse(cron), ZoneId.of(zone));
        String[] moments = times.split(" ", -1);
        for (int i = 1; i < moments.length; i++) {
            Instant next =
                    timetable.firstAfter(OffsetDateTime.parse(moments[i - 1]).toInstant());
            assertThat(next.atZone(ZoneId.of(zone)).toOffsetDateTime()).hasToString(moments[i]);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        0 0 0 * * *  | five fields
        @reboot      | @daily
        60 * * * *   | the minute '60' is not from 0 to 59
        * * 0 * *    | the day of the month '0'
        * * * foo *  | jan, feb
        * 22-2 * * * | runs backwards
        */0 * * * *  | a step from 1 to 60
        */90 * * * * | a step from 1 to 60
        1,,2 * * * * | is not a value
        0 0 ? * 1#2  | is not a value
        0 0 30 2 *   | none of its months
        """)
    void refusesWhatIsNoSchedule(String cron, String phrase) {
        assertThatIllegalArgumentException().isThrownBy(() -> Cron.parse(cron)).withMessageContaining(phrase);
    }
}
