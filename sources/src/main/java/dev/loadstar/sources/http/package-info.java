/** Downloads into the project's cache, and the addresses and retries that all HTTP requests share. */
@NullMarked
package dev.loadstar.sources.http;

import org.jspecify.annotations.NullMarked;
