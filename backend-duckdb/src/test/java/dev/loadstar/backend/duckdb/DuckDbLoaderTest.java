package dev.loadstar.backend.duckdb;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.testkit.LoaderContract;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

class DuckDbLoaderTest extends LoaderContract {
    @Override
    protected Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:;preserve_insertion_order=false");
    }

    @Override
    protected Loader loader() {
        return new DuckDbLoader();
    }

    @Override
    protected String storage(Type type) {
        return type.equals(Type.INTEGER) ? "bigint" : type.toString();
    }
}
