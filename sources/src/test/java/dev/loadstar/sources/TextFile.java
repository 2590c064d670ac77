package dev.loadstar.sources;

import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** A text file under the options that a test gives it. */
final class TextFile {
    private final Path project;
    private String name = "t.csv";
    private Optional<String> delimiter = Optional.empty();
    private Optional<Charset> encoding = Optional.empty();
    private Optional<Integer> skip = Optional.empty();
    private Optional<Character> decimalMark = Optional.empty();
    private List<String> nulls = List.of();
    private List<String> declared = List.of();
    private LayoutOptions framing = LayoutOptions.NONE;
    private boolean hides;

    TextFile(Path project) {
        this.project = project;
    }

    TextFile named(String value) {
        name = value;
        return this;
    }

    TextFile delimiter(String value) {
        delimiter = Optional.of(value);
        return this;
    }

    TextFile encoding(String value) {
        encoding = Optional.of(Charset.forName(value));
        return this;
    }

    TextFile skip(int value) {
        skip = Optional.of(value);
        return this;
    }

    TextFile decimalMark(char value) {
        decimalMark = Optional.of(value);
        return this;
    }

    TextFile nulls(String... values) {
        nulls = List.of(values);
        return this;
    }

    TextFile declaring(String... names) {
        declared = List.of(names);
        return this;
    }

    TextFile framed(LayoutOptions value) {
        framing = value;
        return this;
    }

    TextFile hiding() {
        hides = true;
        return this;
    }

    Reading of(String content) throws IOException {
        return of(content, StandardCharsets.UTF_8);
    }

    Reading of(String content, Charset charset) throws IOException {
        try (OutputStream plain = Files.newOutputStream(project.resolve(name));
                OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            out.write(content.getBytes(charset));
        }
        ReadOptions options = new ReadOptions(
                Optional.empty(),
                delimiter,
                encoding,
                skip,
                nulls,
                decimalMark,
                Optional.empty(),
                Optional.empty(),
                framing);
        return Reading.of(project, name).with(options, declared, hides);
    }
}
