package dev.loadstar.plan;

/** How much of a table a build loads. One scope decides both what is deleted and what is read. */
enum Scope {
    SKIP,
    ALL
}
