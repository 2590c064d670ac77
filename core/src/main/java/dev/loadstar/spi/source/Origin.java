package dev.loadstar.spi.source;

import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.text.ServerUri;
import java.util.List;
import java.util.Optional;

/** Where a source's rows are. */
public sealed interface Origin {
    /** Where it is, for a person, with no secret in it. */
    String shown();

    /** A file or a glob, relative to the project folder unless it is absolute. */
    record Local(String pattern) implements Origin {
        @Override
        public String shown() {
            return pattern;
        }
    }

    /** A table, or a query, in a database that JDBC reaches. */
    record Database(String url, String relation, boolean isQuery, Optional<String> user, Optional<String> password)
            implements Origin {
        @Override
        public String shown() {
            return ServerUri.parse(url).map(ServerUri::toString).orElseGet(() -> Secrets.mask(url));
        }

        @Override
        public String toString() {
            return shown() + " " + relation;
        }
    }

    /** The documents of a server that meet a condition. */
    sealed interface Documents extends Origin {
        String url();

        /** The server and what is selected from it, without credentials. Its fingerprint is stored, so the text is fixed. */
        String selection();

        @Override
        default String shown() {
            return Secrets.mask(url());
        }
    }

    /** A MongoDB collection or view. The filter is an object in Extended JSON. */
    record Mongo(String url, String database, String collection, String filter, Optional<Login> login)
            implements Documents {
        @Override
        public String selection() {
            return shown() + " " + database + "." + collection + " " + filter;
        }

        @Override
        public String toString() {
            return selection();
        }
    }

    /** Indices of Elasticsearch or OpenSearch. The query is an object in JSON, and may be empty. */
    record Elasticsearch(String url, String index, String query, Optional<Login> login, Optional<String> apiKey)
            implements Documents {
        @Override
        public String selection() {
            return shown() + " " + index + " " + query;
        }

        @Override
        public String toString() {
            return selection();
        }
    }

    /** Who connects. */
    record Login(String user, String password) {
        @Override
        public String toString() {
            return "***";
        }
    }

    /** A query over other staged tables. It runs in the warehouse, so no provider opens it. */
    record Query() implements Origin {
        @Override
        public String shown() {
            return "sql";
        }
    }

    /** A transform, whose query loadstar writes for the warehouse. */
    record Transform() implements Origin {
        @Override
        public String shown() {
            return "select";
        }
    }

    /** A table or a view that the warehouse's own connection reads, so no provider opens it. Its name may depend on the backend. */
    record InWarehouse() implements Origin {
        @Override
        public String shown() {
            return "table";
        }
    }

    /** HTTP or HTTPS addresses, each of one file. */
    record Remote(List<String> urls) implements Origin {
        @Override
        public String shown() {
            return Secrets.mask(String.join(" ", urls));
        }
    }
}
