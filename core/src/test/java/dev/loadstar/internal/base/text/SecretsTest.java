package dev.loadstar.internal.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Cannot open jdbc:x://host/db?user=me&password=a: refused | Cannot open jdbc:x://host/db?***: refused
            https://me:p@ss@host/a.csv failed                        | https://***@host/a.csv failed
            jdbc:x:host;user=me;Password=a;mode=1                    | jdbc:x:host;user=me;Password=***;mode=1
            postgres://bob:ab/c?d@host/db is no JDBC URL             | postgres://***@host/db is no JDBC URL
            no file matches host/f.csv?token=abc in here             | no file matches host/f.csv?*** in here
            jdbc:x://host:1/db?user=me@corp&password=a               | jdbc:x://host:1/db?***
            Is ann@example.com there? Yes.                           | Is ann@example.com there? Yes.
            """)
    void masks(String text, String expected) {
        assertThat(Secrets.mask(text)).isEqualTo(expected);
    }
}
