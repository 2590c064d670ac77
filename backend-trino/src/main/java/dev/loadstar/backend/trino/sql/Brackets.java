package dev.loadstar.backend.trino.sql;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.TreeSet;

/**
 * At a bracket that only groups, Trino's parser looks ahead to its end to tell it from a row, and keeps what it saw on
 * the coordinator's heap for good. Nested groups multiply that, up to gigabytes. A call needs no look ahead, and the
 * planner drops {@code if(true, ...)}.
 */
final class Brackets {
    private static final int LONGEST = 200;

    private Brackets() {}

    /** The same expression with a call in place of each long group. */
    static String asCalls(String sql) {
        Deque<Integer> open = new ArrayDeque<>();
        Set<Integer> longGroups = new TreeSet<>();
        for (int at = 0; at < sql.length(); at++) {
            char next = sql.charAt(at);
            if (next == '\'' || next == '"') {
                at = sql.indexOf(next, at + 1);
            } else if (next == '(') {
                open.push(at);
            } else if (next == ')') {
                int start = open.pop();
                if (at - start > LONGEST && groups(sql, start)) {
                    longGroups.add(start);
                }
            }
        }
        StringBuilder written = new StringBuilder();
        int done = 0;
        for (int start : longGroups) {
            written.append(sql, done, start).append("if(true, ");
            done = start + 1;
        }
        return written.append(sql, done, sql.length()).toString();
    }

    /** The templates put no space between a function's name and its arguments. */
    private static boolean groups(String sql, int bracket) {
        return bracket == 0
                || !(Character.isLetterOrDigit(sql.charAt(bracket - 1)) || sql.startsWith(" in ", bracket - 4));
    }
}
