package dev.loadstar.spi.support;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** For wrappers that change a few methods of one of JDBC's large interfaces. */
public final class Proxies {
    private Proxies() {}

    public static <T> T of(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Opens a connection. */
    public interface Opener {
        Connection open() throws SQLException;
    }

    /** A data source for a library that wants one. It has no settings of its own. */
    public static DataSource dataSource(Opener opener) {
        return of(DataSource.class, (self, method, arguments) -> switch (method.getName()) {
            case "getConnection" -> opener.open();
            case "getLoginTimeout" -> 0;
            case "setLoginTimeout" -> null;
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> "the warehouse";
            default -> throw new UnsupportedOperationException(method.getName());
        });
    }
}
