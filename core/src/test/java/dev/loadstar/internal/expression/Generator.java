package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random rows of awkward values, and random well-typed expressions over them. */
final class Generator {
    private static final String INTEGERS = "0|1|-1|2|3|-7|12|31|59|60|100|2024|86400|2147483647|2147483648|-2147483649"
            + "|999999999999999|9007199254740993|9223372036854775807|-9223372036854775808";
    private static final String DOUBLES =
            "0|0.5|-0.5|1.005|-2.675|2.5|0.1|0.30000000000000004|9.49999999999999|99.995|1e-7"
                    + "|123456789.987654|99999999999999.4|100000000000000.5|1e15|9007199254740992|9223372036854775808|-9223372036854775808"
                    + "|1e23|1e200|-1e-200|1.7976931348623157e308|4.9e-324|0.3333333333333333";
    private static final String TEXTS =
            "|a|A|abc|a,b,,c|,|aaa|aa| 12 |6.0|2.6|1e3|-1.50E+1|+.5|5.|12e-1|0e99|007|1e400|1e-400|0x1F|1_000"
                    + "|9223372036854775807|9223372036854775808|99999999.995|NaN|Yes|f|ÉCOLE|straße|İΣς|😀～|%|a_c|[a]*?|\\|it's|{0}$1|\u00a0x\t|a\nb"
                    + "|2024-02-29|2023-02-29|0000-01-01|2024-01-31T10:30|2024-01-31 24:00:00|9999-12-31 23:59:59.9999999|10:30|23:59:60|now";
    private static final String DATES =
            "0001-01-01|0300-03-01|1582-10-10|1969-12-31|2011-12-30|2021-01-03|2023-02-28|2024-01-31|2024-02-29|2024-12-30|9999-12-31";
    private static final String TIMES =
            "00:00|00:00:00.000001|02:30|10:00:00.5|12:34:56.123456|23:59:59|23:59:59.999999";
    private static final String TIMESTAMPS =
            "0001-01-01|1582-10-10 01:00|1969-12-31 23:59:59.5|1900-03-01 00:00:00.000001|2024-01-31 23:59:30"
                    + "|2024-02-29|2024-03-10 02:30:00.123456|2024-11-03 01:30|2024-03-31 23:59:59.9996|9999-12-31 23:59:59.999999";

    private static final Map<Column, String> VALUES = new LinkedHashMap<>();

    static {
        VALUES.put(new Column("i", Type.INTEGER), INTEGERS);
        VALUES.put(new Column("j", Type.INTEGER), "0|1|-1|2|3|4|-2|11|12|28|30");
        VALUES.put(new Column("x", Type.DOUBLE), DOUBLES);
        VALUES.put(new Column("y", Type.DOUBLE), DOUBLES);
        VALUES.put(new Column("m", Type.decimal(10, 2)), "0|0.1|0.2|-0.05|2.5|-2.5|1.15|12|99999999.99|-99999999.95");
        VALUES.put(
                new Column("n", Type.decimal(38, 18)),
                "0|1.5|-2.675|0.000000000000000001|0.1|12345678901234.5|99999999999999900000|9223372036854770000");
        VALUES.put(new Column("f", Type.decimal(4, 4)), "0|0.5|-0.9999|0.0050|0.1");
        VALUES.put(new Column("w", Type.decimal(30, 0)), "0|3|-12|999999999999999|1e29|123456789012345000");
        VALUES.put(new Column("s", Type.TEXT), TEXTS);
        VALUES.put(new Column("u", Type.TEXT), TEXTS);
        VALUES.put(new Column("b", Type.BOOLEAN), "true|false");
        VALUES.put(new Column("d", Type.DATE), DATES);
        VALUES.put(new Column("c", Type.TIME), TIMES);
        VALUES.put(new Column("t", Type.TIMESTAMP), TIMESTAMPS);
        VALUES.put(new Column("v", Type.TIMESTAMP), TIMESTAMPS);
    }

    static final List<Column> COLUMNS = List.copyOf(VALUES.keySet());

    /** By the letter of their type: Integer, Money, Real, String, Boolean, Date, Clock and Timestamp. */
    private static final Map<Character, String> LEAVES = Map.of(
            'I', "i;j;j;0;1;-1;3;12;9223372036854775807",
            'M', "m;m;n;f;w;0.1;-2.50;1.005",
            'R', "x;y;1e0;-2.5e0;1e300",
            'S', "s;u;s;'';',';'a';'%a_';'é';'12'",
            'B', "b;b;true;false",
            'D', "d;d;date '2024-01-31'",
            'C', "c;c;time '12:00'",
            'T', "t;v;timestamp '2024-01-31 23:59:30.25'");

