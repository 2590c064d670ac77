package dev.loadstar.tools.chart;

/** How an answer is drawn. It has the choices of a saved query's {@code chart}. */
public enum Chart {
    TABLE,
    BAR,
    LINE,
    NUMBER
}
