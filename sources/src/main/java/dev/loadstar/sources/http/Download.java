package dev.loadstar.sources.http;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.WebPage;
import dev.loadstar.spi.source.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;

/**
 * Fetches one URL into a file that appears whole or not at all. It gives up on a server that takes longer than {@code
 * timeout} to connect, or to send its next byte.
 */
record Download(HttpAddress address, Duration timeout, Progress progress) {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MOST_REDIRECTS = 10;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String PART = ".part";

    void saveAs(Path target, FileFormat format) {
        Cancellation.abandonable(() -> fetch(target, format));
    }

    private void fetch(Path target, FileFormat format) {
        try {
            HttpURLConnection response = request();
            try {
                save(response, target, format);
            } finally {
                response.disconnect();
            }
        } catch (IOException e) {
            String advice = Files.exists(target)
                    ? "The earlier copy is kept; build without --refresh to use it."
                    : "Check the source's `url` and the network, then build again.";
            // The cause is left out because its message may quote the URL whole.
            throw Fault.ENVIRONMENT.failure("Cannot download " + address.name() + ": " + reason(e) + ". " + advice);
        }
    }

    private String reason(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return "the server sent nothing for " + Counts.of(timeout.toSeconds(), "second");
        }
        if (failure instanceof UnknownHostException) {
            return "the host " + failure.getMessage() + " is unknown";
        }
        return failure instanceof AccessDeniedException
                ? "no permission to write " + failure.getMessage()
                : Objects.toString(failure.getMessage(), "the connection failed");
    }

    /** Follows redirects here, since the JDK neither follows one to HTTPS nor knows where the credentials may go. */
    private HttpURLConnection request() throws IOException {
        URL url = address.url();
        Retries retries = new Retries();
        for (int redirects = 0; redirects <= MOST_REDIRECTS; ) {
            HttpURLConnection connection = (HttpURLConnection) url.openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout((int) timeout.toMillis());
            connection.setReadTimeout((int) timeout.toMillis());
            connection.setRequestProperty("Accept", "*/*");
            connection.setRequestProperty("User-Agent", "loadstar");
            address.authorization(url).ifPresent(header -> connection.setRequestProperty("Authorization", header));
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK) {
                return connection;
            }
            String location = connection.getHeaderField("Location");
            String retryAfter = connection.getHeaderField("Retry-After");
            String date = connection.getHeaderField("Date");
            connection.disconnect();
            if (retries.awaitAnother(status, retryAfter, date)) {
                continue;
            }
            if (!REDIRECTS.contains(status) || location == null) {
                throw new IOException("the server answered with HTTP status " + status + retries.outcome());
            }
            url = redirected(url, location);
            redirects++;
        }
        throw new IOException("it redirects more than " + MOST_REDIRECTS + " times");
    }

    private static URL redirected(URL from, String location) throws IOException {
        try {
            String reference = location.startsWith("?") ? from.getPath() + location : location;
            return HttpAddress.parse(new URL(from, reference.replace(" ", "%20")).toString())
                    .url();
        } catch (MalformedURLException e) {
            throw new IOException("it redirects to something that is not an HTTP address", e);
        }
    }

    private void save(HttpURLConnection response, Path target, FileFormat format) throws IOException {
        Path cache = Files.createDirectories(Objects.requireNonNull(target.getParent()));
        deleteAbandonedParts(cache);
        Path part = cache.resolve(UUID.randomUUID() + PART);
        part.toFile().deleteOnExit();
        try {
            copy(response, part);
            if (WebPage.is(new DataFile(address.name(), part, format))) {
                throw new IOException("the server sent a page of HTML, such as a login or a preview, and not the file");
            }
            Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private void copy(HttpURLConnection response, Path part) throws IOException {
        long length = response.getContentLengthLong();
        OptionalLong total = length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
        long received = 0;
        try (InputStream body = response.getInputStream();
                FileChannel file = FileChannel.open(part, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            OutputStream out = Channels.newOutputStream(file);
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                Cancellation.check();
                out.write(buffer, 0, count);
                received += count;
                progress.advanced(received, total, Progress.Measure.BYTES);
            }
            // The JDK reports a body that ends before its stated length as a normal end.
            if (received < length) {
                throw new IOException("the connection was cut after " + received + " of " + length + " bytes");
            }
            file.force(true);
        }
    }

    /** Removes what killed processes left. A live download never leaves its file untouched for this long. */
    private void deleteAbandonedParts(Path cache) throws IOException {
        long abandoned = Instant.now().minus(timeout.multipliedBy(2)).toEpochMilli();
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(cache, "*" + PART)) {
            for (Path part : parts) {
                if (part.toFile().lastModified() < abandoned) {
                    Files.deleteIfExists(part);
                }
            }
        }
    }
}