    /** After a #, N is any number, E an exact one, W a date or a timestamp, and a small letter a word of WORDS. */
    private static final Map<Character, String> FORMS = Map.of(
            'I',
                    "#I + #I;#I - #I;#I * #I;#I % #I;div(#I, #I);- #I;abs(#I);#k(#N as integer);#k(#S as integer);cast(#B as integer)"
                            + ";sign(#N);length(#S);strpos(#S, #S);extract(#f from #W);extract(#h from #C);date_diff('#u', #W, #W)"
                            + ";date_diff('#h', #C, #C);date_diff('microsecond', #T, #T);date_diff('millisecond', #W, #W)",
            'M',
                    "#M + #E;#E - #M;#M * #E;- #M;abs(#M);round(#M, #p);floor(#M);ceil(#M);#k(#N as #m);#k(#N as #m);#k(#S as #m);coalesce(#M, #I)",
            'R',
                    "#R + #N;#N - #R;#R * #N;#N / #N;- #R;abs(#R);round(#R, #p);floor(#R);ceil(#R);cast(#N as double);#k(#S as double);sqrt(#N);power(#N, 2);power(#N, 3)",
            'S',
                    "#S || #S;concat(#S, #E, #W);lower(#S);upper(#S);trim(#S);substr(#S, #I);substr(#S, #I, #I);replace(#S, #S, #S)"
                            + ";split_part(#S, #S, #I);split_part(#S, ',', #p);split_part(#S, 'a', 3);lpad(#S, j, #S);lpad(#S, 5);cast(#E as text);cast(#W as text);cast(#C as text);cast(#B as text)"
                            + ";initcap(#S);left(#S, j);right(#S, j);right(#S, 2147483648);ltrim(#S);rtrim(#S);ltrim(#S, #S);rtrim(#S, #S);rpad(#S, j, #S);md5(#S);sha256(#S)"
                            + ";regexp_extract(#S, '([0-9]+)[.e]', 1);regexp_extract(#S, '[^a]*');regexp_replace(#S, '(a|,)(.)', '\\2\\1')",
            'B',
                    "#N #o #N;#N #o #N;#S #o #S;#W #o #W;#C #o #C;#B #o #B;#B and #B;#B or #B;not #B;#S like #S;regexp_like(#S, '^a|[0-9]$');#N is null"
                            + ";#N in (1, 2.5, 0.1, 3, 12, 0, -1, 2);#S in ('a', #S, null);#N between #N and #N;#k(#S as boolean);cast(#I as boolean)",
            'D',
                    "cast(#T as date);#k(#S as date);date_add('#d', #I, #D);date_trunc('#d', #D);make_date(#I, #I, #I);make_date(2023, j, 29)",
            'C', "cast(#T as time);#k(#S as time);date_add('#h', #I, #C);date_trunc('#h', #C);make_time(#I, #I, #N)",
            'T',
                    "cast(#D as timestamp);#k(#S as timestamp);date_add('#u', #I, #T);date_add('#h', #I, #D);date_trunc('#u', #T)");

    private static final String ANY_TYPE =
            "case when #B then #X else #X end;case when #B then #X end;coalesce(#X, #X);nullif(#X, #X);least(#X, #X);greatest(#X, #X, #X)";

    private static final Map<Character, String> WORDS = Map.of(
            'k', "cast;try_cast;try_cast",
            'm',
                    "decimal(10,2);decimal(3,1);decimal(2,2);decimal(18,0);decimal(20,4);decimal(38,18);decimal(38,0);decimal(38,30)",
            'p', "0;1;2;2;5;15;25",
            'o', "=;<>;<;<=;>;>=;is distinct from",
            'd', "year;quarter;month;week;day",
            'h', "hour;minute;second",
            'u', "year;quarter;month;week;day;hour;minute;second",
            'f', "year;quarter;month;week;day;hour;minute;second;isoyear;isodow;dow;doy;epoch");

    private static final Pattern HOLE = Pattern.compile("#(.)");

    private final Random random;

    Generator(long seed) {
        this.random = new Random(seed);
    }

    List<Object> row() {
        List<Object> row = new ArrayList<>();
        VALUES.forEach((column, values) -> row.add(
                random.nextInt(9) == 0
                        ? null
                        : StrictText.parse(pick(values, "[|]"), column.type()).orElseThrow()));
        return row;
    }

    String expression() {
        return expression(pick("I;M;R;S;B;D;C;T;N;B", ";").charAt(0), 1 + random.nextInt(3));
    }

    private String expression(char family, int depth) {
        char type = pick(family == 'N' ? "I;M;R" : family == 'E' ? "I;M" : family == 'W' ? "D;T" : "" + family, ";")
                .charAt(0);
        if (depth <= 0) {
            return pick(LEAVES.get(type), ";");
        }
        String form = pick(random.nextInt(6) == 0 ? ANY_TYPE.replace('X', type) : FORMS.get(type), ";");
        return "("
                + HOLE.matcher(form).replaceAll(hole -> {
                    char letter = hole.group(1).charAt(0);
                    return Matcher.quoteReplacement(
                            WORDS.containsKey(letter)
                                    ? pick(WORDS.get(letter), ";")
                                    : expression(letter, depth - 1 - random.nextInt(3) / 2));
                })
                + ")";
    }

    private String pick(String choices, String separator) {
        String[] all = choices.split(separator, -1);
        return all[random.nextInt(all.length)];
    }
}
