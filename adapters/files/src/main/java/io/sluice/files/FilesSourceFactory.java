package io.sluice.files;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;

/** Makes the schemas of {@code type: files}. */
public final class FilesSourceFactory implements SourceFactory<FilesSettings> {
    @Override
    public String type() {
        return "files";
    }

    @Override
    public Class<FilesSettings> configurationType() {
        return FilesSettings.class;
    }

    @Override
    public Source create(String schemaName, FilesSettings settings) {
        return new FilesSource(settings);
    }
}
