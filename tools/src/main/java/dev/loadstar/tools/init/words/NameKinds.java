package dev.loadstar.tools.init.words;

import java.util.regex.Pattern;

/** The kinds of thing that names stand for, where the kind decides the shape of a star. Names are in snake case. */
public final class NameKinds {
    /** The second group means money only at the end of a name: {@code shipping} does, and {@code shipping_zip} does not. */
    private static final Pattern MONEY = Pattern.compile(
            "(?:amount|price|cost|revenue|sales|profit|freight|salary|balance|surcharge)s?\\d*(?:_|$)|total|amt$"
                    + "|(?:^|_)(?:fees?|fare|tax|tips?|usd|eur|gbp)(?:_|$)"
                    + "|(?:charge|discount|payment|paid|income|expense|spend|budget|deposit|withdrawal|debit|credit|refund"
                    + "|quota|shipping|(?:^|_)(?:vat|toll|net|gross))s?(?:_?(?:value|sum|due|pay|margin|\\d+|(?:this|last)_[a-z]+))?$");

    private NameKinds() {}

    /** A column whose numbers are sums of money or prices. */
    public static boolean isMoney(String column) {
        return MONEY.matcher(column).find() || MONEY.matcher(Words.of(column)).find();
    }

    /** A column that a database keeps for itself, and that says nothing of the business. */
    public static boolean isHousekeeping(String column) {
        return Words.of(column)
                .matches("row_(?:guid|version)|(?:date_)?(?:last_)?(?:modified|updated?|edited|changed|loaded|synced)"
                        + "(?:_(?:date|time|datetime|timestamp|at|on|by|when|ts|dt))?");
    }

    /** A column that tells when its row was made. */
    public static boolean isCreation(String column) {
        return Words.of(column).matches("(?:date_)?(?:created?|inserted|added|assigned)(?:_(?:date|time|at|on|by))?");
    }

    /** A part of a person's name. People who share it have nothing in common. */
    public static boolean isPersonal(String column) {
        return ends(column, "(?:first|middle|last|given|family)_name|surname|forename");
    }

    /** A place or a class. It is one more thing to say of its owner: a customer's address's city is the customer's city. */
    public static boolean isDescriptive(String subject) {
        return ends(
                subject,
                "address|location|geography|city|town|county|district|state|province|region|country|nation|territory"
                        + "|zone|category|subcategory|class|type|group|family|model|segment|status");
    }

    /** Whether a column with this stem names the row above its own, in a table of this subject. */
    public static boolean isSuperior(String stem, String subject) {
        String title = stem.replaceFirst("(?<=.)_?" + subject + "$", "");
        return ends(title, "parent")
                || (ends(title, "manager|mgr|boss|supervisor|superior|reports_to|managed_by|lead")
                        && ends(
                                subject,
                                "employee|emp|staff|person|worker|user|member|agent|rep|seller|personnel|hr|org"));
    }

    /** A number of things, a rank or a flag, although it may end in a table's name: {@code units_on_order}. */
    public static boolean isQuantity(String column) {
        return Words.of(column)
                .matches("(?:.*_)?(?:sort|display|total|num|count|of|per|on|in|max|min|avg|is|has)_[a-z]+");
    }

    /** The part of a whole that a row of a link table stands for. */
    public static boolean isShare(String column) {
        return ends(column, "weight|share|allocation|percent|percentage|pct|fraction");
    }

    /** The subject without a word that only tells it from its lines: {@code salesorder} for {@code salesorderheader}. */
    public static String thing(String subject) {
        return subject.replaceFirst("(?<=[a-z]{3})_?(?:header|master|hdr)$", "");
    }

    private static boolean ends(String name, String alternatives) {
        return Words.of(name).matches("(?:.*_)?(?:" + alternatives + ")");
    }
}
