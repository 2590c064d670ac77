package dev.loadstar.sources.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.document.Cutoff;
import dev.loadstar.sources.document.DocumentStore;
import dev.loadstar.sources.document.DocumentWriter;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.conversions.Bson;

/** A collection or a view, read by one cursor. */
public record MongoStore(SourceSpec spec, Origin.Mongo origin, ZoneId timezone) implements DocumentStore {
    private static final int SECONDS_TO_CONNECT = 10;
    private static final int DOCUMENTS_AT_A_TIME = 5_000;

    /** The server's codes for a filter that no retry will mend: BadValue, FailedToParse, InvalidPipelineOperator. */
    private static final Set<Integer> BAD_FILTER = Set.of(2, 9, 168);

    @Override
    public String name() {
        return origin.collection();
    }

    @Override
    public void fetch(Optional<Cutoff> cutoff, List<String> keys, DocumentWriter into) throws IOException {
        BsonDocument filter = filter();
        try (MongoClient client = MongoClients.create(settings())) {
            MongoDatabase database = database(client);
            boolean stored = awaited(() -> kind(client, database)).equals("collection");
            FindIterable<RawBsonDocument> find = database.getCollection(origin.collection(), RawBsonDocument.class)
                    .find(cutoff.map(bound -> Filters.and(filter, notBefore(bound)))
                            .orElse(filter))
                    .projection(keys.isEmpty() ? null : Projections.include(keys))
                    .batchSize(DOCUMENTS_AT_A_TIME);
            // A condition may be run on an index, in which an updated document moves and can be met twice.
            boolean sorted = stored && (cutoff.isPresent() || !filter.isEmpty());
            copy(sorted ? find.sort(Sorts.ascending(ID)).allowDiskUse(true) : find, sorted, into);
            if (into.count() == 0) {
                // A collection that was dropped a moment ago reads as an empty one.
                awaited(() -> kind(client, database));
            }
        } catch (MongoException e) {
            Cancellation.checkAfter(e);
            throw failure(e);
        }
    }

    private void copy(FindIterable<RawBsonDocument> find, boolean sorted, DocumentWriter into) throws IOException {
        BsonCopy copy = new BsonCopy(into, timezone);
        BsonDocumentCodec codec = new BsonDocumentCodec();
        BsonValue last = null;
        try (MongoCursor<RawBsonDocument> cursor = awaited(find::cursor)) {
            while (cursor.available() > 0 || awaited(cursor::hasNext)) {
                BsonDocument document = cursor.next().decode(codec);
                if (sorted && last != null && last.equals(document.get(ID))) {
                    throw Fault.ENVIRONMENT.failure(cannotRead()
                            + "a document came twice, since it changed while it was being read. Build again.");
                }
                last = document.get(ID);
                copy.value(document);
                into.endDocument();
            }
        }
    }

    /**
     * Keeps every document that is not certainly before the cutoff. MongoDB compares only values of the same kind, so
     * "not less than" keeps text, NULL and a missing field. It also looks into arrays, which staging does not, so
     * arrays on the path are kept too.
     */
    private Bson notBefore(Cutoff cutoff) {
        // A double just below a whole number is rounded up to it.
        BsonValue bound = cutoff.since().value() instanceof Long number
                ? new BsonInt64(Math.max(number, Long.MIN_VALUE + 1) - 1)
                : new BsonDateTime(cutoff.since().earliestInstant(timezone).toEpochMilli());
        List<Bson> reasons = new ArrayList<>(
                List.of(Filters.not(Filters.lt(cutoff.dotted(), bound)), Filters.gte(cutoff.dotted(), bound)));
        for (int depth = 1; depth < cutoff.path().size(); depth++) {
            reasons.add(Filters.type(String.join(".", cutoff.path().subList(0, depth)), BsonType.ARRAY));
        }
        return Filters.or(reasons);
    }

