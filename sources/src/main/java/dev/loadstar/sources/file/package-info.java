/** Files on this machine: paths and globs, gzip, and temporary files. */
@NullMarked
package dev.loadstar.sources.file;

import org.jspecify.annotations.NullMarked;
