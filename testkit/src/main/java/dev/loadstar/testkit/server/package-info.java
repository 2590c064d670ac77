/** Throwaway servers, and the programs without which a test is skipped. */
@NullMarked
package dev.loadstar.testkit.server;

import org.jspecify.annotations.NullMarked;
