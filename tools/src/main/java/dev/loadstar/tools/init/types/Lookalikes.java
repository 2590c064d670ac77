package dev.loadstar.tools.init.types;

import java.util.Optional;
import java.util.regex.Pattern;

/** Whether a column's first values look like dates or amounts to a person, whether or not a type reads them. */
public final class Lookalikes {
    private static final int MOST_SEEN = 1_000;
    private static final int LONGEST = 60;

    private static final String DAY = "(?:[0-2]?\\d|3[01])";
    private static final String MONTH =
            "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
                    + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";
    private static final Pattern DATE = Pattern.compile("(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:"
            + "\\d{4}[-/.]" + DAY + "[-/.]" + DAY
            + "|" + DAY + "[-/]" + DAY + "[-/](?:\\d\\d){1,2}"
            + "|" + DAY + "\\." + DAY + "\\.\\d{4}"
            + "|(?:\\d{1,4}(?:st|nd|rd|th)?[-/ ]?)?" + MONTH + "[-/ ,']{0,2}\\d{1,4}(?:st|nd|rd|th)?(?:,? \\d{4})?"
            + "|" + DAY + "[- ]" + MONTH
            + ")(?:[T ,:_].*\\d:\\d\\d.*)?");

    private static final String NUMBER = "(?:0|[1-9]\\d*(?:[,.' ]\\d{3})*)";
    private static final Pattern AMOUNT = Pattern.compile("[-+(]?(?:\\p{Sc} ?" + NUMBER + "(?:\\.\\d+)?|" + NUMBER
            + "(?:[.,]\\d\\d|(?= ?(?i:[CD]R))))[-)]?(?: ?(?:\\p{Sc}|\\p{L}{1,3}\\.?))?");

    private int seen;
    private int dates;
    private int amounts;
    private String date = "";
    private String amount = "";

    /** What the values look like, in the plural, and one of them. */
    public record Likeness(String kind, String example) {}

    void see(String text) {
        if (seen == MOST_SEEN) {
            return;
        }
        seen++;
        if (text.length() > LONGEST) {
            return;
        }
        if (DATE.matcher(text).matches()) {
            dates++;
            date = text.length() > date.length() ? text : date;
        } else if (AMOUNT.matcher(text).matches()) {
            amounts++;
            amount = text.length() > amount.length() ? text : amount;
        }
    }

    /** Present if nine values in ten are of one kind. The example is the longest, which most likely shows what is odd. */
    public Optional<Likeness> likeness() {
        return Math.max(dates, amounts) * 10 < Math.max(1, seen) * 9
                ? Optional.empty()
                : Optional.of(dates > amounts ? new Likeness("dates", date) : new Likeness("amounts", amount));
    }
}