    /** Whether it is a collection, a view or a time series. Only the names are asked for, which takes no privilege. */
    private String kind(MongoClient client, MongoDatabase database) {
        BsonDocument command = BsonDocument.parse("{listCollections: 1, nameOnly: true, authorizedCollections: true}")
                .append("filter", Filters.eq("name", origin.collection()).toBsonDocument());
        return database
                .runCommand(command, database.getReadPreference(), BsonDocument.class)
                .getDocument("cursor")
                .getArray("firstBatch")
                .stream()
                .map(found -> found.asDocument().getString("type").getValue())
                .findFirst()
                .orElseThrow(() -> missing(client, database));
    }

    private LoadstarException missing(MongoClient client, MongoDatabase database) {
        List<String> collections =
                database.listCollectionNames().authorizedCollections(true).into(new ArrayList<>());
        if (collections.isEmpty()) {
            List<String> databases = client.listDatabaseNames().into(new ArrayList<>());
            if (!databases.contains(origin.database())) {
                return mistake(origin.shown() + " has no database " + Values.show(origin.database()) + ". "
                        + Names.suggest(origin.database(), databases));
            }
        }
        return mistake("the database " + Values.show(origin.database()) + " has no collection "
                + Values.show(origin.collection()) + ". " + Names.suggest(origin.collection(), collections));
    }

    private MongoDatabase database(MongoClient client) {
        try {
            return client.getDatabase(origin.database());
        } catch (IllegalArgumentException e) {
            throw mistake(Values.show(origin.database()) + " cannot be the name of a `database`.");
        }
    }

    private BsonDocument filter() {
        try {
            return BsonDocument.parse(origin.filter());
        } catch (RuntimeException e) {
            // The parser has no one exception for a wrong date, id or number.
            throw mistake("its `filter` is not Extended JSON: " + e.getMessage());
        }
    }

    /** The login goes into the URL, where options such as authSource apply to it. */
    private MongoClientSettings settings() {
        String url = origin.login()
                .map(login -> origin.url()
                        .replaceFirst(
                                "://([^/?]*@)?", "://" + encoded(login.user()) + ":" + encoded(login.password()) + "@"))
                .orElse(origin.url());
        try {
            return MongoClientSettings.builder()
                    .applicationName("loadstar")
                    .applyToClusterSettings(
                            cluster -> cluster.serverSelectionTimeout(SECONDS_TO_CONNECT, TimeUnit.SECONDS))
                    .applyConnectionString(new ConnectionString(url))
                    .build();
        } catch (IllegalArgumentException e) {
            // The driver's message may quote the password.
            throw mistake("its `url` is not a MongoDB connection string. Check its host, port and options, and"
                    + " percent-encode reserved characters in a password, or give it as `password`.");
        }
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Makes a call cancellable: the driver's wait for the server ends only when its client is closed. */
    private static <T> T awaited(Supplier<T> call) {
        AtomicReference<T> result = new AtomicReference<>();
        Cancellation.abandonable(() -> result.set(call.get()));
        return Objects.requireNonNull(result.get());
    }

    private LoadstarException failure(MongoException e) {
        String reason = String.valueOf(e.getMessage()).replaceFirst("(?s)\\.? The full response is .*", "");
        if (BAD_FILTER.contains(e.getCode())) {
            return mistake("the server refuses its `filter`: " + reason);
        }
        if (e instanceof MongoSecurityException) {
            reason = "the server refused the login. Check the user, the password and the URL's authSource";
        } else if (e instanceof MongoTimeoutException) {
            reason = "no server answered in time (" + reason + ")";
        }
        return Fault.ENVIRONMENT.failure(cannotRead() + reason + ". Nothing of this read is staged.", e);
    }

    private String cannotRead() {
        return "Source '" + spec.name() + "': cannot read " + origin.database() + "." + origin.collection() + " from "
                + origin.shown() + ": ";
    }

    private static LoadstarException mistake(String what) {
        return Fault.MODEL.failure(what);
    }
}
