package dev.loadstar.internal.expression.foreign;

import java.util.List;
import java.util.Optional;

/** The functions that users know from their engines. Such a name is no misspelling, however near it is to one of ours. */
public final class ForeignFunctions {
    /** Names, then the advice, in which # is the name. */
    private static final String TABLE = """
            ifnull nvl isnull: Write coalesce(a, b).
            zeroifnull: Write coalesce(x, 0).
            nullifzero: Write nullif(x, 0).
            if iif iff nvl2 decode: Write case when condition then a else b end.
            equal_null: Write a is not distinct from b.
            time timestamp: Write cast(x as #).
            convert to_number to_decimal to_numeric to_double to_boolean to_varchar: Write cast(x as type).
            safe_cast try_convert try_to_number try_to_decimal try_to_double try_to_date try_to_timestamp: Write try_cast(x as type).
            mod: Write a % b.
            safe_divide div0 div0null: Write a / b, which is NULL where b is 0.
            ceiling: Write ceil(x).
            trunc truncate: Write floor(x) or ceil(x) for a number, and date_trunc('month', t) for a date.
            pow: Write power(x, y).
            square: Write power(x, 2).
            cbrt: Write sign(x) * power(abs(x), 1 / 3).
            log: Write ln(x) for the natural logarithm, and ln(x) / ln(base) for another.
            log10: Write ln(x) / ln(10).
            log2: Write ln(x) / ln(2).
            pi: Write 3.141592653589793e0.
            radians: Write x * 3.141592653589793e0 / 180.
            degrees: Write x * 180 / 3.141592653589793e0.
            width_bucket: Write floor((x - low) / width) + 1.
            rand random uuid uuid_string generate_uuid gen_random_uuid: A build gives the same rows each time. Derive a value from the row, as in md5(cast(id as text)).
            hash sha sha1 sha2 sha512 crc32 farm_fingerprint digest md5_hex sha2_hex: Write md5(s) or sha256(s), which give hexadecimal text.
            instr position locate charindex: Write strpos(text, sought).
            len char_length character_length: Write length(s).
            lcase: Write lower(s).
            ucase: Write upper(s).
            btrim: Write trim(s, characters).
            mid: Write substr(s, start, length).
            contains contains_substr: Write strpos(s, sought) > 0.
            starts_with startswith prefix: Write s like 'start%'.
            ends_with endswith suffix: Write s like '%end'.
            split string_split string_to_array substring_index strtok: Write split_part(s, delimiter, n) for one field.
            concat_ws: Write concat(a, ', ' || b, ', ' || c), which skips a part that is NULL.
            translate: Write replace(s, old, new) for each character, or regexp_replace(s, '[abc]', '') to remove some.
            repeat space: Write rpad('', length, fill).
            chr char: Write the character itself between the quotes.
            format printf: Join the parts with ||, and shape them with cast, round and lpad.
            regexp rlike regexp_contains regexp_matches regexp_full_match: Write regexp_like(s, 'pattern'), with ^ and $ to match the whole text.
            regexp_substr regexp_match regexp_extract_all: Write regexp_extract(s, 'pattern', group) for the first match.
            regexp_count: Write length(regexp_replace(s, 'pattern', '\\0x')) - length(s).
            year quarter month week day hour minute second epoch isodow isoyear: Write extract(# from t).
            date_part datepart dayofmonth dayofweek dayofyear weekday weekofyear yearweek: Write extract(part from t), with a part such as day, isodow, doy or week.
            unix_timestamp unix_seconds to_unixtime: Write extract(epoch from t).
            from_unixtime timestamp_seconds: Write date_add('second', n, timestamp '1970-01-01 00:00').
            datediff timediff timestampdiff timestamp_diff datetime_diff time_diff age months_between: Write date_diff('day', earlier, later), which counts whole units elapsed.
            dateadd adddate subdate date_sub add_months timestampadd timestamp_add timestamp_sub datetime_add datetime_sub: Write date_add('day', n, t), or t + interval '3' day.
            datetrunc timestamp_trunc datetime_trunc time_bucket date_bin: Write date_trunc('month', t).
            last_day eomonth: Write date_trunc('month', t) + interval '1' month - interval '1' day.
            date_from_parts datefromparts makedate: Write make_date(year, month, day).
            time_from_parts maketime: Write make_time(hour, minute, second).
            to_char strftime date_format format_date format_datetime format_timestamp: Write cast(x as text), and cut it if need be: left(cast(t as text), 7) is the year and the month.
            monthname dayname: Write case extract(month from t) when 1 then 'January' ... end, or use the date dimension's columns.
            to_date to_timestamp to_time str_to_date strptime date_parse parse_date parse_datetime parse_timestamp: Write cast(s as date) or cast(s as timestamp) for ISO text. For another form, give the source's column a `format`.
            now today current_date current_time current_timestamp curdate curtime getdate sysdate localtimestamp utc_timestamp: A build gives the same rows whenever it runs, so nothing reads the clock. Write the date, as in date '2024-01-31', or take it from a column.
            convert_timezone convert_tz timezone at_timezone: Timestamps with an offset are moved to the model's `timezone` as they are read.
            listagg group_concat array_agg list array_to_string: Write string_agg(x, ', ').
            countif count_if: Write count(*) filter (where condition).
            sumif sum_if: Write sum(x) filter (where condition).
            approx_count_distinct approx_distinct: Write count(distinct x).
            bool_and booland_agg logical_and every: Write min(condition).
            bool_or boolor_agg logical_or: Write max(condition).
            any_value arbitrary first last: Write min(x), or min_by(x, key) or max_by(x, key) to choose the row.
            arg_min argmin: Write min_by(value, key).
            arg_max argmax: Write max_by(value, key).
            mean average: Write avg(x).
            mode: Count the rows of each value in a `select`, then take max_by(value, n).
            percentile_cont percentile_disc quantile quantile_cont quantile_disc approx_percentile approx_quantile approx_quantiles: Write percentile(x, 0.9), which interpolates.
            stddev_samp stdev std: Write stddev(x), which is that of a sample.
            stddev_pop: Write stddev(x) * sqrt((count(x) - 1) / count(x)).
            variance var_samp: Write power(stddev(x), 2).
            var_pop: Write power(stddev(x), 2) * (count(x) - 1) / count(x).
            nth_value: Number the rows with row_number() in a `select`, then take max(case when place = n then x end) over their partition.
            percent_rank: Write (rank() over (...) - 1) / (count(*) over (partition by ...) - 1) in a `select`.
            cume_dist: Write count(*) over (partition by ... order by x) / count(*) over (partition by ...) in a `select`.
            ratio_to_report: Write x / sum(x) over (partition by ...) in a `select`.
            sin cos tan cot asin acos atan atan2 sinh cosh tanh corr covar_pop covar_samp regr_slope gcd lcm factorial bit_and bit_or bit_xor \
            ascii unicode reverse hex unhex to_hex to_base64 soundex levenshtein unaccent octet_length regexp_instr \
            json_extract json_extract_path_text json_extract_scalar json_value parse_json unnest flatten generate_series: \
            Compute it with the engine's own function, in a `sql` source.
            """;

    private ForeignFunctions() {}

    /** What to write in place of a function, if it is one of these. */
    public static Optional<String> advice(String name) {
        return TABLE.lines()
                .map(line -> line.split(": ", 2))
                .filter(entry -> List.of(entry[0].split(" ", -1)).contains(name))
                .map(entry -> entry[1].replace("#", name))
                .findFirst();
    }
}
