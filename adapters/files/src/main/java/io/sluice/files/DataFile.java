package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ReaderInputStream;

/** A file that is a table, and how to get its text as UTF-8. */
record DataFile(Path path, FileOptions options) {
    private static final Pattern NAME =
            Pattern.compile("(?is)(?![.]|~[$])(.+)[.](csv|tsv|tab|json|jsonl|ndjson)([.]gz)?");
    private static final int GZIP_BUFFER = 1 << 16;

    /** The name without its extensions. None for other kinds of file, hidden files and a spreadsheet's lock files. */
    static Optional<String> stemOf(Path path) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    String name() {
        return path.getFileName().toString();
    }

    /** In lower case, and without {@code .gz}. */
    String extension() {
        return NAME.matcher(name()).replaceFirst("$2").toLowerCase(Locale.ROOT);
    }

    /** Whether a part can be read without reading all that comes before it. */
    boolean isSeekable() {
        return !isGzipped() && charset().equals(UTF_8);
    }

    InputStream open() throws IOException {
        InputStream bytes = Files.newInputStream(path);
        try {
            InputStream plain = isGzipped() ? new GZIPInputStream(bytes, GZIP_BUFFER) : bytes;
            return charset().equals(UTF_8)
                    ? plain
                    : ReaderInputStream.builder()
                            .setReader(new InputStreamReader(plain, charset().newDecoder()))
                            .setCharset(UTF_8)
                            .get();
        } catch (IOException failure) {
            bytes.close();
            throw failure;
        }
    }

    SluiceException refusal(String problem) {
        return new SluiceException(ErrorCode.BAD_RECORD, "Cannot read " + name() + ": " + problem);
    }

    static SluiceException unreadable(String what, IOException failure) {
        String reason;
        if (failure instanceof NoSuchFileException) {
            reason = "it does not exist";
        } else if (failure instanceof NotDirectoryException) {
            reason = "it is a file";
        } else if (failure instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (failure instanceof CharacterCodingException) {
            reason = "it is not in the encoding that is set for it";
        } else if (failure instanceof ZipException || failure instanceof EOFException) {
            reason = "it is cut off, damaged or not in gzip format";
        } else {
            reason = failure instanceof FileSystemException system ? system.getReason() : failure.toString();
        }
        return new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, "Cannot read " + what + ": " + reason, failure);
    }

    private boolean isGzipped() {
        return name().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    private Charset charset() {
        return options.encoding() == null ? UTF_8 : Charset.forName(options.encoding());
    }
}
