package dev.loadstar.internal.plan.step;

/** Why a row leaves the pipeline before its lookups. */
public sealed interface Removal {
    record Unmatched(String join) implements Removal {}

    record NullKey() implements Removal {}

    record Duplicate() implements Removal {}

    record Filtered(String rule) implements Removal {}
}
