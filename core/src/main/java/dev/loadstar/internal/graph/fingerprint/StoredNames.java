package dev.loadstar.internal.graph.fingerprint;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.FileFormat;
import java.util.function.Function;
import java.util.stream.Stream;

/** The names under which warehouses store constants. A constant may be renamed; its text here may not. */
public final class StoredNames {
    private StoredNames() {}

    /** The constant that is stored under a name. */
    public static <T> T parse(String name, T[] constants, Function<T, String> names) {
        return Stream.of(constants)
                .filter(constant -> names.apply(constant).equals(name))
                .findFirst()
                .orElseThrow();
    }

    static String of(Operator operator) {
        return switch (operator) {
            case ADD -> "ADD";
            case SUBTRACT -> "SUBTRACT";
            case MULTIPLY -> "MULTIPLY";
            case DIVIDE -> "DIVIDE";
            case QUOTIENT -> "QUOTIENT";
            case REMAINDER -> "REMAINDER";
            case NEGATE -> "NEGATE";
            case ABS -> "ABS";
            case ROUND -> "ROUND";
            case FLOOR -> "FLOOR";
            case CEIL -> "CEIL";
            case SIGN -> "SIGN";
            case POWER -> "POWER";
            case SQRT -> "SQRT";
            case LN -> "LN";
            case EXP -> "EXP";
            case EQUAL -> "EQUAL";
            case NOT_EQUAL -> "NOT_EQUAL";
            case LESS -> "LESS";
            case LESS_OR_EQUAL -> "LESS_OR_EQUAL";
            case GREATER -> "GREATER";
            case GREATER_OR_EQUAL -> "GREATER_OR_EQUAL";
            case DISTINCT -> "DISTINCT";
            case IS_NULL -> "IS_NULL";
            case IN -> "IN";
            case LIKE -> "LIKE";
            case AND -> "AND";
            case OR -> "OR";
            case NOT -> "NOT";
            case CASE -> "CASE";
            case COALESCE -> "COALESCE";
            case NULLIF -> "NULLIF";
            case LEAST -> "LEAST";
            case GREATEST -> "GREATEST";
            case CONCATENATE -> "CONCATENATE";
            case LOWER -> "LOWER";
            case UPPER -> "UPPER";
            case TRIM -> "TRIM";
            case LENGTH -> "LENGTH";
            case SUBSTR -> "SUBSTR";
            case REPLACE -> "REPLACE";
            case STRPOS -> "STRPOS";
            case SPLIT_PART -> "SPLIT_PART";
            case LPAD -> "LPAD";
            case RPAD -> "RPAD";
            case RIGHT -> "RIGHT";
            case LTRIM -> "LTRIM";
            case RTRIM -> "RTRIM";
            case INITCAP -> "INITCAP";
            case MD5 -> "MD5";
            case SHA256 -> "SHA256";
            case REGEXP_LIKE -> "REGEXP_LIKE";
            case REGEXP_EXTRACT -> "REGEXP_EXTRACT";
            case REGEXP_REPLACE -> "REGEXP_REPLACE";
            case READ_INSTANT -> "READ_INSTANT";
            case INSTANT -> "INSTANT";
            case INSTANT_KEY -> "INSTANT_KEY";
            case MAKE_DATE -> "MAKE_DATE";
            case MAKE_TIME -> "MAKE_TIME";
            case FAIL -> "FAIL";
            case SHARE -> "SHARE";
            case SHARE_REMAINDER -> "SHARE_REMAINDER";
        };
    }

    static String of(Expression.Cast.Mode mode) {
        return switch (mode) {
            case STRICT -> "STRICT";
            case TRY -> "TRY";
            case KEY -> "KEY";
        };
    }

    static String of(Expression.Dated.Action action) {
        return switch (action) {
            case EXTRACT -> "EXTRACT";
            case TRUNCATE -> "TRUNCATE";
            case DIFFERENCE -> "DIFFERENCE";
            case ADD -> "ADD";
        };
    }

    static String of(Expression.Aggregate.Kind kind) {
        return switch (kind) {
            case COUNT -> "COUNT";
            case COUNT_DISTINCT -> "COUNT_DISTINCT";
            case SUM -> "SUM";
            case AVG -> "AVG";
            case MIN -> "MIN";
            case MAX -> "MAX";
            case STDDEV -> "STDDEV";
            case PERCENTILE -> "PERCENTILE";
            case MIN_BY -> "MIN_BY";
            case MAX_BY -> "MAX_BY";
            case STRING_AGG -> "STRING_AGG";
            case STRING_AGG_DISTINCT -> "STRING_AGG_DISTINCT";
        };
    }

    public static String of(IncrementalMode mode) {
        return switch (mode) {
            case WHOLE -> "WHOLE";
            case FILES -> "FILES";
            case WATERMARK -> "WATERMARK";
            case SNAPSHOTS -> "SNAPSHOTS";
        };
    }

    static String of(Incremental.Kind kind) {
        return switch (kind) {
            case NONE -> "NONE";
            case FILES -> "FILES";
            case DELIVERIES -> "DELIVERIES";
            case WATERMARK -> "WATERMARK";
            case SNAPSHOTS -> "SNAPSHOTS";
        };
    }

    static String of(Missing missing) {
        return switch (missing) {
            case FAIL -> "FAIL";
            case UNKNOWN -> "UNKNOWN";
            case REJECT -> "REJECT";
            case INFER -> "INFER";
        };
    }

    static String of(JoinModel.Unmatched missing) {
        return switch (missing) {
            case FAIL -> "FAIL";
            case KEEP -> "KEEP";
            case REJECT -> "REJECT";
        };
    }

    public static String of(Convention convention) {
        return switch (convention) {
            case DAY_FIRST -> "DAY_FIRST";
            case MONTH_FIRST -> "MONTH_FIRST";
            case DECIMAL_POINT -> "DECIMAL_POINT";
            case DECIMAL_COMMA -> "DECIMAL_COMMA";
            case EITHER_MARK -> "EITHER_MARK";
        };
    }

    static String of(FileFormat format) {
        return switch (format) {
            case CSV -> "CSV";
            case TSV -> "TSV";
            case JSON -> "JSON";
            case JSONL -> "JSONL";
            case XML -> "XML";
            case XLSX -> "XLSX";
            case PARQUET -> "PARQUET";
        };
    }
}
