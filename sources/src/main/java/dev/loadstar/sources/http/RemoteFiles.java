package dev.loadstar.sources.http;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.file.Archives;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.WebPage;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.net.MalformedURLException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** URLs, each downloaded once into the project's cache. */
public final class RemoteFiles {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** A lock for each cached file, so that two sources with one URL, which are scanned side by side, download it once. */
    private static final Map<Path, Object> DOWNLOADS = new ConcurrentHashMap<>();

    private final SourceSpec spec;
    private final List<String> urls;
    private final SourceContext context;
    private final Set<Path> refreshed = new HashSet<>();

    public RemoteFiles(SourceSpec spec, List<String> urls, SourceContext context) {
        this.spec = spec;
        this.urls = urls;
        this.context = context;
    }

    /** Downloads what is missing or to be refreshed, and gives the files in source order. */
    public List<DataFile> files(Archives archives) {
        Path cache = context.project().toAbsolutePath().resolve(".loadstar").resolve("cache");
        Map<DataFile, HttpAddress> addresses = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < urls.size(); i++) {
            HttpAddress address = address(i);
            if (!names.add(address.name())) {
                throw Fault.MODEL.failure(
                        "Source '" + spec.name() + "' lists " + address.name() + " twice. Remove one from its `url`.");
            }
            String path = address.url().getPath();
            // An archive's members have formats of their own, and until then it only has to be no page of HTML.
            FileFormat format = Archives.isNamedZip(path)
                            || (address.fragment().isPresent()
                                    && DataFile.formatNamed(path).isEmpty())
                    ? spec.options().format().orElse(FileFormat.CSV)
                    : DataFile.formatOf(spec, address.name(), path);
            addresses.put(new DataFile(address.name(), cache.resolve(address.cacheName()), format), address);
        }
        addresses.forEach((file, address) -> {
            synchronized (DOWNLOADS.computeIfAbsent(file.path(), any -> new Object())) {
                // A cache that an earlier release filled may hold a page of HTML.
                if (!Files.exists(file.path())
                        || (context.refresh() && !refreshed.contains(file.path()))
                        || WebPage.is(file)) {
                    new Download(address, TIMEOUT, context.progress()).saveAs(file.path(), file.format());
                    refreshed.add(file.path());
                }
            }
        });
        // A name holds a hash in place of the query string, and page 1 has to come before page 2.
        return archives.files(addresses.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().url().toString(), Names.CODE_POINT_ORDER))
                .map(entry -> new Archives.Found(
                        entry.getKey().name(),
                        entry.getKey().path(),
                        entry.getValue().url().getPath(),
                        entry.getValue().fragment()))
                .toList());
    }

    private HttpAddress address(int index) {
        try {
            return HttpAddress.parse(urls.get(index));
        } catch (MalformedURLException e) {
            // In a malformed URL there is no telling which part is secret, so none is shown.
            throw Fault.MODEL.failure(
                    (urls.size() == 1 ? "The `url`" : "Entry " + (index + 1) + " in the `url`") + " of source '"
                            + spec.name() + "' is malformed: " + e.getMessage()
                            + ". Write it as https://host/path, with spaces and reserved characters percent-encoded.");
        }
    }
}
