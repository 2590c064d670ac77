package dev.loadstar.sources.location;

import java.util.List;

/** The files that an origin stands for. */
public interface Location {
    /** The files there are now, in source order, each ready to be read from this disk. */
    List<DataFile> files();
}
