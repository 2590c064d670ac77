package dev.loadstar.internal.base.text;

/** The word for a total, in the languages that reports come in. */
public final class TotalWord {
    /** A regular expression, for text in lower case. */
    public static final String ANY = "(?:grand|sub)?tota(?:ls?|le|li|al|lt|ux|les|is)|sums?|summ[ae]|somm[ae]|suma|soma"
            + "|(?:gesamt|end|zwischen)(?:summe|betrag|ergebnis)|(?:ins)?gesamt|ergebnis|eindtotaal|razem|ogółem|celkem"
            + "|spolu|ukupno|összesen|yhteensä|i ?alt|(?:genel )?toplam|σύνολο|итого?|всего|разом|jumlah|المجموع"
            + "|[合总總総小][計计]|합계|총계";

    private TotalWord() {}
}
